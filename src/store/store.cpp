#include "store/store.hpp"

#include <thread>

#include "core/crypto.hpp"
#include "store/mysql/server_list.hpp"
#include "store/schema.hpp"
#include "store/sqlite/sqlite_connection.hpp"

namespace shortlink {
namespace {

constexpr int most_store_attempts = 8;
constexpr std::chrono::milliseconds report_timeout = std::chrono::seconds(30);
// Leaves a lookup time to go on to the primary.
constexpr std::chrono::milliseconds replica_timeout = std::chrono::seconds(1);

// False if the connection may still be inside the transaction.
bool roll_back(Connection& db) {
    try {
        db.execute(Sql("ROLLBACK"));
        return true;
    } catch (const StoreError&) {
        return false;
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
        if ((store_error == nullptr || !store_error->broke_connection()) && !roll_back(db)) {
            throw StoreError(StoreError::Kind::unreachable, error.what());
        }
        throw;
    }
}

// One of a pool's places, with the connection that was idle there, if any.
class Store::Loan {
public:
    Loan(Store& store, Pool& pool) : store_(store), pool_(pool) {
        std::unique_lock lock(store_.mutex_);
        if (!store_.returned_.wait_for(lock, pool_.timeout, [&] { return pool_.lent < pool_.limit; })) {
            throw StoreError(StoreError::Kind::busy, "all connections to the store are busy");
        }
        ++pool_.lent;
        if (!pool_.idle.empty()) {
            line = std::move(pool_.idle.back());
            pool_.idle.pop_back();
        }
        lock.unlock();
        if (line.connection && store_.servers_ &&
            (!store_.servers_->is_in_use(line.server) || line.connection->has_lapsed())) {
            line.connection.reset();
        }
    }

    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;

    ~Loan() {
        const std::lock_guard lock(store_.mutex_);
        --pool_.lent;
        if (line.connection) {
            pool_.idle.push_back(std::move(line));
        }
        store_.returned_.notify_all();
    }

    // What broke one connection has usually broken the idle ones to its server too.
    void discard_all() {
        line.connection.reset();
        std::vector<std::unique_ptr<Connection>> closing;
        const std::lock_guard lock(store_.mutex_);
        for (Pool& pool : store_.pools_) {
            for (Line& idle : pool.idle) {
                if (idle.server == line.server) {
                    closing.push_back(std::move(idle.connection));
                }
            }
            std::erase_if(pool.idle, [](const Line& idle) { return !idle.connection; });
        }
    }

    Line line;

private:
    Store& store_;
    Pool& pool_;
};

Store::Store(StoreSettings settings, Hooks hooks)
    : settings_(std::move(settings)),
      hooks_(std::move(hooks)),
      servers_(settings_.mysql ? std::make_unique<ServerList>(settings_, hooks_.server_choice) : nullptr),
      pools_{Pool{1, settings_.timeout},
             Pool{settings_.connections, settings_.timeout},
             Pool{1, settings_.timeout * 5},
             Pool{settings_.connections, std::max(settings_.timeout, report_timeout)},
             Pool{2, settings_.timeout},
             Pool{settings_.connections, replica_timeout},
             Pool{settings_.connections, settings_.timeout}} {
    for (Pool& pool : pools_) {
        pool.idle.reserve(pool.limit);
    }
}

Store::~Store() = default;

void Store::run(Purpose purpose, const Work& work) { attempt(purpose, work, false); }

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

bool Store::has_replica() const {
    return servers_ && settings_.mysql->replica && servers_->is_in_use(ServerList::replica);
}

void Store::probe_servers() {
    if (servers_) {
        servers_->probe();
    }
}

void Store::attempt(Purpose purpose, const Work& work, const bool& outcome_unknown) {
    Pool& pool = pools_.at(static_cast<std::size_t>(purpose));
    bool failed_over = false;
    for (int tries = 1;; ++tries) {
        if (purpose != Purpose::log && purpose != Purpose::replica && hooks_.is_down()) {
            throw StoreError(StoreError::Kind::unreachable, "the store does not answer");
        }
        Loan loan(*this, pool);
        const bool was_idle = loan.line.connection != nullptr;
        try {
            if (!was_idle) {
                if (purpose != Purpose::replica) {
                    prepare_schema();
                }
                loan.line = connect(purpose, pool.timeout);
            }
            work(*loan.line.connection);
            return;
        } catch (const StoreError& error) {
            if (error.broke_connection() && loan.line.connection) {
                loan.discard_all();
            }
            const bool closed_while_idle =
                error.kind() == StoreError::Kind::unreachable && was_idle && !outcome_unknown;
            const bool again = closed_while_idle || error.kind() == StoreError::Kind::contention ||
                               (fail_over(purpose, loan.line.server, error) && !std::exchange(failed_over, true));
            if (tries == most_store_attempts || !again) {
                hooks_.on_error();
                throw;
            }
        }
        std::this_thread::sleep_for(std::chrono::microseconds(random_number() % (500U << tries)));
    }
}

// A server that is gone refuses the next connection. One that is frozen shows in the poll, which is cheap
// enough that a timeout is the server's fault. True if another server is worth trying.
bool Store::fail_over(Purpose purpose, std::size_t server, const StoreError& error) {
    if (purpose == Purpose::replica) {
        return servers_->give_up_on(ServerList::replica);
    }
    return servers_ && purpose == Purpose::log && error.kind() == StoreError::Kind::timeout &&
           servers_->give_up_on(server);
}

Store::Line Store::connect(Purpose purpose, std::chrono::milliseconds timeout) {
    if (!servers_) {
        return {connect_sqlite(settings_.sqlite_path, timeout)};
    }
    if (purpose == Purpose::replica) {
        return {servers_->connect_replica(timeout), ServerList::replica};
    }
    Line line;
    line.connection = servers_->connect(timeout, line.server);
    return line;
}

void Store::prepare_schema() {
    if (schema_ready_) {
        return;
    }
    const std::lock_guard lock(schema_mutex_);
    if (!schema_ready_) {
        ensure_schema(*connect(Purpose::general, report_timeout).connection, settings_.migrate);
        schema_ready_ = true;
    }
}

}  // namespace shortlink
