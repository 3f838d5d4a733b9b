#include "cache/conditions.hpp"

#include <algorithm>

#include "cache/condition_table.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

constexpr std::chrono::seconds shortest_sum_pause{10};
constexpr std::chrono::minutes longest_sum_pause{10};
// So that a condition which comes and goes with each poll cannot fill the log.
constexpr std::chrono::seconds pause_after_end{1};

constexpr const ConditionRow& row_of(Condition condition) {
    return condition_table.at(static_cast<std::size_t>(condition));
}

static_assert(condition_table.size() <= Conditions::capacity);
static_assert(std::ranges::all_of(condition_table,
                                  [](const ConditionRow& row) { return row_of(row.condition).name == row.name; }),
              "the rows are in the order of the enumeration");

std::string sum_up(const ConditionRow& row, std::chrono::milliseconds lasted, std::uint64_t count) {
    const std::string time = concat(std::chrono::round<std::chrono::seconds>(lasted).count(), " s");
    return row.unit.empty() ? time : concat(time, ", ", count, " ", row.unit);
}

}  // namespace

void Conditions::raise(Condition condition, std::string_view cause, std::uint64_t amount, Instant now) {
    State& state = state_of(condition);
    state.raised_at = now;
    const std::uint64_t count = state.count += amount;
    Instant since;
    if (state.since.compare_exchange_strong(since, now)) {
        since = now;
    }
    const auto pause = std::clamp<std::chrono::milliseconds>(now - since, shortest_sum_pause, longest_sum_pause);
    Instant quiet_until = state.quiet_until;
    if (now < quiet_until || !state.quiet_until.compare_exchange_strong(quiet_until, now + pause)) {
        return;
    }
    const ConditionRow& row = row_of(condition);
    log(row.severity, state.start_is_logged.exchange(true)
                          ? concat("still (", sum_up(row, now - since, count), "): ", row.start, ": ", cause)
                          : concat(row.start, ": ", cause));
}

void Conditions::clear(Condition condition, Instant now) {
    State& state = state_of(condition);
    const Instant since = holds(condition) ? state.since.exchange(Instant()) : Instant();
    if (since == Instant() || !state.start_is_logged.exchange(false)) {
        return;
    }
    state.quiet_until = now + pause_after_end;
    const ConditionRow& row = row_of(condition);
    const Instant ended = row.lapse.count() > 0 ? state.raised_at.load() : now;
    log(row.severity, concat(row.end, " (after ", sum_up(row, ended - since, state.count.exchange(0)), ")"));
}

void Conditions::clear_lapsed(Instant now) {
    for (const ConditionRow& row : condition_table) {
        if (row.lapse.count() > 0 && now - state_of(row.condition).raised_at.load() >= row.lapse) {
            clear(row.condition, now);
        }
    }
}

}  // namespace shortlink
