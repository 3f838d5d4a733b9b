// Usage: paced CODES_FILE SECONDS RATE PORT...
// Sends requests on a fixed schedule, to each server in turn for 100 ms. A latency counts from the moment at
// which its request was due, so a stall shows in full. Prints a line for each server: the median and the 99th
// percentile in microseconds, and how many answers were no 302.
#include <sys/epoll.h>

#include <algorithm>
#include <chrono>

#include "load.hpp"

namespace {

using Clock = std::chrono::steady_clock;

class PacedServer {
public:
    explicit PacedServer(const char* port) {
        for (std::uint32_t i = 0; i < sockets_.size(); ++i) {
            sockets_[i] = load::connect_to(port);
            epoll_event event{EPOLLIN, {}};
            event.data.u32 = i;
            epoll_ctl(poll_, EPOLL_CTL_ADD, sockets_[i], &event);
            idle_.push_back(i);
        }
    }

    void run_turn(const std::vector<std::string>& requests, long rate) {
        const Clock::time_point start = Clock::now();
        for (long sent = 0; sent < rate / 10 || idle_.size() < sockets_.size(); collect()) {
            const Clock::time_point due = start + std::chrono::nanoseconds(sent * 1'000'000'000 / rate);
            if (sent < rate / 10 && !idle_.empty() && Clock::now() >= due) {
                due_[idle_.back()] = due;
                load::ask(sockets_[idle_.back()], requests[next_++ % requests.size()]);
                idle_.pop_back();
                ++sent;
            }
        }
    }

    void print() {
        std::sort(latencies_.begin(), latencies_.end());
        std::printf("%ld %ld %ld\n", latencies_[latencies_.size() / 2], latencies_[latencies_.size() * 99 / 100],
                    wrong_);
    }

private:
    void collect() {
        epoll_event event{};
        if (epoll_wait(poll_, &event, 1, 0) == 1) {
            const std::uint32_t i = event.data.u32;
            wrong_ += load::read_redirect(sockets_[i]) ? 0 : 1;
            latencies_.push_back((Clock::now() - due_[i]) / std::chrono::microseconds(1));
            idle_.push_back(i);
        }
    }

    int poll_ = epoll_create1(0);
    std::array<int, 64> sockets_{};
    std::array<Clock::time_point, 64> due_{};
    std::vector<std::uint32_t> idle_;
    std::vector<long> latencies_;
    std::size_t next_ = 0;
    long wrong_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
    if (argc < 5) {
        load::die("usage: paced CODES_FILE SECONDS RATE PORT...");
    }
    const std::vector<std::string> requests = load::read_requests(argv[1]);
    std::vector<PacedServer> servers(argv + 4, argv + argc);
    for (const auto end = Clock::now() + std::chrono::seconds(std::stoi(argv[2])); Clock::now() < end;) {
        for (PacedServer& server : servers) {
            server.run_turn(requests, std::stol(argv[3]));
        }
    }
    for (PacedServer& server : servers) {
        server.print();
    }
}
