// Requests to the REST API, over one kept connection, on libcurl. One thread at a time.
#pragma once

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

#include "cli/base/command.hpp"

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
    // For a request that is safe to repeat. It is tried again while the server is away or busy.
    bool may_retry = false;
    // Takes the body of a success as it arrives, however long that lasts. What it throws ends the request.
    std::function<void(std::string_view)> receive{};
};

class Client {
public:
    // Takes `api`, `namespace`, `ca_file`, and `key_file` or else `api_key`.
    explicit Client(const Arguments& arguments);
    Client(Client&&) = default;

    // With a connection of its own, for another thread.
    Client another() const;

    // These throw ApiError unless the status is 2xx.
    Reply send(const ApiRequest& request);
    Json call(const ApiRequest& request);
    Json get(const std::string& path);

private:
    Client(const Client&) = default;

    std::string url_of(const std::string& path) const;
    Reply send_once(const ApiRequest& request);
    std::string reply_header(const char* name) const;
    std::int64_t retry_after_seconds() const;
    ApiError refusal_in(const Reply& reply) const;

    std::string api_;
    std::string namespace_;
    std::string key_;
    std::string ca_file_;
    std::shared_ptr<void> curl_;
    bool has_reached_server_ = false;
};

}  // namespace shortlink::cli
