// A visitor's request without nginx.
#pragma once

#include <deque>
#include <map>

#include "core/visitor/user_agent.hpp"
#include "service/visit/visit_request.hpp"

namespace shortlink::unit {

class TestRequest final : public VisitRequest {
public:
    TestRequest() {
        client = "192.0.2.1";
        address = std::string_view("\xc0\x00\x02\x01", 4);
        policy = &location;
    }
    TestRequest(const TestRequest&) = delete;
    TestRequest& operator=(const TestRequest&) = delete;

    std::string_view space() override { return "default"; }
    std::string_view code() override { return path; }
    std::string_view setting(Setting name) override { return settings[name]; }
    std::optional<std::string_view> limit_key(std::size_t /*index*/) override { return std::nullopt; }
    std::string_view header(std::string_view name) override { return headers[name]; }
    bool is_prefetch() override { return announces_prefetch("sec-purpose", headers["sec-purpose"]); }
    std::string_view parameter(std::string_view /*name*/) override { return {}; }
    std::string_view api_key() override { return headers["x-api-key"]; }
    std::int64_t body_size() override { return static_cast<std::int64_t>(posted.size()); }
    std::string body() override { return posted; }

    Policy location;
    std::string path = "abc";
    std::map<Setting, std::string_view> settings;
    std::map<std::string_view, std::string_view> headers;
    std::string posted;

private:
    char* allocate(std::size_t size) override { return kept_.emplace_back(size, '\0').data(); }

    std::deque<std::string> kept_;
};

}  // namespace shortlink::unit
