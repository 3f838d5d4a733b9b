#include "store/store.hpp"

#include <thread>

#include "core/base/crypto.hpp"
#include "store/migrations/schema.hpp"
#include "store/tables/log/change_log.hpp"

namespace shortlink {
namespace {

constexpr int most_store_attempts = 8;
constexpr std::chrono::seconds schema_check_pause{1};

// False if the connection may still be inside the transaction.
bool roll_back(Connection& db) {
    try {
        db.execute(Sql("ROLLBACK"));
        return true;
    } catch (const StoreError&) {
        return false;
    }
}

// Whether a new connection may fare better than one that was idle. That one may have been closed, or dropped in silence
// by a NAT, or lead to a primary that has stepped down. A silent replica is skipped, since the primary is quicker.
bool may_be_outdated(Purpose purpose, const StoreError& error) {
    return error.kind() == StoreError::Kind::timeout
               ? purpose != Purpose::replica
               : error.kind() == StoreError::Kind::unreachable || error.kind() == StoreError::Kind::unwritable;
}

bool passes_soon(const StoreError& error) {
    return error.kind() == StoreError::Kind::contention || error.kind() == StoreError::Kind::crowded;
}

void drop_spoilt_connections(Purpose purpose, ConnectionPool::Loan& loan, const StoreError& error) {
    // The tables may be on another server, which only a new connection looks for.
    const bool lacks_tables = error.kind() == StoreError::Kind::no_table && purpose == Purpose::log;
    if (((error.broke_connection() || lacks_tables) && loan.held.connection) ||
        error.kind() == StoreError::Kind::crowded) {
        loan.discard_all();
    } else if (error.kind() == StoreError::Kind::unwritable) {
        loan.held.connection.reset();
    }
}

}  // namespace

void in_transaction(Connection& db, const Store::Work& work) {
    db.begin();
    try {
        work(db);
        db.execute(Sql("COMMIT"));
    } catch (const std::exception& error) {
        const auto* store_error = dynamic_cast<const StoreError*>(&error);
        // SQLite rolls back by itself when the disk is full. Such a connection is dropped in any case.
        const bool is_unwritable = store_error != nullptr && store_error->kind() == StoreError::Kind::unwritable;
        if ((store_error == nullptr || !store_error->broke_connection()) && !roll_back(db) && !is_unwritable) {
            throw StoreError(StoreError::Kind::unreachable, error.what());
        }
        throw;
    }
}

Store::Store(StoreSettings settings, Hooks hooks)
    : settings_(std::move(settings)),
      hooks_(std::move(hooks)),
      servers_(settings_.mysql ? std::make_unique<ServerList>(settings_, hooks_.servers) : nullptr),
      file_(settings_.mysql ? nullptr : std::make_unique<SqliteFile>(settings_.sqlite_path, hooks_.had_file)),
      pool_(settings_) {}

Store::~Store() = default;

void Store::transact(Purpose purpose, const Work& work) {
    bool committing = false;
    const auto whole = [&](Connection& db) {
        committing = false;
        in_transaction(db, [&](Connection&) {
            work(db);
            committing = true;
        });
    };
    attempt(purpose, whole, committing);
}

std::unique_ptr<Connection> Store::connect_apart() {
    std::unique_ptr<Connection> db = connect(Purpose::general).connection;
    check_schema(Purpose::general, *db);
    return db;
}

void Store::ping() {
    run(Purpose::general, [](Connection& db) { db.query(Sql("SELECT 1")); });
}

void Store::probe_writes() { transact(Purpose::spend, write_nothing); }

bool Store::has_replica() const {
    return servers_ && settings_.mysql->replica && servers_->is_in_use(ServerList::replica);
}

void Store::probe_servers() {
    if (servers_) {
        servers_->probe();
    }
}

void Store::tend_connections() {
    if (servers_) {
        pool_.close_idle();
        servers_->probe_replica();
    }
}

void Store::attempt(Purpose purpose, const Work& work, const bool& outcome_unknown) {
    const Instant deadline = current_instant() + pool_.timeout_of(purpose);
    bool failed_over = false;
    for (int tries = 1;; ++tries) {
        if (purpose != Purpose::log && purpose != Purpose::blocks && purpose != Purpose::replica && hooks_.is_down()) {
            throw StoreError(StoreError::Kind::unreachable, "the store does not answer");
        }
        unsigned pause = 500;
        ConnectionPool::Loan loan(pool_, purpose);
        const bool was_idle = loan.held.connection && (!servers_ || servers_->is_in_use(loan.held.server));
        try {
            if (!was_idle) {
                loan.held.connection.reset();
                loan.held = connect(purpose);
            }
            check_schema(purpose, *loan.held.connection);
            work(*loan.held.connection);
            if (outcome_unknown && servers_) {
                servers_->confirm_commit(loan.held);
            }
            return;
        } catch (const StoreError& error) {
            drop_spoilt_connections(purpose, loan, error);
            const bool again = (!failed_over && (failed_over = fail_over(purpose, loan.held.server, error))) ||
                               (was_idle && !outcome_unknown && may_be_outdated(purpose, error)) ||
                               (passes_soon(error) && current_instant() < deadline);
            if (tries == most_store_attempts || !again) {
                if (purpose == Purpose::replica) {
                    servers_->give_up_on(ServerList::replica);
                }
                hooks_.on_error(error);
                throw;
            }
            // Connections take longer to come free than locks do.
            pause *= error.kind() == StoreError::Kind::crowded ? 16 : 1;
        }
        std::this_thread::sleep_for(std::chrono::microseconds(random_number() % (pause << tries)));
    }
}

// A server that is gone refuses the next connection. One that is frozen shows in the poll, which is cheap
// enough that a timeout is the server's fault. True if another server is worth trying.
bool Store::fail_over(Purpose purpose, std::size_t server, const StoreError& error) {
    return servers_ && purpose == Purpose::log && error.kind() == StoreError::Kind::timeout &&
           servers_->give_up_on(server);
}

ServerConnection Store::connect(Purpose purpose) {
    const std::chrono::milliseconds timeout = pool_.timeout_of(purpose);
    if (file_) {
        std::unique_ptr<Connection> db = file_->connect(timeout);
        if (purpose == Purpose::write) {
            // A large group touches thousands of pages, which the default of 2 MB would write out again and again.
            db->execute(Sql("PRAGMA cache_size = -32000"));
        }
        return {std::move(db)};
    }
    return purpose == Purpose::replica ? servers_->connect_replica(timeout) : servers_->connect(timeout);
}

// A failed poll is an outage for the whole node, so a migration that is too new stops all its workers.
void Store::check_schema(Purpose purpose, Connection& db) {
    const Instant checked_at = schema_checked_at_;
    if (checked_at == Instant() && purpose != Purpose::replica) {
        if (!has_all_migrations(db)) {
            const std::lock_guard lock(schema_mutex_);
            ensure_schema(*connect(Purpose::general).connection, settings_.migrate);
        }
        schema_checked_at_ = current_instant();
    } else if (purpose == Purpose::log && current_instant() - checked_at >= schema_check_pause) {
        refuse_newer_schema(db);
        schema_checked_at_ = current_instant();
    }
}

}  // namespace shortlink
