// One connection to MySQL or SQLite: the interface that both stores stand behind.
// Calls block, so never on the event loop; one thread at a time.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#include "store/dialect.hpp"
#include "store/sql.hpp"

namespace shortlink {

class StoreError : public std::runtime_error {
public:
    enum class Kind {
        unreachable,  // No connection, or it broke. It is of no further use.
        timeout,      // The same, after a wait. A write may still have happened.
        contention,   // A deadlock or a lock that was not had. The transaction can run again.
        busy,         // All connections are taken.
        duplicate,
        rejected,  // Anything else that the database refused.
    };

    StoreError(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

    Kind kind() const { return kind_; }
    bool broke_connection() const { return kind_ == Kind::unreachable || kind_ == Kind::timeout; }

private:
    Kind kind_;
};

class Connection {
public:
    virtual ~Connection() = default;

    virtual Dialect dialect() const = 0;

    // True once the server may have closed the connection for being idle.
    virtual bool has_lapsed() const { return false; }

    // All three throw StoreError.
    virtual void begin() { execute(Sql(dialect().begin())); }
    virtual Rows query(const Sql& sql) = 0;
    // Returns how many rows matched.
    virtual std::uint64_t execute(const Sql& sql) = 0;
};

}  // namespace shortlink
