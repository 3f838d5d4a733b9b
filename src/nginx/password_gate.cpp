#include "nginx/password_gate.hpp"

#include "cache/rate_counters.hpp"
#include "core/form.hpp"
#include "core/ip_range.hpp"
#include "core/password.hpp"
#include "core/text.hpp"
#include "nginx/error_page.hpp"
#include "nginx/follow_link.hpp"
#include "nginx/request.hpp"
#include "nginx/suspension.hpp"
#include "nginx/worker.hpp"
#include "service/click_limit.hpp"

namespace shortlink {
namespace {

constexpr Rate guesses_per_visitor{10, std::chrono::minutes(1)};
constexpr Rate guesses_per_link{100, std::chrono::minutes(1)};

constexpr off_t largest_password_form = 8192;
constexpr std::chrono::seconds password_timeout{30};

// An attempt counts from its start, or many sent at once would all be tried. A right one is taken back.
class PasswordAttempts {
public:
    explicit PasswordAttempts(const Visit& visit)
        : counters_(this_worker->node.zone.rate_memory()),
          link_(this_worker->node.zone.hash(concat("link-password ", visit.key))),
          visitor_(this_worker->node.zone.hash(
              concat("link-password ", visit.key, " ", subscriber_of(view(visit.r->connection->addr_text))))) {}

    // Zero, or how long the visitor has to wait.
    std::chrono::seconds count() {
        std::chrono::seconds wait = counters_.count(visitor_, guesses_per_visitor, loop_instant());
        if (wait.count() == 0) {
            wait = counters_.count(link_, guesses_per_link, loop_instant());
            if (wait.count() != 0) {
                counters_.refund(visitor_);
            }
        }
        return wait;
    }

    void take_back() {
        counters_.refund(visitor_);
        counters_.refund(link_);
    }

private:
    RateCounters counters_;
    std::uint64_t link_;
    std::uint64_t visitor_;
};

ngx_int_t send_password_form(Visit& visit, PasswordTry last_try) {
    Response form = page_response(visit.r, NGX_HTTP_UNAUTHORIZED, password_page(last_try));
    // A 401 must name a scheme. Browsers show the page for one that they do not know.
    form.headers.push_back({"WWW-Authenticate", "Form"});
    return answer_visit(visit, Outcome::unauthorized, form);
}

ngx_int_t refuse_password_attempt(Visit& visit, std::chrono::seconds wait) {
    Response form = page_response(visit.r, NGX_HTTP_TOO_MANY_REQUESTS, password_page(PasswordTry::too_many));
    form.headers.push_back({"Retry-After", concat(wait.count())});
    return answer_visit(visit, Outcome::limited, form);
}

// On a thread of the lane. The visit goes on with the link that the password was checked against.
Continuation try_link_password(Node& node, const std::string& key, const std::string& password) {
    Link link = node.store.read(Purpose::lookup, [&](Connection& db) { return reread_link(db, key); });
    if (!link.password_hash.empty() && !verify_password(password, link.password_hash)) {
        return [](ngx_http_request_t* r) { return send_password_form(*find_visit(r), PasswordTry::wrong); };
    }
    return [link = std::move(link)](ngx_http_request_t* r) {
        Visit& visit = *find_visit(r);
        PasswordAttempts(visit).take_back();
        visit.knows_password = true;
        return follow_reread_link(visit, link);
    };
}

bool is_password_form_too_large(const ngx_http_request_t* r) {
    return r->headers_in.content_length_n > largest_password_form;
}

ngx_int_t refuse_large_password_form(Visit& visit) {
    return refuse_visit(visit, {Error::too_large, "the body is too large to be a password form"});
}

ngx_int_t check_posted_password(ngx_http_request_t* r) {
    Visit& visit = *find_visit(r);
    // The length of a chunked body is known only now.
    if (is_password_form_too_large(r)) {
        return refuse_large_password_form(visit);
    }
    const Result<Form> form = parse_form(request_header(r, "content-type"), read_body(r));
    const std::string password(form ? find_field(*form, "password").value_or("") : "");
    if (password.empty()) {
        return send_password_form(visit, PasswordTry::none);
    }
    if (const std::chrono::seconds wait = PasswordAttempts(visit).count(); wait.count() != 0) {
        return refuse_password_attempt(visit, wait);
    }
    Node& node = this_worker->node;
    const auto work = [&node, key = std::string(visit.key), password] {
        return try_link_password(node, key, password);
    };
    const auto refuse = [](ngx_http_request_t* waiting, const Problem&) {
        PasswordAttempts(*find_visit(waiting)).take_back();
        return refuse_visit(*find_visit(waiting), {Error::unavailable, "the password cannot be checked right now"});
    };
    return run_job(r, node.password_lane, {work, refuse, password_timeout});
}

}  // namespace

ngx_int_t demand_password(Visit& visit) {
    if (visit.r->method != NGX_HTTP_POST) {
        return send_password_form(visit, PasswordTry::none);
    }
    return is_password_form_too_large(visit.r) ? refuse_large_password_form(visit)
                                               : await_body<check_posted_password>(visit.r);
}

}  // namespace shortlink
