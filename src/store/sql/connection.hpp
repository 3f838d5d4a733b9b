// One connection to MySQL or SQLite: the interface that both stores stand behind.
// Calls block, so never on the event loop; one thread at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "store/sql/dialect.hpp"
#include "store/sql/sql.hpp"

namespace shortlink {

class StoreError : public std::runtime_error {
public:
    enum class Kind {
        unreachable,  // No connection, or it broke. It is of no further use.
        timeout,      // The same, after a wait. A write may still have happened.
        denied,       // The server answers, but refuses the login, the database or TLS.
        contention,   // A deadlock or a lock that was not had. The transaction can run again.
        busy,         // All connections are taken.
        crowded,      // The server allows no more connections.
        interrupted,  // The server gave up on the statement, as for KILL QUERY or a limit of its own.
        unwritable,   // The store answers, but takes no writes.
        duplicate,
        no_table,  // As in an empty database, or one that is being restored.
        rejected,  // Anything else that the database refused.
    };

    // `reason` is a literal that names no server or file, so that a client may be told.
    StoreError(Kind kind, const std::string& message, std::string_view reason = {})
        : std::runtime_error(reason.empty() ? message : message + "; " + std::string(reason)),
          kind_(kind),
          reason_(reason) {}

    Kind kind() const { return kind_; }
    std::string_view reason() const { return reason_; }
    bool broke_connection() const {
        return kind_ == Kind::unreachable || kind_ == Kind::timeout || kind_ == Kind::denied;
    }

private:
    Kind kind_;
    std::string_view reason_;
};

// A row as the store has it. A number is in decimal, and NULL is empty.
using RawRow = std::vector<std::optional<std::string_view>>;

class Connection {
public:
    virtual ~Connection() = default;

    virtual Dialect dialect() const = 0;

    // True once the server may have closed the connection for being idle.
    virtual bool has_lapsed() const { return false; }

    // As it was when the connection was made.
    virtual bool is_read_only() const { return false; }

    // Whether this is a Galera member on which a write would have to wait, as under a backup's lock. Throws StoreError.
    virtual bool is_paused_member() { return false; }

    // Whether, at this moment, a statement for each row costs less than one for many.
    virtual bool prefers_single_rows() const { return false; }

    // These throw StoreError.
    virtual void begin() { execute(Sql(dialect().begin())); }
    virtual Rows query(const Sql& sql) = 0;
    // For a result of any size: holds one row at a time. `visit` must not use the connection.
    virtual void for_each_row(const Sql& sql, const std::function<void(const RawRow&)>& visit) = 0;
    // Returns how many rows matched.
    virtual std::uint64_t execute(const Sql& sql) = 0;
};

}  // namespace shortlink
