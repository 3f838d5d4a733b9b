#include "origin/http/http_connection.hpp"

#include <poll.h>

#include <utility>

#include "core/text/text.hpp"
#include "origin/wire/messages.hpp"

namespace shortlink {
namespace {

constexpr int call_off_check_ms = 100;
constexpr long longest_transfer_seconds = 600;
constexpr long receive_buffer_size = 256L << 10U;

}  // namespace

HttpConnection::HttpConnection(const Settings& settings, const std::string& url)
    : url_(url),
      easy_(multi_.get(),
            {concat("Authorization: Bearer ", settings.origin->key), concat("Content-Type: ", wire::content_type)}) {
    // No redirect is followed and no proxy is used, so the key goes nowhere but to the URL.
    CURL* curl = easy_.get();
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "gzip");
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS, static_cast<long>(settings.store.timeout.count()));
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, longest_transfer_seconds);
    curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, receive_buffer_size);
    curl_easy_setopt(curl, CURLOPT_PREREQFUNCTION, before_sending);
    curl_easy_setopt(curl, CURLOPT_PREREQDATA, this);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_bytes);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, this);
    if (!settings.origin->ssl_ca.empty()) {
        curl_easy_setopt(curl, CURLOPT_CAINFO, settings.origin->ssl_ca.c_str());
        curl_easy_setopt(curl, CURLOPT_CAPATH, nullptr);
    }
}

HttpReply HttpConnection::post(const HttpPost& request) {
    reply_ = {};
    may_repeat_ = request.may_repeat;
    easy_.start(concat(url_, request.path), request.body);

    reply_.fault = await_reply(request);
    has_answered_ = reply_.fault.empty();
    used_at_ = current_instant();
    if (has_answered_) {
        curl_easy_getinfo(easy_.get(), CURLINFO_RESPONSE_CODE, &reply_.status);
    } else {
        easy_.leave();
    }
    return std::move(reply_);
}

std::string HttpConnection::await_reply(const HttpPost& request) {
    Instant heard_at = current_instant();
    for (curl_off_t moved = 0;;) {
        int running = 0;
        if (const CURLMcode status = curl_multi_perform(multi_.get(), &running); status != CURLM_OK) {
            return curl_multi_strerror(status);
        }
        if (const CURLMsg* done = curl_multi_info_read(multi_.get(), &running)) {
            return easy_.describe(done->data.result);
        }
        if (const curl_off_t now_moved = bytes_moved(); std::exchange(moved, now_moved) != now_moved) {
            heard_at = current_instant();
        }
        if (current_instant() - heard_at > request.longest_silence) {
            return concat("no answer within ", request.longest_silence.count(), " ms");
        }
        if (request.is_called_off && request.is_called_off()) {
            return "the request was called off";
        }
        curl_multi_poll(multi_.get(), nullptr, 0, call_off_check_ms, nullptr);
    }
}

curl_off_t HttpConnection::bytes_moved() const {
    curl_off_t sent = 0;
    curl_off_t received = 0;
    curl_easy_getinfo(easy_.get(), CURLINFO_SIZE_UPLOAD_T, &sent);
    curl_easy_getinfo(easy_.get(), CURLINFO_SIZE_DOWNLOAD_T, &received);
    return sent + received;
}

// An idle connection that can be read has been closed by the other end.
bool HttpConnection::is_warm() const {
    pollfd socket{CURL_SOCKET_BAD, POLLIN, 0};
    return has_answered_ && curl_easy_getinfo(easy_.get(), CURLINFO_ACTIVESOCKET, &socket.fd) == CURLE_OK &&
           socket.fd != CURL_SOCKET_BAD && poll(&socket, 1, 0) == 0;
}

// libcurl sends a request again if a kept connection breaks before the reply.
int HttpConnection::before_sending(void* self, char* /*peer*/, char* /*own*/, int /*peer_port*/, int /*own_port*/) {
    auto& connection = *static_cast<HttpConnection*>(self);
    const bool is_repeat = std::exchange(connection.reply_.was_sent, true);
    return is_repeat && !connection.may_repeat_ ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
}

std::size_t HttpConnection::take_bytes(char* bytes, std::size_t size, std::size_t count, void* self) {
    std::string& body = static_cast<HttpConnection*>(self)->reply_.body;
    if (body.size() + size * count > wire::largest_reply) {
        return 0;
    }
    body.append(bytes, size * count);
    return size * count;
}

}  // namespace shortlink
