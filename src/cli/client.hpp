// Requests to the REST API, over one kept connection, on libcurl. One thread at a time.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include "cli/command.hpp"

namespace shortlink::cli {

// An answer that is no success, or the lack of an answer. Its text says what to do.
class ApiError : public std::runtime_error {
public:
    ApiError(long http_status, const std::string& message, std::string body)
        : std::runtime_error(message), status(http_status), problem(std::move(body)) {}

    long status;          // Zero where no answer came.
    std::string problem;  // As the API sent it; empty for any other answer.
};

struct Reply {
    long status = 0;
    std::string content_type{};
    std::string body{};
    std::string next_cursor{};
};

struct ApiRequest {
    std::string method;
    std::string path;  // After `v1/`, with its query.
    std::string body{};
    std::string content_type = "application/json";
    // Part of a long run and safe to repeat, so it is tried again while the server is away or busy.
    bool patient = false;
};

class Client {
public:
    // Takes `api`, `key_file` and `ca_file`, or else the environment's settings.
    explicit Client(const Arguments& arguments);

    // These throw ApiError unless the status is 2xx.
    Reply send(const ApiRequest& request);
    Json call(const ApiRequest& request);
    Json get(const std::string& path);

private:
    Reply send_once(const ApiRequest& request);
    std::string reply_header(const char* name) const;
    ApiError refusal_in(const Reply& reply) const;

    std::string api_;
    std::string key_;
    std::string ca_file_;
    std::unique_ptr<void, void (*)(void*)> curl_;
    bool has_reached_server_ = false;
};

}  // namespace shortlink::cli
