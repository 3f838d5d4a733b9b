#include "store/store.hpp"

#include <thread>

#include "core/crypto.hpp"
#include "store/mysql/mysql_connection.hpp"
#include "store/schema.hpp"
#include "store/sqlite/sqlite_connection.hpp"

namespace shortlink {
namespace {

constexpr int most_store_attempts = 8;
constexpr std::chrono::milliseconds report_timeout = std::chrono::seconds(30);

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
    db.execute(Sql(db.dialect().begin()));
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
            connection = std::move(pool_.idle.back());
            pool_.idle.pop_back();
        }
    }

    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;

    ~Loan() {
        const std::lock_guard lock(store_.mutex_);
        --pool_.lent;
        if (connection) {
            pool_.idle.push_back(std::move(connection));
        }
        store_.returned_.notify_all();
    }

    // What broke one connection has usually broken the idle ones too.
    void discard_all() {
        connection.reset();
        std::vector<std::unique_ptr<Connection>> closing;
        const std::lock_guard lock(store_.mutex_);
        for (Pool& pool : store_.pools_) {
            std::move(pool.idle.begin(), pool.idle.end(), std::back_inserter(closing));
            pool.idle.clear();
        }
    }

    std::unique_ptr<Connection> connection;

private:
    Store& store_;
    Pool& pool_;
};

Store::Store(StoreSettings settings, Hooks hooks)
    : settings_(std::move(settings)),
      hooks_(std::move(hooks)),
      pools_{Pool{1, settings_.timeout}, Pool{settings_.connections, settings_.timeout}, Pool{1, settings_.timeout * 5},
             Pool{settings_.connections, std::max(settings_.timeout, report_timeout)}} {
    for (Pool& pool : pools_) {
        pool.idle.reserve(pool.limit);
    }
}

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

void Store::attempt(Purpose purpose, const Work& work, const bool& outcome_unknown) {
    Pool& pool = pools_.at(static_cast<std::size_t>(purpose));
    for (int tries = 1;; ++tries) {
        if (purpose != Purpose::log && hooks_.is_down()) {
            throw StoreError(StoreError::Kind::unreachable, "the store does not answer");
        }
        Loan loan(*this, pool);
        const bool was_idle = loan.connection != nullptr;
        try {
            if (!was_idle) {
                prepare_schema();
                loan.connection = connect(pool.timeout);
            }
            work(*loan.connection);
            return;
        } catch (const StoreError& error) {
            if (error.broke_connection()) {
                loan.discard_all();
            }
            const bool closed_while_idle =
                error.kind() == StoreError::Kind::unreachable && was_idle && !outcome_unknown;
            if (tries == most_store_attempts || !(closed_while_idle || error.kind() == StoreError::Kind::contention)) {
                hooks_.on_error();
                throw;
            }
        }
        std::this_thread::sleep_for(std::chrono::microseconds(random_number() % (500U << tries)));
    }
}

std::unique_ptr<Connection> Store::connect(std::chrono::milliseconds timeout) {
    if (!settings_.mysql) {
        return connect_sqlite(settings_.sqlite_path, timeout);
    }
    for (const Address& address : settings_.mysql->addresses) {
        try {
            return connect_mysql(*settings_.mysql, address, {settings_.timeout, timeout});
        } catch (const StoreError&) {
            if (&address == &settings_.mysql->addresses.back()) {
                throw;
            }
        }
    }
    throw StoreError(StoreError::Kind::unreachable, "no MySQL address is set");
}

void Store::prepare_schema() {
    if (schema_ready_) {
        return;
    }
    const std::lock_guard lock(schema_mutex_);
    if (!schema_ready_) {
        ensure_schema(*connect(report_timeout), settings_.migrate);
        schema_ready_ = true;
    }
}

}  // namespace shortlink
