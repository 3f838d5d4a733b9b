#include "store/tables/log/store_time.hpp"

#include "core/base/store_clock.hpp"

namespace shortlink {

PreciseTime take_store_time(Row& row) {
    const std::optional<std::int64_t> microseconds = row.optional_integer();
    return microseconds ? PreciseTime(std::chrono::microseconds(*microseconds)) : machine_time();
}

PreciseTime read_store_time(Connection& db) {
    const ClockQuestion question;
    const PreciseTime time = take_store_time(db.query(Sql("SELECT ").add(db.dialect().clock())).at(0));
    question.take_answer(time);
    return time;
}

}  // namespace shortlink
