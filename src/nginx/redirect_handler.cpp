// shortlink: from the request's code to its link.
#include "core/code.hpp"
#include "core/text.hpp"
#include "nginx/follow_link.hpp"
#include "nginx/guard.hpp"
#include "nginx/handlers.hpp"
#include "nginx/observe.hpp"
#include "nginx/request.hpp"
#include "nginx/suspension.hpp"
#include "nginx/worker.hpp"

namespace shortlink {
namespace {

// Beyond the timeouts of Redis and the store, for a lookup that had to queue.
constexpr std::chrono::milliseconds lookup_slack{500};

ngx_int_t take_answer(Visit& visit, const Answer& answer) {
    if (answer.kind == Answer::Kind::absent) {
        return refuse_visit(visit, {Error::not_found, "there is no link with this code"});
    }
    if (answer.kind == Answer::Kind::unavailable) {
        return refuse_visit(visit, {Error::unavailable, "the link is not cached, and the store does not answer"});
    }
    visit.stale = answer.stale;
    if (!decode_record(pool_text(visit.r->pool, answer.record), visit.record)) {
        throw std::runtime_error("a cached record is damaged");
    }
    return follow_link(visit);
}

class LookupWait final : public Suspension, public Waiter {
public:
    explicit LookupWait(Visit& visit) : Suspension(visit.r), visit_(visit) {}

    ngx_int_t start() {
        Node& node = this_worker->node;
        if (!this_worker->resolver.look_up({visit_.key, visit_.hash}, *this)) {
            node.zone.counters().add(Counter::overloads);
            return refuse_visit(visit_, {Error::unavailable, "too many lookups are waiting"});
        }
        const auto redis_timeout = node.settings.redis ? node.settings.redis->timeout : std::chrono::milliseconds();
        return suspend(redis_timeout + node.settings.store.timeout + lookup_slack);
    }

private:
    void on_answer(const Answer& answer) noexcept override {
        resume([&] {
            visit_.source = answer.source;
            observe_lookup(visit_, std::chrono::steady_clock::now() - started_);
            return take_answer(visit_, answer);
        });
    }

    void on_timeout() noexcept override { on_answer({Answer::Kind::unavailable}); }
    void unlink() noexcept override { leave(); }

    Visit& visit_;
    std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

// Sets visit.key.
Refusal read_key(Visit& visit) {
    ngx_http_request_t* r = visit.r;
    const LocationConf& conf = visit.conf;
    const std::string_view space = namespace_of(r, conf);
    std::string_view code = conf.handler.code != nullptr ? evaluate(r, conf.handler.code) : path_after_prefix(r, conf);
    // Variables such as $arg_c are still escaped. No code holds a percent sign, so this is never wrong.
    if (conf.handler.code != nullptr && contains(code, "%")) {
        code = pool_text(r->pool, percent_decode(code));
    }
    code = strip_pasted_tail(code);
    if (space.empty() || code.empty()) {
        return Problem{Error::not_found, "there is no link at this address"};
    }
    if (!is_plain_code(code, *conf.policy)) {
        const Result<std::string> canonical = canonical_code(code, *conf.policy);
        if (!canonical) {
            return canonical.problem();
        }
        code = pool_text(r->pool, std::string_view(*canonical));
    }
    visit.key = pool_text(r->pool, space, "/", code);
    return {};
}

}  // namespace

ngx_int_t serve_redirect(ngx_http_request_t* r) {
    auto& visit = pool_new<Visit>(r->pool, r, location_conf(r));
    ngx_http_set_ctx(r, &visit, ngx_http_shortlink_module);
    if (const Refusal refusal = admit_client(r, visit.conf)) {
        return refuse_visit(visit, *refusal);
    }
    if (const Refusal refusal = read_key(visit)) {
        return refuse_visit(visit, *refusal);
    }
    visit.hash = this_worker->node.zone.hash(visit.key);

    const std::string_view bypass = evaluate(r, visit.conf.cache_bypass);
    const bool bypasses_memory = !bypass.empty() && bypass != "0";
    if (!bypasses_memory) {
        if (const std::optional<Answer> answer =
                this_worker->resolver.from_memory({visit.key, visit.hash}, loop_instant())) {
            visit.source = Source::memory;
            return take_answer(visit, *answer);
        }
    }
    auto& wait = pool_new<LookupWait>(r->pool, visit);
    wait.bypasses_memory = bypasses_memory;
    return wait.start();
}

}  // namespace shortlink
