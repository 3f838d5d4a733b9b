// Usage: bursts CODES_FILE RATE PORT
// Requests each code of the file once, at that rate, in bursts of 30. Prints how many answers were no 302.
#include <algorithm>
#include <chrono>
#include <thread>

#include "load.hpp"

int main(int argc, char** argv) {
    if (argc != 4) {
        load::die("usage: bursts CODES_FILE RATE PORT");
    }
    const std::vector<std::string> requests = load::read_requests(argv[1]);
    const long rate = std::stol(argv[2]);
    std::array<int, 30> sockets{};
    std::ranges::generate(sockets, [&] { return load::connect_to(argv[3]); });
    const auto start = std::chrono::steady_clock::now();
    long wrong = 0;
    for (std::size_t sent = 0; sent < requests.size(); sent += sockets.size()) {
        std::this_thread::sleep_until(start + std::chrono::microseconds(static_cast<long>(sent) * 1'000'000 / rate));
        const std::size_t count = std::min(sockets.size(), requests.size() - sent);
        for (std::size_t i = 0; i < count; ++i) {
            load::ask(sockets[i], requests[sent + i]);
        }
        for (std::size_t i = 0; i < count; ++i) {
            wrong += load::read_redirect(sockets[i]) ? 0 : 1;
        }
    }
    std::printf("%ld\n", wrong);
}
