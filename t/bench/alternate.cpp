// Usage: alternate CODES_FILE SECONDS PORT...
// Sends each server the same requests in turn, about 20 ms at a time, so that the machine's drift hits all alike.
// Prints the requests that each got, and how many answers in all were no 302.
#include <chrono>

#include "load.hpp"

int main(int argc, char** argv) {
    constexpr std::size_t connections = 64;
    constexpr std::size_t waves_per_turn = 25;
    if (argc < 4) {
        load::die("usage: alternate CODES_FILE SECONDS PORT...");
    }
    const std::vector<std::string> requests = load::read_requests(argv[1]);
    std::vector<std::array<int, connections>> servers(static_cast<std::size_t>(argc - 3));
    for (std::size_t server = 0; server < servers.size(); ++server) {
        for (int& socket : servers[server]) {
            socket = load::connect_to(argv[3 + server]);
        }
    }
    std::size_t sent = 0;
    std::size_t wrong = 0;
    const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(std::stoi(argv[2]));
    for (; std::chrono::steady_clock::now() < end; sent += connections * waves_per_turn) {
        for (const auto& sockets : servers) {
            for (std::size_t step = 0; step < connections * (waves_per_turn + 1); ++step) {
                const int socket = sockets[step % connections];
                if (step >= connections && !load::read_redirect(socket)) {
                    ++wrong;
                }
                if (step < connections * waves_per_turn) {
                    load::ask(socket, requests[(sent + step) % requests.size()]);
                }
            }
        }
    }
    std::printf("%zu %zu\n", sent, wrong);
}
