// Owners for libcurl's handles, and the options that all our requests share. One thread at a time for each handle.
#pragma once

#include <curl/curl.h>

#include <array>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>

namespace shortlink {

using CurlMulti = std::unique_ptr<CURLM, CURLMcode (*)(CURLM*)>;

// Throws if libcurl does not start, as CurlPost does.
CurlMulti new_curl_multi();

// A POST by http or https that follows no redirect. It leaves the multi handle, which must outlive it, when it ends.
class CurlPost {
public:
    CurlPost(CURLM* multi, std::initializer_list<std::string> headers);
    CurlPost(const CurlPost&) = delete;
    CurlPost& operator=(const CurlPost&) = delete;
    ~CurlPost() { leave(); }

    CURL* get() const { return easy_.get(); }

    // The body is not copied.
    void start(const std::string& url, std::string_view body);
    void leave() { curl_multi_remove_handle(multi_, get()); }

    // Empty for CURLE_OK.
    std::string describe(CURLcode result) const;

private:
    CURLM* multi_;
    std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers_;
    std::array<char, CURL_ERROR_SIZE> fault_{};
    std::unique_ptr<CURL, void (*)(CURL*)> easy_;
};

}  // namespace shortlink
