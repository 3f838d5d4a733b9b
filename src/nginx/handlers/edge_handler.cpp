// shortlink_serve_edges: a poll waits on the event loop for the feed, and any other call becomes a job on a thread.
#include "api/edge/edge_calls.hpp"
#include "nginx/handlers/handlers.hpp"
#include "nginx/http/request.hpp"
#include "nginx/http/response.hpp"
#include "nginx/http/suspension.hpp"
#include "nginx/worker/worker.hpp"

namespace shortlink {
namespace {

constexpr std::chrono::seconds edge_job_timeout{30};
// For the bodies of all calls that wait in a worker. Small ones are bounded by their lanes, and always get in.
constexpr std::size_t most_waiting_edge_bytes = std::size_t{64} << 20U;
constexpr std::size_t small_edge_call = 16384;

ngx_int_t refuse_edge(ngx_http_request_t* r, const Problem& problem) {
    return send_response(r, problem_response(problem, request_id(r)));
}

Lane& lane_for(const EdgeCall& call, CentreParts& centre) {
    if (const auto* admit = std::get_if<wire::Admit>(&call)) {
        RedirectParts& redirects = this_worker->node.redirects;
        return admit->admission.kind == Admission::Kind::password ? redirects.password_lane : redirects.admission_lane;
    }
    const bool is_bulk = std::holds_alternative<wire::Scan>(call) || std::holds_alternative<wire::Upload>(call);
    return is_bulk                                    ? centre.bulk_lane
           : std::holds_alternative<wire::Poll>(call) ? centre.poll_lane
                                                      : centre.lookup_lane;
}

ngx_int_t ask_store(ngx_http_request_t* r, EdgeCall call, std::size_t size = 0) {
    CentreParts& centre = *this_worker->node.centre;
    if (const Refusal refusal = centre.edges.check_store()) {
        return refuse_edge(r, *refusal);
    }
    if (size > small_edge_call && centre.waiting_bytes + size > most_waiting_edge_bytes) {
        this_worker->node.zone.counters().add(Counter::overloads);
        return refuse_edge(r, {Error::unavailable, "too many calls of edges are waiting"});
    }
    Lane& lane = lane_for(call, centre);
    centre.waiting_bytes += size;
    const std::shared_ptr<const EdgeCall> asked(new EdgeCall(std::move(call)), [&centre, size](const EdgeCall* done) {
        centre.waiting_bytes -= size;
        delete done;
    });
    const EdgeCaller edge{std::string(view(r->connection->addr_text)), location_conf(r).handler.trusts_viewers};
    const auto work = [&centre, asked, edge]() -> Continuation {
        return [answer = std::make_shared<Result<Response>>(answer_edge_call(centre.edges, *asked, edge))](
                   ngx_http_request_t* waiting) {
            return answer->ok() ? send_response(waiting, **answer) : refuse_edge(waiting, answer->problem());
        };
    };
    return run_job(r, lane, {work, refuse_edge, edge_job_timeout, this_worker->node.zone.hash(edge.address)});
}

class PollWait final : public Suspension, public ChangeFeed::Waiter {
public:
    PollWait(ngx_http_request_t* r, ChangeFeed& feed, wire::Poll poll)
        : Suspension(r), feed_(feed), poll_(std::move(poll)) {}
    PollWait(const PollWait&) = delete;
    PollWait& operator=(const PollWait&) = delete;
    ~PollWait() { unlink(); }

    ngx_int_t start() {
        if (!should_wait()) {
            return answer();
        }
        feed_.park(*this);
        return suspend(wire::longest_hold);
    }

private:
    ChangeFeed::Standing compare() {
        const ChangeFeed::Standing standing = feed_.compare(poll_);
        if (standing == ChangeFeed::Standing::behind || standing == ChangeFeed::Standing::level) {
            this_worker->node.centre->edges.confirm_place(poll_);
        }
        return standing;
    }

    bool should_wait() {
        const ChangeFeed::Standing standing = compare();
        return (standing == ChangeFeed::Standing::level || standing == ChangeFeed::Standing::ahead) &&
               poll_.wanted.may_wait && !feed_.is_retired();
    }

    ngx_int_t answer() {
        const ChangeFeed::Standing standing = compare();
        if (standing == ChangeFeed::Standing::behind || standing == ChangeFeed::Standing::level) {
            return send_response(request(), edge_response(feed_.reply_to(poll_)));
        }
        return ask_store(request(), poll_);
    }

    void on_wake() noexcept override { should_wait() ? feed_.park(*this) : on_timeout(); }
    void on_timeout() noexcept override {
        resume([this] { return answer(); });
    }
    void unlink() noexcept override { feed_.unpark(*this); }

    ChangeFeed& feed_;
    wire::Poll poll_;
};

ngx_int_t take_edge_call(ngx_http_request_t* r) {
    CentreParts& centre = *this_worker->node.centre;
    const std::string body = read_body(r);
    Result<EdgeCall> call = read_edge_call(path_after_prefix(r, location_conf(r)), body);
    if (const Refusal refusal = call.ok() ? centre.edges.check_store() : call.problem()) {
        return refuse_edge(r, *refusal);
    }
    if (auto* poll = std::get_if<wire::Poll>(&*call)) {
        const Refusal refusal = centre.edges.take_report(poll->report);
        return refusal ? refuse_edge(r, *refusal)
                       : pool_new<PollWait>(r->pool, r, centre.feed, std::move(*poll)).start();
    }
    if (const auto* lookup = std::get_if<wire::Lookup>(&*call); lookup != nullptr && lookup->keys.empty()) {
        return send_response(r, edge_response(wire::LookupReply()));
    }
    return ask_store(r, std::move(*call), body.size());
}

}  // namespace

ngx_int_t serve_edges(ngx_http_request_t* r) {
    if (const Refusal refusal = check_edge_key(location_conf(r).handler.edge_keys, credentials_of(r).header_key())) {
        return refuse_edge(r, *refusal);
    }
    if (r->method != NGX_HTTP_POST) {
        add_header(r, "Allow", "POST");
        return refuse_edge(r, {Error::method_not_allowed, "an edge's calls are POST requests"});
    }
    return await_body<take_edge_call>(r);
}

}  // namespace shortlink
