// What the load generators share: browser-like requests over keep-alive connections to loopback.
#pragma once

#include <arpa/inet.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

namespace load {

[[noreturn]] inline void die(const char* what) {
    std::perror(what);
    std::exit(2);
}

// One request for each line of the file, which holds a code.
inline std::vector<std::string> read_requests(const char* path) {
    std::vector<std::string> requests;
    std::ifstream codes(path);
    for (std::string code; std::getline(codes, code);) {
        const std::size_t n = requests.size();
        requests.push_back("GET /" + code +
                           " HTTP/1.1\r\nHost: s.example\r\nUser-Agent: Mozilla/5.0 (iPhone; CPU iPhone OS 17_" +
                           std::to_string(n % 5) +
                           " like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.4 "
                           "Mobile/15E148 Safari/604.1\r\nReferer: https://r" +
                           std::to_string(n % 7) + ".example/x\r\nAccept-Language: en-US\r\n\r\n");
    }
    if (requests.empty()) {
        die(path);
    }
    return requests;
}

inline int connect_to(const char* port) {
    const sockaddr_in to{AF_INET, htons(static_cast<std::uint16_t>(std::stoi(port))), {htonl(INADDR_LOOPBACK)}, {}};
    const int socket = ::socket(AF_INET, SOCK_STREAM, 0);
    if (socket < 0 || connect(socket, reinterpret_cast<const sockaddr*>(&to), sizeof to) != 0) {
        die("connect");
    }
    return socket;
}

inline void ask(int socket, const std::string& request) {
    if (write(socket, request.data(), request.size()) < 0) {
        die("write");
    }
}

// Reads one whole reply. True if it is a 302.
inline bool read_redirect(int socket) {
    std::array<char, 16384> reply;
    for (std::size_t size = 0;;) {
        const ssize_t got = read(socket, reply.data() + size, reply.size() - 1 - size);
        if (got <= 0) {
            die("read");
        }
        size += static_cast<std::size_t>(got);
        reply[size] = 0;
        const char* end = std::strstr(reply.data(), "\r\n\r\n");
        const char* length = std::strstr(reply.data(), "Content-Length: ");
        if (end != nullptr &&
            reply.data() + size >= end + 4 + (length != nullptr ? std::strtol(length + 16, nullptr, 10) : 0)) {
            return std::string_view(reply.data() + 9, 3) == "302";
        }
    }
}

}  // namespace load
