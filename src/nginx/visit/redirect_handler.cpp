#include "nginx/visit/redirect_handler.hpp"

#include "nginx/http/block_wait.hpp"
#include "nginx/http/error_page.hpp"
#include "nginx/http/response.hpp"
#include "nginx/http/suspension.hpp"
#include "nginx/visit/candidates_wait.hpp"
#include "nginx/visit/image_answer.hpp"
#include "nginx/visit/nginx_visit.hpp"
#include "nginx/worker/worker.hpp"
#include "service/resolve/request_counters.hpp"
#include "service/visit/counting.hpp"
#include "service/visit/gates.hpp"

namespace shortlink {
namespace {

// Beyond the timeouts of Redis and the store, for work that had to queue.
constexpr std::chrono::milliseconds lookup_slack{500};
constexpr std::chrono::seconds viewer_slack{1};
// Long, since giving up may waste a click. An outage ends the wait sooner.
constexpr std::chrono::seconds admission_timeout{30};

void conclude(NginxVisit& request, Outcome outcome) {
    Node& node = this_worker->node;
    request.visit.outcome = outcome;
    if (!is_counted_already(request)) {
        count_visit(request.visit, node.zone.counters(), node.redirects.clicks, loop_time());
    }
}

// Each carry_out() returns what go_on() returns.
ngx_int_t carry_out(NginxVisit& request, NoLink /*none*/) {
    request.was_no_link = true;
    return NGX_DECLINED;
}

ngx_int_t carry_out(NginxVisit& request, const Redirect& redirect) {
    conclude(request, redirect.outcome);
    if (request.mode == VisitMode::look_up) {
        return NGX_DECLINED;
    }
    return send_redirect(request.r, redirect.status, request.visit.target, redirect.browser_cache,
                         redirect.is_fixed ? Caching::by_default : Caching::firm);
}

ngx_int_t carry_out(NginxVisit& request, const Interstitial& page) {
    conclude(request, outcome_of(page));
    return send_response(request.r, interstitial_response(request.r, page));
}

ngx_int_t carry_out(NginxVisit& request, const Problem& problem) {
    if (const auto asked = request.image ? std::nullopt : image_instead(request.visit, problem)) {
        NginxVisit& second = NginxVisit::begin(request.r, request.mode, asked->code);
        second.image = asked->image;
        return go_on(second);
    }
    conclude(request, outcome_of(problem));
    if (request.mode == VisitMode::look_up) {
        return NGX_DECLINED;
    }
    if (problem.error == Error::method_not_allowed) {
        add_header(request.r, "Allow", allowed_methods(request.visit));
    }
    return send_error_page(request.r, problem);
}

ngx_int_t carry_out(NginxVisit& request, WaitForBlocks /*wait*/) {
    return await_blocks(request.r, [](ngx_http_request_t* r, const Refusal& failure) {
        take_blocks(find_visit(r)->visit, failure);
        return go_on(*find_visit(r));
    });
}

std::chrono::milliseconds lookup_timeout() {
    const Settings& settings = this_worker->node.settings;
    return (settings.redis ? settings.redis->timeout : std::chrono::milliseconds()) + settings.store.timeout +
           lookup_slack;
}

class LookupWait final : public Suspension, public Waiter {
public:
    explicit LookupWait(NginxVisit& request) : Suspension(request.r), request_(request) {}

    ngx_int_t start() {
        const std::chrono::milliseconds timeout = time_left();
        if (timeout <= std::chrono::milliseconds::zero()) {
            take_link(request_.visit, {Presence::unknown});
            return go_on(request_);
        }
        Node& node = this_worker->node;
        if (!node.redirects.resolver.look_up({request_.visit.key, request_.visit.hash}, *this)) {
            node.zone.counters().add(Counter::overloads);
            request_.visit.failure = Problem{Error::unavailable, "too many lookups are waiting"};
            return go_on(request_);
        }
        return suspend(timeout);
    }

private:
    // A site's own page must not wait long for the store, however many candidates its path has.
    std::chrono::milliseconds time_left() {
        CopyTier* copy = request_.mode == VisitMode::attempt ? visit_context().copy : nullptr;
        const auto patience = copy != nullptr ? copy->patience(request_.visit.key, ignores_case) : std::nullopt;
        if (!patience) {
            return lookup_timeout();
        }
        const Instant deadline = request_.patience_ends.value_or(loop_instant() + *patience);
        request_.patience_ends = deadline;
        return deadline - loop_instant();
    }

    void on_answer(const Answer& answer) noexcept override {
        resume([&] {
            count_lookup(this_worker->node.zone.counters(), answer.source, std::chrono::steady_clock::now() - started_);
            take_link(request_.visit, answer);
            return go_on(request_);
        });
    }

    void on_timeout() noexcept override { on_answer({Presence::unknown}); }
    void unlink() noexcept override { leave(); }

    NginxVisit& request_;
    std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

ngx_int_t carry_out(NginxVisit& request, WaitForLink link) {
    auto& wait = pool_new<LookupWait>(request.r->pool, request);
    wait.bypasses_memory = link.bypasses_memory;
    wait.ignores_case = link.ignores_case;
    return wait.start();
}

ngx_int_t carry_out(NginxVisit& request, const WaitForCandidates& wait) {
    return await_candidates(request, wait, lookup_timeout(), go_on);
}

ngx_int_t go_on_with_body(ngx_http_request_t* r) {
    take_body(find_visit(r)->visit);
    return go_on(*find_visit(r));
}

ngx_int_t carry_out(NginxVisit& request, WaitForBody /*wait*/) { return await_body<go_on_with_body>(request.r); }

ngx_int_t carry_out(NginxVisit& request, const Admission& admission) {
    Node& node = this_worker->node;
    const auto go_on_with = [kind = admission.kind](ngx_http_request_t* r, const Result<Admitted>& admitted) {
        take_admission(find_visit(r)->visit, visit_context(), kind, admitted);
        return go_on(*find_visit(r));
    };
    const auto work = [&origin = node.redirects.origin, admission, go_on_with,
                       hash = std::string(request.visit.configured.password_hash)]() -> Continuation {
        const bool is_checked_here = admission.is_configured && admission.kind == Admission::Kind::password;
        return
            [admitted = is_checked_here ? check_configured_password(admission.secret, hash) : origin.admit(admission),
             go_on_with](ngx_http_request_t* r) { return go_on_with(r, admitted); };
    };
    Lane& lane =
        admission.kind == Admission::Kind::password ? node.redirects.password_lane : node.redirects.admission_lane;
    const bool is_viewer = admission.kind == Admission::Kind::viewer;
    return run_job(request.r, lane,
                   {work, go_on_with, is_viewer ? node.settings.store.timeout + viewer_slack : admission_timeout});
}

}  // namespace

VisitContext visit_context() { return this_worker->node.redirects.visit_context(loop_instant(), loop_time()); }

[[gnu::noinline]] ngx_int_t go_on(NginxVisit& request) {
    const auto carry_out_step = [&](const auto& step) { return carry_out(request, step); };
    if (!request.image) {
        return std::visit(carry_out_step, decide_visit(request.visit, visit_context()));
    }
    const auto decided = decide_image(request.visit, *request.image, visit_context());
    const auto* image = std::get_if<ImageAnswer>(&decided);
    return image != nullptr ? send_image(request, *image) : std::visit(carry_out_step, std::get<Decision>(decided));
}

[[gnu::hot, gnu::flatten]] ngx_int_t serve_redirect(ngx_http_request_t* r) {
    const LocationConf& conf = location_conf(r);
    const std::string_view code =
        conf.handler.code != nullptr ? code_from(r, conf.handler.code) : path_after_prefix(r, conf);
    NginxVisit& request = NginxVisit::begin(r, VisitMode::answer, code);
    const std::optional<Redirect> redirect = redirect_ordinary_hit(request.visit, visit_context());
    return redirect ? carry_out(request, *redirect) : go_on(request);
}

}  // namespace shortlink
