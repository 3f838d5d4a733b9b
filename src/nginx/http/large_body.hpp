// Keeps large bodies in files, so that a request that waits its turn, or a client that reads slowly, takes no memory.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "api/http/http.hpp"
#include "core/base/open_file.hpp"
#include "nginx/base/ngx.hpp"

namespace shortlink {

// On the event loop, once the body has arrived. The function gives the body on any thread, even if the request has
// ended.
std::function<std::string()> defer_body(const ngx_http_request_t* r);

// A response whose body lies in a file without a name, if it is large.
class ParkedResponse {
public:
    // Not on the event loop. `folder` is one of nginx's temporary folders. If it takes no file, the body stays in
    // memory.
    ParkedResponse(Response response, const std::string& folder);

    const Response& head() const { return response_; }

    // On the event loop. Returns what a content handler returns.
    ngx_int_t send(ngx_http_request_t* r) const;

private:
    Response response_;
    std::shared_ptr<const OpenFile> file_;
    std::size_t size_ = 0;
};

}  // namespace shortlink
