#include "runtime/threads.hpp"

#include <pthread.h>

#include <csignal>

#include "core/base/log.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

// A new thread inherits its creator's signal mask.
class SignalsBlocked {
public:
    SignalsBlocked() {
        sigset_t all;
        sigfillset(&all);
        for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) {
            sigdelset(&all, fault);
        }
        pthread_sigmask(SIG_BLOCK, &all, &before_);
    }
    SignalsBlocked(const SignalsBlocked&) = delete;
    SignalsBlocked& operator=(const SignalsBlocked&) = delete;
    ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

private:
    sigset_t before_{};
};

}  // namespace

void Threads::start(const char* name, std::function<void()> body) {
    const SignalsBlocked blocked;
    const std::lock_guard lock(mutex_);
    if (stopping_) {
        return;
    }
    threads_.emplace_back([this, name, body = std::move(body)] {
        pthread_setname_np(pthread_self(), name);
        ThrottledLog complain;
        do {
            try {
                body();
                break;
            } catch (const std::exception& error) {
                complain(Severity::error, concat("the thread ", name, " failed, and starts again: ", error.what()));
            }
        } while (sleep_for(std::chrono::seconds(1)));
        const std::lock_guard done(mutex_);
        --running_;
        changed_.notify_all();
    });
    ++running_;
}

void Threads::repeat(const char* name, std::chrono::milliseconds pause, std::function<bool()> task) {
    start(name, [this, name, pause, task = std::move(task)] {
        ThrottledLog complain;
        for (bool more = false; more ? !stopping() : sleep_for(pause);) {
            try {
                more = task();
            } catch (const std::exception& error) {
                more = false;
                complain(Severity::warning, concat(name, ": ", error.what()));
            }
        }
    });
}

bool Threads::sleep_for(std::chrono::milliseconds time) {
    std::unique_lock lock(mutex_);
    return !changed_.wait_for(lock, time, [&] { return stopping(); });
}

bool Threads::stop(std::chrono::milliseconds patience) {
    std::unique_lock lock(mutex_);
    stopping_ = true;
    changed_.notify_all();
    const bool all_ended = changed_.wait_for(lock, patience, [&] { return running_ == 0; });
    for (std::thread& thread : threads_) {
        all_ended ? thread.join() : thread.detach();
    }
    threads_.clear();
    return all_ended;
}

}  // namespace shortlink
