#include "nginx/http/growing_body.hpp"

#include <memory>
#include <utility>

#include "core/base/growing_file.hpp"
#include "nginx/http/response.hpp"
#include "nginx/http/suspension.hpp"

namespace shortlink {
namespace {

constexpr std::chrono::milliseconds growth_look_pause{50};

class GrowthWait final : public Suspension {
public:
    GrowthWait(ngx_http_request_t* r, const std::shared_ptr<const GrowingFile>& body)
        : Suspension(r), body_(*body), file_(keep_for_reply(r, {body, &body->file})) {}

    ngx_int_t start() { return suspend(growth_look_pause); }

private:
    // What the socket does not take stays queued, until the next look or the end of the request's handler.
    ngx_int_t send_news(bool is_last) {
        const std::uint64_t start = std::exchange(queued_, body_.size);
        ngx_chain_t* news = make_file_chain(request(), file_, start, queued_);
        if (!is_last) {
            news->buf->last_buf = 0;
            news->buf->last_in_chain = 0;
            news->buf->flush = 1;
        }
        return ngx_http_output_filter(request(), news);
    }

    void on_timeout() noexcept override {
        const GrowingFile::State state = body_.state;
        const bool goes_on =
            state == GrowingFile::State::growing &&
            guarded<ngx_int_t>(request()->connection->log, NGX_ERROR, [&] { return send_news(false); }) != NGX_ERROR;
        if (goes_on) {
            extend(growth_look_pause);
        } else {
            resume([&] { return state == GrowingFile::State::whole ? send_news(true) : NGX_ERROR; });
        }
    }

    void unlink() noexcept override {}

    const GrowingFile& body_;
    ngx_file_t& file_;
    std::uint64_t queued_ = 0;
};

}  // namespace

ngx_int_t send_growing_response(ngx_http_request_t* r, const Response& response) {
    set_response_head(r, response);
    r->headers_out.content_length_n = -1;
    if (const ngx_int_t status = ngx_http_send_header(r); status == NGX_ERROR || status > NGX_OK || r->header_only) {
        return status;
    }
    return pool_new<GrowthWait>(r->pool, r, response.growing_body).start();
}

}  // namespace shortlink
