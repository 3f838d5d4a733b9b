#include "service/visit/decision.hpp"

#include <algorithm>
#include <utility>

#include "core/link/availability.hpp"
#include "core/visitor/user_agent.hpp"
#include "service/visit/destination.hpp"
#include "service/visit/gates.hpp"
#include "service/visit/link_search.hpp"
#include "service/visit/quota_gate.hpp"

namespace shortlink {
namespace {

bool has_met_limits(const Visit& visit) {
    return visit.earlier != nullptr && visit.earlier->client_is_admitted &&
           std::ranges::equal(visit.request.limits, visit.earlier->request.limits, {}, &RateLimit::name,
                              &RateLimit::name);
}

Refusal check_client(const Visit& visit, const VisitContext& node) {
    VisitRequest& request = visit.request;
    Refusal refusal = check_address(node.blocks, request.address);
    if (refusal || request.limits.empty() || has_met_limits(visit)) {
        return refusal;
    }
    const auto key_of = [&](std::size_t index) { return request.limit_key(index); };
    return apply_limits(node.zone, request.limits, key_of, request.address, node.instant);
}

// Empty once the client has been admitted.
std::optional<Decision> admit_client(Visit& visit, const VisitContext& node) {
    if (visit.client_is_admitted) {
        return std::nullopt;
    }
    if (node.blocks_state == BlocksState::behind && !visit.waited_for_blocks) {
        return WaitForBlocks();
    }
    // A link from the configuration has to work without the store.
    if (node.blocks_state == BlocksState::unknown && !visit.is_configured() &&
        (visit.has_link || !take_configured_candidate(visit, node))) {
        return Problem{Error::unavailable, "the store does not answer, and this node has yet to learn what is blocked"};
    }
    if (Refusal refusal = check_client(visit, node)) {
        return *refusal;
    }
    visit.client_is_admitted = true;
    return std::nullopt;
}

Problem why_not_live(Availability availability) {
    const auto refuse = [&](Error error, const char* detail) {
        return Problem{error, detail}.because(name_of(availability));
    };
    switch (availability) {
        case Availability::scheduled: return refuse(Error::not_found, "the link has not started yet");
        case Availability::disabled: return refuse(Error::gone, "the link has been disabled");
        case Availability::expired: return refuse(Error::gone, "the link has expired");
        case Availability::used_up: return refuse(Error::gone, "the link has had all the clicks that it allows");
        case Availability::blocked: return refuse(Error::forbidden, "this link has been blocked");
        default: return link_was_removed();
    }
}

// The password form posts to the short URL, and so does the button of the other pages. That POST stays good
// if the origin then finds that the link has lost its password or its limit.
bool takes_post(const Visit& visit) {
    const Record& link = visit.record;
    return link.has_password || link.click_limited || link.confirm || !link.card.empty() || visit.link_was_reread;
}

bool keeps_method(int status) { return status == 307 || status == 308; }

bool takes_method(const Visit& visit) {
    const Method method = visit.request.method;
    return method == Method::get || method == Method::head || (method == Method::post && takes_post(visit)) ||
           keeps_method(status_of(visit));
}

// For shortlink_try. Empty once the visit has a link that it is for.
std::optional<Decision> attempt_link(Visit& visit, const VisitContext& node, Time now) {
    if (std::optional<Decision> held = find_link(visit, node)) {
        return std::holds_alternative<Problem>(*held) ? NoLink() : std::move(*held);
    }
    const Availability availability = availability_of(visit.record, now);
    if (availability == Availability::deleted || availability == Availability::scheduled || !takes_method(visit)) {
        return NoLink();
    }
    return std::nullopt;
}

// A site's own pages must not meet blocks and rate limits, so shortlink_try looks for the link first.
std::optional<Decision> admit_client_and_find_link(Visit& visit, const VisitContext& node, Time now) {
    if (visit.request.mode == VisitMode::attempt && !visit.has_link) {
        if (std::optional<Decision> held = attempt_link(visit, node, now)) {
            return held;
        }
    }
    if (std::optional<Decision> held = admit_client(visit, node)) {
        return held;
    }
    return visit.has_link ? std::nullopt : find_link(visit, node);
}

bool is_gated(const Record& link) { return link.has_password || !link.viewers.empty() || link.click_limited; }

bool is_crawlers_fetch(VisitRequest& request) {
    return (request.method == Method::get || request.method == Method::head) &&
           is_preview(request.header("user-agent"));
}

// The card holds only what the owner wrote for it, so it needs no gate before it.
bool gets_card(const Visit& visit) { return !visit.record.card.empty() && is_crawlers_fetch(visit.request); }

// A password form has a button of its own.
bool has_to_confirm(const Visit& visit) {
    return visit.record.confirm && !visit.record.has_password && visit.request.method != Method::post;
}

// The button of a page sends an empty form.
bool is_posted_by_own_page(const Visit& visit) {
    VisitRequest& request = visit.request;
    return request.method == Method::post && takes_post(visit) &&
           (visit.password != PasswordState::untried || !keeps_method(status_of(visit)) ||
            (request.body_size() <= 0 && request.header("transfer-encoding").empty()));
}

Refusal check_blocks_and_quota(Visit& visit, const VisitContext& node, Time now) {
    const bool is_blocked = node.blocks.blocks_user(visit.record.owner) || node.blocks.blocks_url(visit.destination);
    const std::chrono::seconds wait = wait_for_quota(visit, node, now);
    visit.availability = availability_of(visit.record, now, {is_blocked, wait.count() > 0});
    return is_blocked ? why_not_live(Availability::blocked) : quota_refusal(wait);
}

Redirect redirect_to_destination(Visit& visit, Time now) {
    visit.target = target_of(visit);
    const Redirect redirect = redirect_of(visit, now);
    // After a 307 or 308 the browser would post the password to the destination.
    return is_posted_by_own_page(visit) ? Redirect{302, {}, redirect.outcome} : redirect;
}

}  // namespace

// The checks run from the top again after each wait, and those that have been passed let the visit through.
Decision decide_visit(Visit& visit, const VisitContext& node) {
    const Time now = whole_seconds(node.time);
    if (visit.failure) {
        return visit.request.mode == VisitMode::attempt && !visit.has_link ? Decision(NoLink()) : *visit.failure;
    }
    if (visit.click_is_spent) {
        return redirect_to_destination(visit, now);
    }
    if (std::optional<Decision> held = admit_client_and_find_link(visit, node, now)) {
        return std::move(*held);
    }

    const Record& link = visit.record;
    const Availability availability = availability_of(link, now);
    visit.availability = availability;
    const bool has_ended = availability == Availability::expired || availability == Availability::used_up;
    if (availability != Availability::live && (!has_ended || link.expired_url.empty())) {
        return why_not_live(availability);
    }
    if (!takes_method(visit)) {
        return Problem{Error::method_not_allowed, "this link does not take this method"};
    }

    visit.destination = has_ended ? link.expired_url : choose_destination(visit);
    if (Refusal refusal = check_blocks_and_quota(visit, node, now)) {
        return *refusal;
    }
    const bool shows_card = !has_ended && gets_card(visit);
    if (visit.request.mode == VisitMode::look_up &&
        (is_gated(link) || shows_card || (!has_ended && has_to_confirm(visit)))) {
        return has_ended ? why_not_live(availability)
                         : Problem{Error::missing_key, "this link opens only at its short URL"};
    }
    if (shows_card) {
        return Interstitial{.kind = Interstitial::Kind::preview, .card = link.card};
    }
    if (std::optional<Decision> held = link.viewers.empty() ? std::nullopt : check_viewer(visit, node)) {
        return std::move(*held);
    }
    if (has_ended) {
        visit.target = visit.destination;
        return Redirect{302, {}, Outcome::gone};
    }
    if (link.has_password && visit.password != PasswordState::right) {
        return ask_for_password(visit, node);
    }
    if (has_to_confirm(visit)) {
        const bool is_crawler = is_crawlers_fetch(visit.request);
        return Interstitial{.kind = is_crawler ? Interstitial::Kind::preview : Interstitial::Kind::confirm,
                            .card = link.card};
    }
    // A click is spent last, so that a visit that is refused costs none.
    if (link.click_limited) {
        return ask_for_click(visit, node);
    }
    if (Refusal refusal = take_from_quota(visit, node)) {
        return *refusal;
    }
    return redirect_to_destination(visit, now);
}

std::string_view allowed_methods(const Visit& visit) { return takes_post(visit) ? "GET, HEAD, POST" : "GET, HEAD"; }

void take_blocks(Visit& visit, Refusal failure) {
    visit.waited_for_blocks = true;
    visit.failure = std::move(failure);
}

void take_body(Visit& visit) { visit.password = PasswordState::posted; }

void take_admission(Visit& visit, const VisitContext& node, Admission::Kind kind, const Result<Admitted>& admitted) {
    switch (kind) {
        case Admission::Kind::viewer: take_viewer(visit, admitted); break;
        case Admission::Kind::password: take_password(visit, node, admitted); break;
        case Admission::Kind::click: take_click(visit, node, admitted); break;
    }
    if (admitted.ok() && !admitted->record.empty()) {
        // The origin sends the quota only with a lookup, since it never changes.
        const RedirectQuota quota = visit.record.quota;
        set_link(visit, admitted->record, false);
        visit.record.quota = quota;
        visit.link_was_reread = true;
    }
}

}  // namespace shortlink
