#include "service/visit/counting.hpp"

#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "service/resolve/request_counters.hpp"

namespace shortlink {
namespace {

static_assert(outcome_names.size() <= most_outcomes);

constexpr std::size_t longest_channel = 255;

Click click_of(const Visit& visit, PreciseTime now, bool is_on_edge) {
    VisitRequest& request = visit.request;
    const Record& record = visit.record;
    Click click{now, visit.key, record.owner, record.key_id};
    click.stamp = record.stamp;
    click.tags = record.tags;
    click.campaign = record.campaign;
    click.channel = channel_of(visit);
    if (!record.rules.empty()) {
        click.destination = visit.destination;
        click.hides_destination = is_on_edge && (record.has_password || !record.viewers.empty());
    }
    click.country = request.setting(Setting::country);
    click.address = request.address;
    click.user_agent = request.header("user-agent");
    click.referrer = request.header("referer");
    click.language = request.header("accept-language");
    click.preview = visit.outcome == Outcome::preview;
    click.logged = request.policy->clicks == ClickMode::log;
    click.accept = click.logged ? request.header("accept") : std::string_view();
    click.address_mode = request.policy->click_address;
    return click;
}

}  // namespace

Outcome outcome_of(const Problem& problem) {
    switch (describe(problem.error).status) {
        case 401: return Outcome::unauthorized;
        case 403: return Outcome::blocked;
        case 404: return Outcome::not_found;
        case 410: return Outcome::gone;
        case 429: return Outcome::limited;
        case 500:
        case 503: return Outcome::unavailable;
        default: return Outcome::invalid;
    }
}

Outcome outcome_of(const Interstitial& page) {
    switch (page.kind) {
        case Interstitial::Kind::preview: return Outcome::preview;
        case Interstitial::Kind::confirm: return Outcome::confirm;
        case Interstitial::Kind::too_many_passwords: return Outcome::limited;
        default: return Outcome::unauthorized;
    }
}

[[gnu::hot]] void count_visit(const Visit& visit, Counters& counters, ClickPipeline& clicks, PreciseTime now) {
    counters.add(request_counter(static_cast<std::size_t>(visit.outcome), visit.source));
    const bool redirected = visit.outcome == Outcome::ok || visit.outcome == Outcome::stale;
    const bool is_counted = visit.request.policy->clicks != ClickMode::off || visit.record.key_id != 0;
    const bool is_click =
        is_counted && (redirected || visit.outcome == Outcome::preview) && !visit.request.only_looks();
    // A password form or a spent quota shows too that somebody wants the link.
    const bool shows_use = visit.has_link && visit.outcome != Outcome::gone && visit.outcome != Outcome::not_found;
    if (shows_use && visit.request.policy->clicks == ClickMode::off) {
        clicks.record_uncounted_visit({visit.key, visit.hash}, whole_seconds(now));
    } else if (shows_use && !is_click) {
        clicks.record_visit({visit.key, visit.hash}, whole_seconds(now));
    }
    if (redirected && visit.charged_owner.id != 0) {
        clicks.record_use(visit.charged_owner.id, whole_seconds(now));
    }
    if (!is_click) {
        return;
    }
    if (visit.request.policy->clicks != ClickMode::off) {
        clicks.record(click_of(visit, now, clicks.is_on_edge()));
    } else if (redirected) {
        clicks.record_use(visit.record.key_id, whole_seconds(now));
    }
}

std::string_view channel_of(const Visit& visit) {
    if (visit.request.query.empty()) {
        return visit.record.channel;
    }
    const std::string_view source = truncate_utf8(trim(visit.request.parameter("utm_source")), longest_channel);
    return source.empty() || has_control(source) || !is_utf8(source) ? visit.record.channel : source;
}

}  // namespace shortlink
