#include "nginx/http/large_body.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <system_error>

#include "core/base/log.hpp"
#include "core/text/text.hpp"
#include "nginx/http/growing_body.hpp"
#include "nginx/http/request.hpp"
#include "nginx/http/response.hpp"

namespace shortlink {
namespace {

constexpr std::size_t largest_response_in_memory = std::size_t{1} << 20U;

std::shared_ptr<const OpenFile> write_unnamed_file(const std::string& folder, std::string_view bytes) {
    OpenFile file = open_unnamed_file(folder);
    if (!file) {
        throw_file_error("make", "a file");
    }
    write_at(file, 0, bytes, "a file");
    return std::make_shared<const OpenFile>(std::move(file));
}

}  // namespace

std::function<std::string()> defer_body(const ngx_http_request_t* r) {
    const ngx_chain_t* chain = r->request_body != nullptr ? r->request_body->bufs : nullptr;
    if (chain == nullptr || chain->next != nullptr || !chain->buf->in_file) {
        return [body = read_body(r)] { return body; };
    }
    const ngx_buf_t& buffer = *chain->buf;
    const auto file = std::make_shared<const OpenFile>(fcntl(buffer.file->fd, F_DUPFD_CLOEXEC, 0));
    if (!*file) {
        throw_file_error("keep", "the request body");
    }
    return [file, start = buffer.file_pos, size = buffer.file_last - buffer.file_pos] {
        std::string body(static_cast<std::size_t>(size), '\0');
        if (pread(file->number(), body.data(), body.size(), start) != size) {
            throw std::runtime_error("cannot read the request body from its temporary file");
        }
        return body;
    };
}

ParkedResponse::ParkedResponse(Response response, const std::string& folder)
    : response_(std::move(response)), size_(response_.body.size()) {
    if (size_ <= largest_response_in_memory) {
        return;
    }
    try {
        file_ = write_unnamed_file(folder, response_.body);
        std::string().swap(response_.body);
    } catch (const std::system_error& error) {
        static ThrottledLog complain;
        complain(Severity::warning, concat("a large reply is kept in memory, not in ", folder, ": ", error.what()));
    }
}

ngx_int_t ParkedResponse::send(ngx_http_request_t* r) const {
    if (response_.growing_body) {
        return send_growing_response(r, response_);
    }
    if (!file_) {
        return send_response(r, response_);
    }
    ngx_file_t& file = keep_for_reply(r, file_);
    return send_response(r, response_, make_file_chain(r, file, 0, size_));
}

}  // namespace shortlink
