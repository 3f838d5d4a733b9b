// One kept connection to a centre, on libcurl. Calls block; one thread at a time.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "core/base/time.hpp"
#include "core/settings/settings.hpp"
#include "origin/http/curl_handles.hpp"

namespace shortlink {

struct HttpPost {
    std::string_view path{};  // After the centre's URL.
    std::string_view body{};
    std::chrono::milliseconds longest_silence;
    bool may_repeat = true;
    std::function<bool()> is_called_off{};
};

struct HttpReply {
    long status = 0;  // Zero where no whole reply came, and then `fault` says why.
    std::string body{};
    std::string fault{};
    bool was_sent = false;  // Otherwise the centre has certainly not seen the request.
};

class HttpConnection {
public:
    // `url` is one of the settings', and both must outlive the connection.
    HttpConnection(const Settings& settings, const std::string& url);

    HttpReply post(const HttpPost& request);

    const std::string& url() const { return url_; }
    Instant used_at() const { return used_at_; }
    // Whether a request could go out without a handshake. Never blocks.
    bool is_warm() const;

private:
    // Empty when the transfer has ended well.
    std::string await_reply(const HttpPost& request);
    curl_off_t bytes_moved() const;

    static int before_sending(void* self, char* /*peer*/, char* /*own*/, int /*peer_port*/, int /*own_port*/);
    static std::size_t take_bytes(char* bytes, std::size_t size, std::size_t count, void* self);

    const std::string& url_;
    // Unlike curl_easy_perform(), a multi handle lets a wait be called off at once.
    CurlMulti multi_ = new_curl_multi();
    // It stays in the multi handle between requests, where is_warm() can find its socket.
    CurlPost easy_;
    HttpReply reply_;
    bool may_repeat_ = true;
    bool has_answered_ = false;
    Instant used_at_{};
};

}  // namespace shortlink
