#include "store/mysql/mysql_connection.hpp"

#include <cppconn/driver.h>
#include <cppconn/exception.h>
#include <cppconn/resultset.h>
#include <cppconn/resultset_metadata.h>
#include <cppconn/statement.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>

#include "core/text.hpp"

namespace shortlink {
namespace {

// A node that freezes inside a transaction must not keep the log's lock from all the others.
constexpr std::chrono::seconds longest_silence{10};

// The library's first call is not thread-safe; a static's initialisation is.
sql::Driver& mysql_driver() {
    static sql::Driver* const driver = get_driver_instance();
    return *driver;
}

int in_seconds(std::chrono::milliseconds time) {
    return static_cast<int>(std::chrono::ceil<std::chrono::seconds>(time).count());
}

// Values become literals, so a statement costs one round trip whatever its shape. Anything but plain ASCII
// goes in hexadecimal, which no character set or sql_mode can make into SQL.
void append_literal(std::string& out, const Sql::Value& value) {
    const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '\'' && c != '\\'; };
    if (value.kind == Sql::Value::Kind::null) {
        out += "NULL";
    } else if (value.kind == Sql::Value::Kind::integer) {
        std::array<char, 20> digits{};
        out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value.integer).ptr);
    } else if (value.kind == Sql::Value::Kind::text && std::all_of(value.bytes.begin(), value.bytes.end(), is_plain)) {
        out.append(1, '\'').append(value.bytes).append(1, '\'');
    } else {
        append_hex(out += "x'", value.bytes);
        out += '\'';
    }
}

std::string with_literals(const Sql& sql) {
    std::string out;
    out.reserve(sql.text().size() + 2 * sql.value_bytes() + sql.values().size() * 8);
    std::size_t next = 0;
    for (const char c : sql.text()) {
        if (c == '?') {
            append_literal(out, sql.values().at(next++));
        } else {
            out += c;
        }
    }
    return out;
}

StoreError::Kind kind_of_mysql_error(int code) {
    switch (code) {
        case 1062: return StoreError::Kind::duplicate;
        case 1205:  // Lock wait timeout.
        case 1213:  // Deadlock, or a Galera conflict.
            return StoreError::Kind::contention;
        case 1047:  // Galera without quorum.
        case 1053:  // Shutting down.
        case 1180:  // Error during commit.
        case 1290:  // Read-only, as after a failover.
        case 1836:  // Read-only, likewise.
        case 1927:  // Connection killed.
        case 4031:  // Closed as idle.
            return StoreError::Kind::unreachable;
        default: return code >= 2000 && code < 3000 ? StoreError::Kind::unreachable : StoreError::Kind::rejected;
    }
}

// OPT_RECONNECT stays off: a connection that came back unnoticed would have lost its transaction.
sql::ConnectOptionsMap connect_options(const MysqlSettings& settings, const Address& address, MysqlTimeouts timeouts) {
    sql::ConnectOptionsMap options;
    options["hostName"] =
        sql::SQLString(address.is_unix() ? "unix://" + address.host : "tcp://" + format_address(address));
    options["userName"] = sql::SQLString(settings.user);
    options["password"] = sql::SQLString(settings.password);
    options["schema"] = sql::SQLString(settings.database);
    options["OPT_CHARSET_NAME"] = sql::SQLString("utf8mb4");
    options["characterSetResults"] = sql::SQLString("utf8mb4");
    options["CLIENT_FOUND_ROWS"] = true;
    options["OPT_CONNECT_TIMEOUT"] = in_seconds(timeouts.connect);
    options["OPT_READ_TIMEOUT"] = in_seconds(timeouts.statement);
    options["OPT_WRITE_TIMEOUT"] = in_seconds(timeouts.statement);
    if (!settings.ssl_ca.empty()) {
        // Only these two together enforce TLS. OPT_SSL_MODE alone connects in plain text.
        options["sslCA"] = sql::SQLString(settings.ssl_ca);
        options["sslVerify"] = true;
    }
    return options;
}

class MysqlConnection final : public Connection {
public:
    MysqlConnection(const MysqlSettings& settings, const Address& address, MysqlTimeouts timeouts)
        : name_("MySQL " + format_address(address)), timeout_(timeouts.statement) {
        try {
            sql::ConnectOptionsMap options = connect_options(settings, address, timeouts);
            connection_.reset(mysql_driver().connect(options));
            statement_.reset(connection_->createStatement());
        } catch (const sql::SQLException& error) {
            throw StoreError(StoreError::Kind::unreachable, concat(name_, ": ", error.what()));
        }
    }

    void set_up(MysqlRole role) {
        std::map<std::string, std::string> variables;
        for (Row& row : query(
                 Sql("SHOW VARIABLES WHERE Variable_name IN ('idle_transaction_timeout', 'read_only', 'wsrep_on')"))) {
            const std::string name = row.text();
            variables[name] = row.text();
        }
        if (role == MysqlRole::one_of_several && variables["read_only"] != "OFF") {
            throw StoreError(StoreError::Kind::unreachable, concat(name_, ": the server is read-only"));
        }
        limits_idle_transactions_ = variables.contains("idle_transaction_timeout");
        // On Galera, a read has to wait for what other members have committed.
        const bool galera = role != MysqlRole::replica && variables["wsrep_on"] == "ON";
        execute(Sql("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED"));
        execute(
            Sql("SET SESSION autocommit=1, sql_mode='STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION',"
                " innodb_lock_wait_timeout=?, net_read_timeout=?, net_write_timeout=?",
                std::max(1, in_seconds(timeout_) / 3), longest_silence.count(), longest_silence.count())
                .add(limits_idle_transactions_ ? concat(", idle_transaction_timeout=", longest_silence.count()) : "")
                .add(galera ? ", wsrep_sync_wait=1" : ""));
        if (galera && query(Sql("SHOW GLOBAL STATUS WHERE Variable_name = 'wsrep_ready' AND Value = 'ON'")).empty()) {
            throw StoreError(StoreError::Kind::unreachable,
                             concat(name_, ": the server is not part of a working cluster"));
        }
    }

    Dialect dialect() const override { return Dialect(Dialect::Kind::mysql); }

    bool has_lapsed() const override {
        return closes_when_idle_ && current_instant() - last_used_ > longest_silence - std::chrono::seconds(2);
    }

    // MySQL can only limit all idle time, so it is asked to on just those connections that hold transactions.
    void begin() override {
        if (!limits_idle_transactions_ && !closes_when_idle_) {
            execute(Sql("SET SESSION wait_timeout=?", longest_silence.count()));
            closes_when_idle_ = true;
        }
        Connection::begin();
    }

    Rows query(const Sql& sql) override {
        return translating_errors([&] {
            const std::unique_ptr<sql::ResultSet> result(statement_->executeQuery(with_literals(sql)));
            const unsigned width = result->getMetaData()->getColumnCount();
            Rows rows;
            rows.reserve(result->rowsCount());
            while (result->next()) {
                std::vector<std::string> columns(width);
                for (unsigned i = 0; i < width; ++i) {
                    columns[i] = result->getString(i + 1).asStdString();
                }
                rows.emplace_back(std::move(columns));
            }
            return rows;
        });
    }

    // COMMIT comes through here too: the library's commit() swallows errors, so a lost write would look stored.
    std::uint64_t execute(const Sql& sql) override {
        return translating_errors(
            [&] { return static_cast<std::uint64_t>(statement_->executeUpdate(with_literals(sql))); });
    }

private:
    template <typename Call>
    std::invoke_result_t<Call> translating_errors(Call call) {
        const Instant started = last_used_ = current_instant();
        try {
            return call();
        } catch (const sql::SQLException& error) {
            StoreError::Kind kind = kind_of_mysql_error(error.getErrorCode());
            // The library reports a timeout as a lost connection.
            if (kind == StoreError::Kind::unreachable && current_instant() - started >= timeout_ * 9 / 10) {
                kind = StoreError::Kind::timeout;
            }
            throw StoreError(kind, concat(name_, ": ", error.what(), " (", error.getErrorCode(), ")"));
        }
    }

    std::string name_;
    std::chrono::milliseconds timeout_;
    bool limits_idle_transactions_ = false;
    bool closes_when_idle_ = false;
    Instant last_used_;
    std::unique_ptr<sql::Connection> connection_;
    std::unique_ptr<sql::Statement> statement_;
};

}  // namespace

std::unique_ptr<Connection> connect_mysql(const MysqlSettings& settings, const Address& address, MysqlTimeouts timeouts,
                                          MysqlRole role) {
    auto connection = std::make_unique<MysqlConnection>(settings, address, timeouts);
    connection->set_up(role);
    return connection;
}

}  // namespace shortlink
