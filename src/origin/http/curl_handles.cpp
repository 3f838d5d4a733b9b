#include "origin/http/curl_handles.hpp"

#include <stdexcept>

namespace shortlink {
namespace {

template <typename Handle>
Handle* started(Handle* handle) {
    if (handle == nullptr) {
        throw std::runtime_error("libcurl does not start");
    }
    return handle;
}

}  // namespace

CurlMulti new_curl_multi() {
    [[maybe_unused]] static const CURLcode once = curl_global_init(CURL_GLOBAL_DEFAULT);
    return {started(curl_multi_init()), curl_multi_cleanup};
}

CurlPost::CurlPost(CURLM* multi, std::initializer_list<std::string> headers)
    : multi_(multi),
      headers_(started(curl_slist_append(nullptr, "Expect:")), curl_slist_free_all),
      easy_(started(curl_easy_init()), curl_easy_cleanup) {
    for (const std::string& line : headers) {
        started(curl_slist_append(headers_.get(), line.c_str()));
    }
    curl_easy_setopt(get(), CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(get(), CURLOPT_HTTP_VERSION, CURL_HTTP_VERSION_1_1);
    curl_easy_setopt(get(), CURLOPT_HTTPHEADER, headers_.get());
    curl_easy_setopt(get(), CURLOPT_USERAGENT, "ngx_shortlink/" SHORTLINK_VERSION);
    curl_easy_setopt(get(), CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(get(), CURLOPT_ERRORBUFFER, fault_.data());
}

void CurlPost::start(const std::string& url, std::string_view body) {
    leave();
    curl_easy_setopt(get(), CURLOPT_URL, url.c_str());
    curl_easy_setopt(get(), CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
    curl_easy_setopt(get(), CURLOPT_POSTFIELDS, body.data());
    curl_multi_add_handle(multi_, get());
}

std::string CurlPost::describe(CURLcode result) const {
    return result == CURLE_OK ? "" : fault_[0] != 0 ? fault_.data() : curl_easy_strerror(result);
}

}  // namespace shortlink
