#include "store/engines/mysql_connection.hpp"

#include <cppconn/driver.h>
#include <cppconn/exception.h>
#include <cppconn/resultset.h>
#include <cppconn/resultset_metadata.h>
#include <cppconn/statement.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "store/engines/mysql_certificate.hpp"
#include "store/engines/mysql_errors.hpp"
#include "store/tables/log/change_log.hpp"

namespace shortlink {
namespace {

// A node that freezes inside a transaction must not keep the log's lock from all the others.
constexpr std::chrono::seconds longest_silence{10};

constexpr int tls_error = 2026;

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

// A server's defaults and its init_connect can force any of these on a session, after the handshake. Each would change
// what a statement reads or writes, most of them without an error.
constexpr const char* session_settings =
    "SET NAMES utf8mb4 COLLATE utf8mb4_bin, SESSION sql_mode='STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION',"
    " autocommit=1, completion_type=0, time_zone=_utf8mb4'+00:00', sql_select_limit=18446744073709551615,"
    " max_join_size=18446744073709551615, sql_safe_updates=0, sql_auto_is_null=0, unique_checks=1";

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
    // This runs before the statements that the library itself makes on a new connection.
    options["preInit"] = sql::SQLString(session_settings);
    options["CLIENT_FOUND_ROWS"] = true;
    options["OPT_CONNECT_TIMEOUT"] = in_seconds(timeouts.connect);
    options["OPT_READ_TIMEOUT"] = in_seconds(timeouts.statement);
    options["OPT_WRITE_TIMEOUT"] = in_seconds(timeouts.statement);
    if (!settings.ssl_ca.empty()) {
        // Only these two together enforce TLS. OPT_SSL_MODE alone connects in plain text.
        options["sslCA"] = sql::SQLString(settings.ssl_ca);
        options["sslVerify"] = settings.checks_name;
    }
    return options;
}

class MysqlConnection final : public Connection {
public:
    MysqlConnection(const MysqlSettings& settings, const Address& address, MysqlTimeouts timeouts)
        : name_("MySQL " + format_address(address)), timeout_(timeouts.statement) {
        try {
            sql::ConnectOptionsMap options = connect_options(settings, address, timeouts);
            const auto pinned =
                settings.checks_name ? nullptr : pin_certificate(address, settings.ssl_ca, timeouts.connect);
            if (pinned) {
                options["readDefaultFile"] = sql::SQLString(pinned->option_file());
            }
            connection_.reset(mysql_driver().connect(options));
            statement_.reset(connection_->createStatement());
        } catch (const sql::SQLException& error) {
            if (error.getErrorCode() == tls_error) {
                forget_certificate(address);
            }
            throw mysql_connect_error(error.getErrorCode(), concat(name_, ": ", error.what()));
        }
    }

    void set_up(MysqlRole role) {
        // init_connect may have left a transaction open.
        execute(Sql("COMMIT"));
        std::map<std::string, std::string> variables;
        for (Row& row : query(
                 Sql("SHOW VARIABLES WHERE Variable_name IN ('idle_transaction_timeout', 'read_only', 'wsrep_on')"))) {
            const std::string name = row.text();
            variables[name] = row.text();
        }
        is_read_only_ = variables["read_only"] != "OFF";
        limits_idle_transactions_ = variables.contains("idle_transaction_timeout");
        // On Galera, a read has to wait for what other members have committed.
        is_member_ = role != MysqlRole::replica && variables["wsrep_on"] == "ON";
        execute(Sql("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED"));
        // The server gives up on a lock well before this side does, so that the transaction can be tried again.
        execute(
            Sql("SET SESSION innodb_lock_wait_timeout=?, lock_wait_timeout=?, net_read_timeout=?, net_write_timeout=?",
                std::max(1, in_seconds(timeout_) / 3), std::max(1, in_seconds(timeout_) / 10), longest_silence.count(),
                longest_silence.count())
                .add(limits_idle_transactions_ ? concat(", idle_transaction_timeout=", longest_silence.count()) : "")
                .add(is_member_ ? ", wsrep_sync_wait=1" : ""));
        if (is_member_ && !has_status("wsrep_ready", "ON")) {
            throw StoreError(StoreError::Kind::unreachable,
                             concat(name_, ": the server is not part of a working cluster"));
        }
    }

    Dialect dialect() const override { return Dialect(Dialect::Kind::mysql); }

    bool is_read_only() const override { return is_read_only_; }

    // FLUSH TABLES WITH READ LOCK and BACKUP STAGE take a member out of step. LOCK TABLES shows only to a write.
    bool is_paused_member() override {
        if (!is_member_ || !has_status("wsrep_local_state_comment", "Synced")) {
            return is_member_;
        }
        try {
            write_nothing(*this);
            return false;
        } catch (const StoreError& error) {
            if (error.broke_connection()) {
                throw;
            }
            return error.kind() == StoreError::Kind::contention;
        }
    }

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
                    if (!result->isNull(i + 1)) {
                        result->getString(i + 1)->swap(columns[i]);
                    }
                }
                rows.emplace_back(std::move(columns));
            }
            return rows;
        });
    }

    void for_each_row(const Sql& sql, const std::function<void(const RawRow&)>& visit) override {
        translating_errors([&] {
            const std::unique_ptr<sql::Statement> statement(connection_->createStatement());
            statement->setResultSetType(sql::ResultSet::TYPE_FORWARD_ONLY);
            const std::unique_ptr<sql::ResultSet> result(statement->executeQuery(with_literals(sql)));
            std::vector<sql::SQLString> values(result->getMetaData()->getColumnCount());
            RawRow cells(values.size());
            while (result->next()) {
                for (unsigned i = 0; i < values.size(); ++i) {
                    cells[i].reset();
                    if (!result->isNull(i + 1)) {
                        values[i] = result->getString(i + 1);
                        cells[i] = values[i].asStdString();
                    }
                }
                visit(cells);
            }
        });
    }

    // COMMIT comes through here too: the library's commit() swallows errors, so a lost write would look stored.
    std::uint64_t execute(const Sql& sql) override {
        return translating_errors(
            [&] { return static_cast<std::uint64_t>(statement_->executeUpdate(with_literals(sql))); });
    }

private:
    bool has_status(std::string_view name, std::string_view value) {
        return !query(Sql("SHOW GLOBAL STATUS WHERE Variable_name = ? AND Value = ?", name, value)).empty();
    }

    template <typename Call>
    std::invoke_result_t<Call> translating_errors(Call call) {
        const Instant started = last_used_ = current_instant();
        try {
            return call();
        } catch (const sql::SQLException& error) {
            const int code = error.getErrorCode();
            throw mysql_error(code, concat(name_, ": ", error.what(), " (", code, ")"),
                              current_instant() - started >= timeout_ * 9 / 10);
        }
    }

    std::string name_;
    std::chrono::milliseconds timeout_;
    bool is_read_only_ = false;
    bool is_member_ = false;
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
