// shortlink_api and shortlink_create: each request becomes one blocking call on an API thread.
//
// A call on a whole collection, or with a large body, has its key checked first. It then waits in a narrow lane where
// users take turns, so that it holds up no short call, and few large bodies are in memory at once.
#include "api/http/cors.hpp"
#include "api/http/protocol.hpp"
#include "core/text/text.hpp"
#include "nginx/handlers/handlers.hpp"
#include "nginx/http/block_wait.hpp"
#include "nginx/http/growing_body.hpp"
#include "nginx/http/large_body.hpp"
#include "nginx/http/request.hpp"
#include "nginx/http/response.hpp"
#include "nginx/http/suspension.hpp"
#include "nginx/worker/worker.hpp"

namespace shortlink {
namespace {

constexpr std::chrono::seconds api_timeout{60};

// As much as nginx keeps in memory by default.
constexpr off_t largest_small_body = 16384;
constexpr off_t largest_body_without_key = 1 << 20;

using SharedRequest = std::shared_ptr<const Request>;
// On the event loop, once the caller is known. The party is their user, or else their address.
using AfterScreening = std::function<ngx_int_t(ngx_http_request_t*, Lane::PartyId)>;

ngx_int_t send_api_response(ngx_http_request_t* r, const Request& request, const Response& response) {
    report_api_response(r, request, response);
    return response.growing_body ? send_growing_response(r, response) : send_response(r, response);
}

ngx_int_t refuse_api_request(ngx_http_request_t* r, const Request& request, const Problem& problem) {
    return send_api_response(r, request, location_conf(r).handler.protocol->refuse(request, problem));
}

ngx_int_t run_api_job(ngx_http_request_t* r, Lane& lane, Lane::PartyId party, const SharedRequest& request,
                      std::function<Continuation(const Services&)> work) {
    Node& node = this_worker->node;
    auto started_work = [&node, work = std::move(work)] {
        // The first poll brings the store's time, from which a request may count.
        node.redirects.log.ensure_started();
        return work(*node.api);
    };
    const auto refuse = [request](ngx_http_request_t* waiting, const Problem& problem) {
        const Protocol& protocol = *location_conf(waiting).handler.protocol;
        return send_api_response(waiting, *request, protocol.refuse_begun(*request, problem));
    };
    const bool is_sync = request->path == std::vector<std::string>{"v1", "sync"};
    const std::chrono::seconds timeout = is_sync ? longest_sync + api_timeout : api_timeout;
    const bool is_restore = request->path == std::vector<std::string>{"v1", "restore"};
    return run_job(r, lane, {std::move(started_work), refuse, timeout, party, is_restore});
}

// Until the key has been checked, it stands for its user.
ngx_int_t run_short_job(ngx_http_request_t* r, const SharedRequest& request,
                        std::function<Continuation(const Services&)> work) {
    Node& node = this_worker->node;
    const std::string_view key =
        sign_in_of(*request) == SignIn::single_sign_on ? request->vouched.name : credentials_of(r).key();
    return run_api_job(r, node.database->api_lane, node.zone.hash(key.empty() ? request->client : key), request,
                       std::move(work));
}

ngx_int_t screen_caller(ngx_http_request_t* r, const SharedRequest& request, const AfterScreening& next) {
    const Protocol* protocol = location_conf(r).handler.protocol;
    return run_short_job(r, request, [=](const Services& services) -> Continuation {
        return [request, next, caller = protocol->screen(services, *request)](ngx_http_request_t* waiting) {
            if (caller.refusal) {
                return send_api_response(waiting, *request, *caller.refusal);
            }
            if (caller.user.empty() && waiting->headers_in.content_length_n > largest_body_without_key) {
                const std::string detail = concat("the body is larger than ", largest_body_without_key,
                                                  " bytes, the limit for a call without a key in its headers");
                return refuse_api_request(waiting, *request, {Error::too_large, detail});
            }
            return next(waiting, this_worker->node.zone.hash(caller.user.empty() ? request->client : caller.user));
        };
    });
}

ngx_int_t queue_short_call(ngx_http_request_t* r, const SharedRequest& request) {
    const Protocol* protocol = location_conf(r).handler.protocol;
    return run_short_job(r, request, [=](const Services& services) -> Continuation {
        return [request, response = protocol->serve(services, *request)](ngx_http_request_t* waiting) {
            return send_api_response(waiting, *request, response);
        };
    });
}

ngx_int_t queue_bulk_call(ngx_http_request_t* r, const SharedRequest& head, Lane::PartyId party) {
    auto work = [head, body = defer_body(r), protocol = location_conf(r).handler.protocol,
                 folder = std::string(view(core_location(r).client_body_temp_path->name))](
                    const Services& services) -> Continuation {
        Request request = *head;
        request.body = body();
        return
            [head, response = ParkedResponse(protocol->serve(services, request), folder)](ngx_http_request_t* waiting) {
                report_api_response(waiting, *head, response.head());
                return response.send(waiting);
            };
    };
    return run_api_job(r, this_worker->node.database->bulk_lane, party, head, std::move(work));
}

// Once the body has arrived, its length is known even if it came in chunks.
ngx_int_t queue_api_request(ngx_http_request_t* r) {
    const auto request = std::make_shared<Request>(read_request(r));
    if (request->scope.space.empty()) {
        return refuse_api_request(
            r, *request, {Error::invalid_request, "shortlink_namespace yields no valid name for this request"});
    }
    if (r->headers_in.content_length_n <= largest_small_body) {
        request->body = read_body(r);
        if (!location_conf(r).handler.protocol->is_bulk(*request)) {
            return queue_short_call(r, request);
        }
    }
    return screen_caller(r, request, [request](ngx_http_request_t* waiting, Lane::PartyId party) {
        return queue_bulk_call(waiting, request, party);
    });
}

// An admin who has blocked their own address can still lift the block.
bool is_admin_at_blocks(ngx_http_request_t* r, const LocationConf& conf, Authenticator& authenticator) {
    return conf.handler.protocol == &rest_protocol && path_after_prefix(r, conf).starts_with("v1/blocks") &&
           authenticator.admits_admin_key(credentials_of(r).header_key(), view(r->connection->addr_text));
}

Refusal admit_api_client(ngx_http_request_t* r) {
    Node& node = this_worker->node;
    const LocationConf& conf = location_conf(r);
    const std::string_view address = client_address_of(r);
    Refusal refusal = check_address(node.redirects.blocks.list(), address);
    if (refusal && !is_admin_at_blocks(r, conf, node.api->authenticator())) {
        return refusal;
    }
    const auto key_of = [&](std::size_t index) { return limit_key_of(r, conf, index); };
    return apply_limits(node.zone, conf.limits.rates, key_of, address, loop_instant());
}

ngx_int_t take_api_request(ngx_http_request_t* r, const Refusal& blocks_failure) {
    if (const Refusal refusal = blocks_failure ? blocks_failure : admit_api_client(r)) {
        return refuse_api_request(r, read_request(r), *refusal);
    }
    if (r->headers_in.content_length_n <= largest_small_body && !r->headers_in.chunked) {
        return await_body<queue_api_request>(r);
    }
    return screen_caller(r, std::make_shared<Request>(read_request(r)), [](ngx_http_request_t* waiting, Lane::PartyId) {
        return await_body<queue_api_request>(waiting);
    });
}

}  // namespace

ngx_int_t serve_api(ngx_http_request_t* r) {
    // Before the limits: a browser sends it unasked, and would hide a refusal of it from the page.
    if (r->method == NGX_HTTP_OPTIONS) {
        const Request request = read_request(r);
        if (const std::optional<Response> preflight = answer_preflight(request)) {
            return send_api_response(r, request, *preflight);
        }
    }
    const bool must_wait = this_worker->node.redirects.blocks.state() == BlocksState::behind;
    return must_wait ? await_blocks(r, take_api_request) : take_api_request(r, {});
}

}  // namespace shortlink
