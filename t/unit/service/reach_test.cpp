#include "service/access/reach.hpp"

#include "core/text/text.hpp"
#include "unit.hpp"

using namespace shortlink;

namespace {

std::string reached_by(const Caller& caller, const std::optional<std::string>& wanted_owner = {}) {
    const Result<Owners> owners = reach_of(caller, Owners::one_or_all(wanted_owner));
    if (!owners.ok()) {
        return "none";
    }
    return owners->are_all() ? "all" : join(owners->names(), " ");
}

Link link_owned_by(const std::string& owner) {
    Link link;
    link.owner = owner;
    return link;
}

}  // namespace

TEST(an_admin_reaches_all_links_or_those_of_any_owner) {
    const Caller admin{"root", true};
    EXPECT_EQUAL(reached_by(admin), "all");
    EXPECT_EQUAL(reached_by(admin, "alice"), "alice");
    EXPECT(may_reach(admin, link_owned_by("alice")) && may_reach(admin, link_owned_by("")));
}

TEST(a_user_reaches_only_their_own_links) {
    const Caller alice{"alice"};
    EXPECT_EQUAL(reached_by(alice), "alice");
    EXPECT_EQUAL(reached_by(alice, "alice"), "alice");
    EXPECT_EQUAL(reached_by(alice, "bob"), "none");
    EXPECT(may_reach(alice, link_owned_by("alice")));
    EXPECT(!may_reach(alice, link_owned_by("Alice")) && !may_reach(alice, link_owned_by("")));
}

TEST(a_member_also_reaches_the_links_of_their_teams) {
    const Caller alice{.name = "alice", .teams = {{"press", Role::viewer}, {"sales", Role::editor}}};
    EXPECT_EQUAL(reached_by(alice), "alice press sales");
    EXPECT_EQUAL(reached_by(alice, "press"), "press");
    EXPECT_EQUAL(reached_by(alice, "legal"), "none");
    EXPECT(!authorize(alice, Needs::read, "press") && authorize(alice, Needs::write, "press"));
    EXPECT(!authorize(alice, Needs::write, "sales") && authorize(alice, Needs::write_account, "sales"));
}

TEST(an_anonymous_caller_does_not_reach_the_links_without_an_owner) {
    EXPECT_EQUAL(reached_by({}), "none");
    EXPECT_EQUAL(reached_by({}, ""), "none");
    EXPECT(!may_reach({}, link_owned_by("")));
}
