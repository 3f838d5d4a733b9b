#include "core/link/sealing.hpp"
#include "core/text/text.hpp"
#include "service/visit/decision.hpp"
#include "test_request.hpp"
#include "test_worker.hpp"
#include "unit.hpp"

namespace shortlink {
namespace {

constexpr Time visit_time = from_unix(1'900'000'000);

std::string in_words(const Visit& visit, const Redirect& redirect) {
    const auto seconds = redirect.browser_cache.count();
    return concat(redirect.status, " ", visit.target, seconds > 0 ? concat(" for ", seconds) : "");
}
std::string in_words(const Visit& /*visit*/, const Interstitial& page) {
    return std::array{"form", "wrong password", "too many passwords", "preview"}.at(
        static_cast<std::size_t>(page.kind));
}
std::string in_words(const Visit& /*visit*/, const Problem& problem) { return concat(describe(problem.error).status); }
std::string in_words(const Visit& /*visit*/, NoLink /*none*/) { return "no link"; }
std::string in_words(const Visit& /*visit*/, WaitForBlocks /*wait*/) { return "wait for blocks"; }
std::string in_words(const Visit& /*visit*/, WaitForLink /*wait*/) { return "wait for link"; }
std::string in_words(const Visit& /*visit*/, WaitForBody /*wait*/) { return "wait for body"; }
std::string in_words(const Visit& /*visit*/, const Admission& admission) {
    const std::array kinds{"check key ", "check password ", "spend click"};
    return concat(kinds.at(static_cast<std::size_t>(admission.kind)), admission.secret, admission.viewer_key);
}

// A node that follows the log, with one link in its memory, and one visitor.
class Scene {
public:
    Scene() {
        zone.freshness().start_at(1);
        zone.freshness().extend_replay(1);
        zone.freshness().note_poll(Contact::following, instant_);
        link.url = "https://example.com/";
        link.owner = "ann";
    }

    // Begins a new visit, with `link` in memory as it is now.
    std::string arrive() {
        const std::string record = encode_record(link, quota);
        memory_.fill(zone.hashed("default/abc"), {is_link_sealed ? sealed_record(record) : record, ++as_of_});
        visit.emplace(request);
        // The short way is tried in every test, and must agree. It spends nothing, so it does not show in the long one.
        Visit other(request);
        const std::optional<Redirect> redirect = redirect_ordinary_hit(other, context());
        const Decision decision = decide_visit(*visit, context());
        took_short_way = redirect.has_value();
        if (redirect) {
            const auto* same = std::get_if<Redirect>(&decision);
            EXPECT(same != nullptr && *same == *redirect);
            EXPECT(visit->target == other.target && visit->key == other.key && visit->source == other.source);
        }
        return std::visit([&](const auto& step) { return in_words(*visit, step); }, decision);
    }

    std::string decide() {
        return std::visit([&](const auto& step) { return in_words(*visit, step); }, decide_visit(*visit, context()));
    }

    std::string after(Admission::Kind kind, const Result<Admitted>& admitted) {
        take_admission(*visit, context(), kind, admitted);
        return decide();
    }

    std::string post(const std::string& form) {
        request.method = Method::post;
        request.posted = form;
        EXPECT_EQUAL(arrive(), "wait for body");
        take_body(*visit);
        return decide();
    }

    unit::TestWorker worker;
    Zone zone{worker.memory(), worker.settings, 0};
    BlockList blocks;
    BlocksState blocks_state = BlocksState::level;
    RedirectQuotas quotas{zone};
    RedirectQuota quota;
    Time now = visit_time;
    Link link;
    bool is_link_sealed = false;
    bool took_short_way = false;
    unit::TestRequest request;
    std::optional<Visit> visit;

private:
    VisitContext context() { return {zone, memory_, blocks, blocks_state, quotas, instant_, now}; }

    MemoryTier memory_{zone};
    Instant instant_ = current_instant();
    Position as_of_ = 1;
};

Problem origin_is_silent() { return {Error::unavailable, "no answer"}; }
Admitted wrong_secret() { return {.refusal = Problem{Error::wrong_key, "wrong"}}; }

}  // namespace

TEST(a_link_in_memory_redirects_without_a_wait) {
    Scene scene;
    EXPECT_EQUAL(scene.arrive(), "302 https://example.com/");
    EXPECT(scene.visit->source == Source::memory);
    scene.request.path = "abc).";
    EXPECT_EQUAL(scene.arrive(), "302 https://example.com/");
    scene.request.path = "a<b";
    EXPECT_EQUAL(scene.arrive(), "400");
}

TEST(a_link_of_a_campaign_takes_the_short_way_until_it_expires) {
    Scene scene;
    scene.link.campaign = "spring";
    scene.link.tags = {"sms"};
    scene.link.redirect_status = 301;
    scene.link.expires_at = visit_time + std::chrono::seconds(5);
    EXPECT_EQUAL(scene.arrive(), "301 https://example.com/ for 4");
    EXPECT(scene.took_short_way);
    scene.now += std::chrono::seconds(5);
    EXPECT_EQUAL(scene.arrive(), "410");
}

TEST(a_link_that_memory_lacks_is_waited_for_and_only_a_no_gives_404) {
    Scene scene;
    scene.request.settings[Setting::cache_bypass] = "1";
    const std::string record = encode_record(scene.link);
    for (const auto& [presence, wanted] : {std::pair(Presence::found, "302 https://example.com/"),
                                           std::pair(Presence::absent, "404"), std::pair(Presence::unknown, "503")}) {
        EXPECT_EQUAL(scene.arrive(), "wait for link");
        take_link(*scene.visit, {presence, Source::store, record});
        EXPECT_EQUAL(scene.decide(), wanted);
    }
}

TEST(a_visit_waits_once_for_blocks_that_are_on_their_way) {
    Scene scene;
    scene.blocks_state = BlocksState::behind;
    EXPECT_EQUAL(scene.arrive(), "wait for blocks");
    take_blocks(*scene.visit, {});
    EXPECT_EQUAL(scene.decide(), "302 https://example.com/");
    scene.arrive();
    take_blocks(*scene.visit, origin_is_silent());
    EXPECT_EQUAL(scene.decide(), "503");
    scene.blocks_state = BlocksState::cut_off;
    EXPECT_EQUAL(scene.arrive(), "302 https://example.com/");
    scene.blocks_state = BlocksState::unknown;
    EXPECT_EQUAL(scene.arrive(), "503");
}

TEST(a_visit_counts_once_towards_a_rate_limit_however_often_it_waits) {
    Scene scene;
    const std::array limits{RateLimit{{2, std::chrono::hours(1)}, "test"}};
    scene.request.limits = limits;
    scene.request.settings[Setting::cache_bypass] = "1";
    scene.link.max_clicks = 5;
    for (int i = 0; i < 2; ++i) {
        EXPECT_EQUAL(scene.arrive(), "wait for link");
        take_link(*scene.visit, {Presence::found, Source::store, encode_record(scene.link)});
        EXPECT_EQUAL(scene.decide(), "spend click");
        EXPECT_EQUAL(scene.after(Admission::Kind::click, Admitted()), "302 https://example.com/");
    }
    EXPECT_EQUAL(scene.arrive(), "429");
}

TEST(a_link_redirects_only_within_its_lifetime) {
    Scene scene;
    scene.link.starts_at = visit_time + std::chrono::seconds(1);
    EXPECT_EQUAL(scene.arrive(), "404");
    scene.link.starts_at.reset();
    scene.link.expires_at = visit_time;
    EXPECT_EQUAL(scene.arrive(), "410");
    scene.link.expired_url = "https://example.com/over";
    scene.link.password_hash = "hash";
    scene.link.redirect_status = 301;
    EXPECT_EQUAL(scene.arrive(), "302 https://example.com/over");
    scene.link.state = LinkState::disabled;
    EXPECT_EQUAL(scene.arrive(), "410");
}

TEST(browsers_keep_a_permanent_redirect_no_longer_than_the_link_lives) {
    Scene scene;
    scene.request.location.status = 301;
    EXPECT_EQUAL(scene.arrive(), "301 https://example.com/ for 3600");
    scene.link.expires_at = visit_time + std::chrono::seconds(60);
    EXPECT_EQUAL(scene.arrive(), "301 https://example.com/ for 59");
}

TEST(rules_choose_the_destination_and_the_query_goes_along) {
    Scene scene;
    scene.link.forward_query = true;
    scene.link.rules = {{Device::any, "", "DE", {{1, "https://example.de/?a=1#top"}}}};
    scene.request.query = "b=2";
    EXPECT_EQUAL(scene.arrive(), "302 https://example.com/?b=2");
    scene.request.settings[Setting::country] = "DE";
    EXPECT_EQUAL(scene.arrive(), "302 https://example.de/?a=1&b=2#top");
}

TEST(blocks_and_quotas_refuse_before_a_click_is_spent) {
    for (const Block& block :
         {*address_block("192.0.2.0/24"), *domain_block("example.com"), Block{Block::Kind::user, "ann"}}) {
        Scene scene;
        scene.link.max_clicks = 1;
        scene.blocks.apply(block);
        EXPECT_EQUAL(scene.arrive(), "403");
    }
    Scene scene;
    scene.link.max_clicks = 1;
    scene.link.key_id = 7;
    scene.quotas.learn({{7, {visit_time, 5, 5}}}, visit_time);
    EXPECT_EQUAL(scene.arrive(), "spend click");
    scene.quotas.learn({{7, {visit_time + std::chrono::seconds(1), 5, 5}}}, visit_time);
    EXPECT_EQUAL(scene.arrive(), "429");
}

TEST(a_quota_lets_through_what_the_store_had_left_in_this_period_and_counts_only_redirects) {
    for (const std::int64_t allowed : {10L, 1'000'000'000L}) {
        Scene scene;
        scene.link.key_id = 7;
        scene.quota = {allowed, static_cast<std::uint8_t>(QuotaPeriod::day)};
        scene.quotas.learn({{7, {end_of(QuotaPeriod::day, visit_time), allowed - 2, allowed}}}, visit_time);
        scene.request.method = Method::head;
        EXPECT_EQUAL(scene.arrive(), "302 https://example.com/");
        scene.request.method = Method::get;
        scene.link.max_clicks = 1;
        EXPECT_EQUAL(scene.arrive(), "spend click");
        EXPECT_EQUAL(scene.after(Admission::Kind::click, origin_is_silent()), "503");
        scene.link.max_clicks = 0;
        for (const char* wanted : {"302 https://example.com/", "302 https://example.com/", "429"}) {
            EXPECT_EQUAL(scene.arrive(), wanted);
        }
        scene.now += std::chrono::days(1);
        EXPECT_EQUAL(scene.arrive(), "302 https://example.com/");
    }
}

TEST(only_a_link_with_a_form_takes_a_post) {
    Scene scene;
    scene.request.method = Method::post;
    EXPECT_EQUAL(scene.arrive(), "405");
    EXPECT_EQUAL(allowed_methods(*scene.visit), "GET, HEAD");
    scene.link.max_clicks = 1;
    scene.request.method = Method::other;
    EXPECT_EQUAL(scene.arrive(), "405");
    EXPECT_EQUAL(allowed_methods(*scene.visit), "GET, HEAD, POST");
}

TEST(a_private_link_opens_only_for_a_viewer_and_only_while_the_origin_answers) {
    Scene scene;
    scene.link.viewers = {"bob"};
    EXPECT_EQUAL(scene.arrive(), "401");
    scene.request.headers["x-api-key"] = "k";
    const std::array<std::pair<Result<Admitted>, std::string>, 4> cases{
        {{Admitted{.user = "bob"}, "302 https://example.com/"},
         {Admitted{.user = "eve"}, "401"},
         {wrong_secret(), "401"},
         {origin_is_silent(), "503"}}};
    for (const auto& [admitted, wanted] : cases) {
        EXPECT_EQUAL(scene.arrive(), "check key k");
        EXPECT_EQUAL(scene.after(Admission::Kind::viewer, admitted), wanted);
    }
    scene.request.settings[Setting::viewer] = "bob";
    EXPECT_EQUAL(scene.arrive(), "302 https://example.com/");
    scene.blocks_state = BlocksState::cut_off;
    EXPECT_EQUAL(scene.arrive(), "503");
}

TEST(a_right_password_leads_to_the_link_as_the_origin_has_it_now) {
    Scene scene;
    scene.link.password_hash = "hash";
    scene.link.redirect_status = 307;
    EXPECT_EQUAL(scene.arrive(), "form");
    EXPECT_EQUAL(scene.post("password="), "form");
    EXPECT_EQUAL(scene.post("password=a+b"), "check password a b");
    Link edited = scene.link;
    edited.url = "https://example.com/new";
    edited.password_hash.clear();
    EXPECT_EQUAL(scene.after(Admission::Kind::password, Admitted{.record = encode_record(edited)}),
                 "302 https://example.com/new");
    scene.request.posted.resize(8193);
    EXPECT_EQUAL(scene.arrive(), "413");
}

TEST(a_sealed_link_gets_its_destination_from_the_origin_one_gate_at_a_time) {
    Scene scene;
    scene.link.viewers = {"bob"};
    scene.link.password_hash = "hash";
    scene.link.max_clicks = 5;
    scene.is_link_sealed = true;
    const std::string whole = encode_record(scene.link);
    EXPECT_EQUAL(scene.arrive(), "401");

    scene.request.settings[Setting::viewer] = "bob";
    scene.request.method = Method::post;
    scene.request.posted = "password=x";
    EXPECT_EQUAL(scene.arrive(), "check key ");
    EXPECT_EQUAL(scene.after(Admission::Kind::viewer, Admitted{.record = sealed_record(whole)}), "401");
    scene.arrive();
    EXPECT_EQUAL(scene.after(Admission::Kind::viewer, Admitted{.user = "bob", .record = sealed_for_viewer(whole)}),
                 "wait for body");
    take_body(*scene.visit);
    EXPECT_EQUAL(scene.decide(), "check password x");
    EXPECT_EQUAL(scene.after(Admission::Kind::password, Admitted{.record = whole}), "spend click");

    scene.link.max_clicks = 0;
    const std::string unlimited = encode_record(scene.link);
    EXPECT_EQUAL(scene.after(Admission::Kind::click, Admitted{.record = sealed_for_viewer(unlimited)}),
                 "check password x");
    EXPECT_EQUAL(scene.after(Admission::Kind::password, Admitted{.record = unlimited}), "302 https://example.com/");
}

TEST(only_wrong_passwords_use_up_a_visitors_tries) {
    Scene scene;
    scene.link.password_hash = "hash";
    for (int i = 0; i < 10; ++i) {
        scene.post("password=x");
        EXPECT_EQUAL(scene.after(Admission::Kind::password, origin_is_silent()), "503");
        scene.post("password=x");
        EXPECT_EQUAL(scene.after(Admission::Kind::password, wrong_secret()), "wrong password");
    }
    EXPECT_EQUAL(scene.post("password=x"), "too many passwords");
}

TEST(a_click_is_spent_last_and_then_nothing_takes_the_redirect_away) {
    Scene scene;
    scene.link.password_hash = "hash";
    scene.link.max_clicks = 1;
    EXPECT_EQUAL(scene.post("password=x"), "check password x");
    EXPECT_EQUAL(scene.after(Admission::Kind::password, Admitted{.record = encode_record(scene.link)}), "spend click");
    scene.blocks.apply({Block::Kind::user, "ann"});
    EXPECT_EQUAL(scene.after(Admission::Kind::click, Admitted()), "302 https://example.com/");
}

TEST(a_click_that_was_not_spent_gives_no_redirect) {
    Scene scene;
    scene.link.max_clicks = 1;
    Link used_up = scene.link;
    used_up.spent_clicks = 1;
    scene.arrive();
    EXPECT_EQUAL(scene.after(Admission::Kind::click, Admitted{.record = encode_record(used_up)}), "410");
    scene.arrive();
    EXPECT_EQUAL(scene.after(Admission::Kind::click, origin_is_silent()), "503");
}

TEST(whoever_only_looks_at_a_limited_link_spends_no_click) {
    Scene scene;
    scene.link.max_clicks = 1;
    scene.request.method = Method::head;
    EXPECT_EQUAL(scene.arrive(), "preview");
    scene.request.method = Method::get;
    scene.request.headers = {{"sec-purpose", "prefetch;prerender"}};
    EXPECT_EQUAL(scene.arrive(), "preview");
    scene.request.headers = {{"user-agent", "Slackbot-LinkExpanding 1.0"}};
    EXPECT_EQUAL(scene.arrive(), "preview");
    scene.request.method = Method::post;
    EXPECT_EQUAL(scene.arrive(), "spend click");
}

}  // namespace shortlink
