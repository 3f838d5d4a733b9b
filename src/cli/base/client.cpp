#include "cli/base/client.hpp"

#include <arpa/inet.h>
#include <curl/curl.h>

#include <algorithm>
#include <array>
#include <exception>
#include <nlohmann/json.hpp>
#include <thread>

#include "cli/base/output.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace shortlink::cli {
namespace {

constexpr long connect_seconds = 10;
constexpr long reply_seconds = 120;  // The server gives up after 60.
constexpr int most_tries = 6;
constexpr std::int64_t longest_pause_seconds = 60;

std::string read_api_prefix(const Arguments& arguments) {
    std::string api(trim(arguments.text("api")));
    if (api.empty()) {
        throw UsageError("name the API with --api or SHORTLINK_API, such as http://127.0.0.1:8080/api/");
    }
    if (!ascii_lower(api).starts_with("http://") && !ascii_lower(api).starts_with("https://")) {
        throw UsageError(concat("the API's address ", quote(api), " must start with http:// or https://"));
    }
    return api.ends_with('/') ? api : api + "/";
}

std::string read_api_key(const Arguments& arguments) {
    std::string key(
        trim(arguments.has("key_file") ? read_secret(arguments.text("key_file"), "key") : arguments.text("api_key")));
    if (has_control(key)) {
        throw UsageError("the key holds a control character");
    }
    return key;
}

// As libcurl reads it, which also knows such spellings as 127.1. Empty if the address is malformed.
std::string host_for_curl(const std::string& address) {
    const std::unique_ptr<CURLU, void (*)(CURLU*)> url(curl_url(), curl_url_cleanup);
    char* host = nullptr;
    if (curl_url_set(url.get(), CURLUPART_URL, address.c_str(), 0) != CURLUE_OK ||
        curl_url_get(url.get(), CURLUPART_HOST, &host, 0) != CURLUE_OK) {
        return {};
    }
    return ascii_lower(std::unique_ptr<char, void (*)(void*)>(host, curl_free).get());
}

bool is_this_machine(std::string host) {
    if (host.ends_with('.')) {
        host.pop_back();
    }
    const std::string as_ipv6 = host.starts_with('[') ? host.substr(1, host.size() - 2) : "::ffff:" + host;
    in6_addr address{};
    if (inet_pton(AF_INET6, as_ipv6.c_str(), &address) != 1) {
        return host == "localhost" || host.ends_with(".localhost");
    }
    return IN6_IS_ADDR_LOOPBACK(&address) || (IN6_IS_ADDR_V4MAPPED(&address) && address.s6_addr[12] == IN_LOOPBACKNET);
}

// A proxy would read the key in plain HTTP, and would take a loopback address for its own machine.
bool may_use_proxy(const std::string& api) {
    return ascii_lower(api).starts_with("https://") && !is_this_machine(host_for_curl(api));
}

struct Arrival {
    CURL* curl;
    const ApiRequest& request;
    std::string& body;
    std::exception_ptr failure{};
};

std::size_t collect_body(char* bytes, std::size_t size, std::size_t count, void* state) noexcept {
    Arrival& arrival = *static_cast<Arrival*>(state);
    long status = 0;
    curl_easy_getinfo(arrival.curl, CURLINFO_RESPONSE_CODE, &status);
    try {
        if (arrival.request.receive && status == 200) {
            arrival.request.receive({bytes, size * count});
        } else {
            arrival.body.append(bytes, size * count);
        }
        return size * count;
    } catch (...) {
        arrival.failure = std::current_exception();
        return 0;
    }
}

std::shared_ptr<void> start_curl() {
    std::shared_ptr<void> curl(curl_easy_init(), curl_easy_cleanup);
    if (!curl) {
        throw std::runtime_error("libcurl does not start");
    }
    return curl;
}

bool is_temporary(long status) { return status == 0 || status == 429 || (status >= 502 && status <= 504); }

}  // namespace

Client::Client(const Arguments& arguments)
    : api_(read_api_prefix(arguments)),
      namespace_(arguments.text("namespace")),
      key_(read_api_key(arguments)),
      ca_file_(arguments.text("ca_file")),
      curl_(start_curl()) {}

Client Client::another() const {
    Client client(*this);
    client.curl_ = start_curl();
    return client;
}

Reply Client::send(const ApiRequest& request) {
    for (int tries = 1;; ++tries) {
        try {
            return send_once(request);
        } catch (const ApiError& error) {
            const std::int64_t pause = std::max(retry_after_seconds(), std::int64_t{1} << (tries - 1));
            if (!request.may_retry || !has_reached_server_ || !is_temporary(error.status) || tries == most_tries ||
                pause > longest_pause_seconds) {
                throw;
            }
            complain(concat(error.what(), "; trying again in ", pause, " s"));
            std::this_thread::sleep_for(std::chrono::seconds(pause));
        }
    }
}

Json Client::call(const ApiRequest& request) {
    const Reply reply = send(request);
    if (reply.status == 204) {
        return {};
    }
    Json json = Json::parse(reply.body, nullptr, false);
    if (!json.is_object()) {
        throw refusal_in(reply);
    }
    return json;
}

Json Client::get(const std::string& path) { return call({"GET", path}); }

std::string Client::url_of(const std::string& path) const {
    const std::string url = concat(api_, "v1/", path);
    return namespace_.empty() ? url
                              : concat(url, contains(path, "?") ? "&" : "?", "namespace=", percent_encode(namespace_));
}

// Redirects are not followed, so the key goes nowhere but to the address that the user gave.
Reply Client::send_once(const ApiRequest& request) {
    std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers(curl_slist_append(nullptr, "Expect:"),
                                                               curl_slist_free_all);
    if (!key_.empty()) {
        curl_slist_append(headers.get(), ("Authorization: Bearer " + key_).c_str());
    }
    Reply reply;
    std::array<char, CURL_ERROR_SIZE> fault{};
    CURL* curl = curl_.get();
    Arrival arrival{curl, request, reply.body};
    curl_easy_reset(curl);
    curl_easy_setopt(curl, CURLOPT_URL, url_of(request.path).c_str());
    curl_easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request.method.c_str());
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "shortlinkctl/" SHORTLINK_VERSION);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, connect_seconds);
    curl_easy_setopt(curl, request.receive ? CURLOPT_LOW_SPEED_TIME : CURLOPT_TIMEOUT, reply_seconds);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, fault.data());
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &arrival);
    if (!may_use_proxy(api_)) {
        curl_easy_setopt(curl, CURLOPT_PROXY, "");
    }
    if (!ca_file_.empty()) {
        curl_easy_setopt(curl, CURLOPT_CAINFO, ca_file_.c_str());
    }
    if (!request.body.empty()) {
        curl_slist_append(headers.get(), ("Content-Type: " + request.content_type).c_str());
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request.body.data());
    }
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
    const CURLcode result = curl_easy_perform(curl);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, nullptr);
    if (arrival.failure) {
        std::rethrow_exception(arrival.failure);
    }
    if (result != CURLE_OK) {
        const char* advice = result == CURLE_PEER_FAILED_VERIFICATION
                                 ? "name its authority's certificate with --ca-file"
                                 : "check that nginx runs, and --api or SHORTLINK_API";
        throw ApiError(0,
                       concat("no answer from ", api_, ": ", fault[0] != 0 ? fault.data() : curl_easy_strerror(result),
                              "; ", advice),
                       "");
    }
    has_reached_server_ = true;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply.status);
    reply.content_type = reply_header("Content-Type");
    reply.next_cursor = reply_header("X-Next-Cursor");
    if (reply.status / 100 != 2 || reply.content_type.starts_with("text/html")) {
        throw refusal_in(reply);
    }
    return reply;
}

std::string Client::reply_header(const char* name) const {
    curl_header* header = nullptr;
    return curl_easy_header(curl_.get(), name, 0, CURLH_HEADER, -1, &header) == CURLHE_OK ? header->value : "";
}

std::int64_t Client::retry_after_seconds() const {
    curl_off_t seconds = 0;
    curl_easy_getinfo(curl_.get(), CURLINFO_RETRY_AFTER, &seconds);
    return seconds;
}

ApiError Client::refusal_in(const Reply& reply) const {
    const Json problem = Json::parse(reply.body, nullptr, false);
    if (!problem.is_object() || !problem.contains("detail")) {
        const std::string location = reply_header("Location");
        const std::string advice =
            is_temporary(reply.status) || reply.status == 413 ? "a proxy in front of the API may be the cause"
            : location.empty() ? "--api or SHORTLINK_API must be the location of shortlink_api"
                               : concat("it redirects to ", location, ", so correct --api or SHORTLINK_API");
        return {reply.status, concat(api_, " answered ", reply.status, ", and not as the API does; ", advice), ""};
    }
    std::string message = as_text(problem["detail"]);
    if (reply.status == 401) {
        message = concat(key_.empty() ? "a key is needed" : message, "; give one with --key-file or SHORTLINK_KEY");
    } else if (const std::int64_t wait = retry_after_seconds(); wait > 0) {
        message += concat("; the server asks to wait ", wait, " s");
    } else if (reply.status >= 500 && problem.contains("request_id")) {
        message += concat(", which is ", as_text(problem["request_id"]));
    }
    return {reply.status, message, dump_json(problem)};
}

}  // namespace shortlink::cli
