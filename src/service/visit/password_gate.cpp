// Links with a password.

#include "core/base/password.hpp"
#include "core/net/form.hpp"
#include "core/net/ip_range.hpp"
#include "core/text/text.hpp"
#include "service/visit/gates.hpp"

namespace shortlink {
namespace {

constexpr Rate guesses_per_visitor{10, std::chrono::minutes(1)};
constexpr Rate guesses_per_link{100, std::chrono::minutes(1)};
constexpr std::int64_t largest_password_form = 8192;

// An attempt counts from its start, or many sent at once would all be tried. A right one is taken back.
class PasswordAttempts {
public:
    PasswordAttempts(const Visit& visit, const VisitContext& node)
        : counters_(node.zone.rate_memory()),
          link_(node.zone.hash(concat("link-password ", visit.key))),
          visitor_(node.zone.hash(concat("link-password ", visit.key, " ", subscriber_of(visit.request.client)))),
          now_(node.instant) {}

    // Zero, or how long the visitor has to wait.
    std::chrono::seconds count() {
        std::chrono::seconds wait = counters_.count(visitor_, guesses_per_visitor, now_);
        if (wait.count() == 0) {
            wait = counters_.count(link_, guesses_per_link, now_);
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
    Instant now_;
};

}  // namespace

Decision ask_for_password(const Visit& visit, const VisitContext& node) {
    VisitRequest& request = visit.request;
    if (request.method != Method::post) {
        return Interstitial{Interstitial::Kind::password_form};
    }
    if (visit.password == PasswordState::wrong) {
        return Interstitial{Interstitial::Kind::wrong_password};
    }
    // Checked before the body is read, and again afterwards, when the size of a chunked one is known.
    if (request.body_size() > largest_password_form) {
        return Problem{Error::too_large, "the body is too large to be a password form"};
    }
    if (visit.password == PasswordState::untried) {
        return WaitForBody();
    }
    const Result<Form> form = parse_form(request.header("content-type"), request.body());
    std::string password(form.ok() ? find_field(*form, "password").value_or("") : "");
    if (password.empty()) {
        return Interstitial{Interstitial::Kind::password_form};
    }
    if (const std::chrono::seconds wait = PasswordAttempts(visit, node).count(); wait.count() != 0) {
        return Interstitial{Interstitial::Kind::too_many_passwords, wait};
    }
    return admission_for(visit, node, Admission::Kind::password, std::move(password));
}

Admitted check_configured_password(std::string_view password, std::string_view hash) {
    return {verify_password(password, hash) ? Refusal() : Problem{Error::wrong_key, "the password is wrong"}};
}

void recheck_password(Visit& visit) {
    if (visit.password == PasswordState::right) {
        visit.password = PasswordState::posted;
    }
}

void take_password(Visit& visit, const VisitContext& node, const Result<Admitted>& admitted) {
    if (admitted.ok() && admitted->refusal) {
        visit.password = PasswordState::wrong;
        // The centre has a limit of its own for edges.
        visit.failure = admitted->refusal->error == Error::too_many_requests ? admitted->refusal : Refusal();
        return;
    }
    PasswordAttempts(visit, node).take_back();
    if (admitted.ok()) {
        visit.password = PasswordState::right;
    } else {
        visit.failure = Problem{Error::unavailable, "the password cannot be checked right now"};
    }
}

}  // namespace shortlink
