#include "core/visitor/cycles.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include "core/code/candidate_keys.hpp"
#include "core/link/any_case.hpp"
#include "core/link/path_rest.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/visitor/routing.hpp"

namespace shortlink {
namespace {

// Stands for any rest of a path, since no link has this segment.
constexpr std::string_view any_rest = "~any~rest~";

// A prefix can rightly be passed more than once, if it shortens the path each time.
constexpr std::ptrdiff_t most_passes = 4;
constexpr std::size_t most_arrivals = 5000;
// For all the walks of one check. A step is a key, a link, a rule or an exit that is looked at.
constexpr std::size_t most_steps = 1'000'000;

// A request that reaches this service.
struct Arrival {
    std::string space;
    ServedAddress address;

    std::string name() const { return concat(space, "/", address.path, "\n", address.query); }
};

struct Exit {
    std::string_view url;
    std::string field;
};

Arrival arrival_at(const Link& link) {
    std::string_view path = link.code == root_code ? std::string_view() : link.code;
    if (is_prefix_code(path)) {
        return {link.space, {concat(path.substr(0, path.size() - 1), any_rest), {}}};
    }
    const std::size_t mark = std::min(path.find('?'), path.size());
    return {link.space, {std::string(path.substr(0, mark)), std::string(path.substr(std::min(mark + 1, path.size())))}};
}

// Where the link sends that visitor at some time. Without one, where it sends anybody.
std::vector<Exit> exits_of(const Link& link, const Visitor* visitor) {
    std::vector<Exit> exits;
    if (!link.expired_url.empty() && (link.expires_at || link.max_clicks > 0)) {
        exits.push_back({link.expired_url, "expired_url"});
    }
    for (std::size_t i = 0; i < link.rules.size(); ++i) {
        const Rule& rule = link.rules[i];
        if (visitor != nullptr && !meets_conditions(*visitor, rule.device, rule.language, rule.country)) {
            continue;
        }
        for (std::size_t j = 0; j < rule.destinations.size(); ++j) {
            if (rule.destinations[j].weight > 0) {
                exits.push_back({rule.destinations[j].url,
                                 concat("rules[", i, "]", rule.split ? concat(".split[", j, "]") : "", ".url")});
            }
        }
        if (visitor != nullptr) {
            return exits;
        }
    }
    exits.push_back({link.url, "url"});
    return exits;
}

// The request that follows when a visitor who came by `from` leaves the link by that exit.
std::optional<Arrival> arrival_after(const Link& link, const Arrival& from, const Exit& exit, const OwnSite& site) {
    std::string target(exit.url);
    if (const std::optional<AroundStar> star = is_prefix_code(link.code) ? split_at_star(exit.url) : std::nullopt) {
        target = concat(star->before, percent_encode(rest_of_path(from.address.path, link.code), "/"), star->after);
    }
    if (link.forward_query && !from.address.query.empty() && exit.field != "expired_url") {
        target = std::apply([](auto... parts) { return concat(parts...); }, with_query(target, from.address.query));
    }
    std::optional<Arrival> arrival;
    for (const OwnPrefix& prefix : site.prefixes) {
        const bool is_in_reach = !prefix.space.empty() && (!target.starts_with('/') || prefix.space == link.space);
        std::optional<ServedAddress> address = is_in_reach ? address_under(target, prefix.url) : std::nullopt;
        // As among nginx's locations, the longest prefix wins.
        if (address && (!arrival || address->path.size() < arrival->address.path.size())) {
            arrival = {prefix.space, std::move(*address)};
        }
    }
    return arrival && !is_reserved(arrival->address.path, site.policy_in(arrival->space)) ? arrival : std::nullopt;
}

std::vector<Arrival> first_arrivals(const Link& link, const OwnSite& site) {
    std::vector<Arrival> arrivals;
    const Arrival from = arrival_at(link);
    for (const Exit& exit : exits_of(link, nullptr)) {
        if (std::optional<Arrival> next = arrival_after(link, from, exit, site)) {
            arrivals.push_back(std::move(*next));
        }
    }
    return arrivals;
}

// Follows redirects as a browser would, along every exit.
class Walk {
public:
    Walk(const Link& checked, const OwnSite& site, const LinkFinder& links, Time now, std::size_t& steps)
        : checked_(checked), checked_key_(checked.key()), site_(site), links_(links), now_(now), steps_(steps) {}

    // Rules may lead in a circle that no one visitor follows, so a circle is tried with each kind of visitor.
    Refusal from(const Link& link) {
        Refusal refusal = as(nullptr, link);
        if (!refusal || !has_met_rules_) {
            return refusal;
        }
        for (const Device device : {Device::desktop, Device::ios, Device::android, Device::mobile}) {
            // A set's iterators stay valid while the walks add to it.
            for (const std::string& language : languages_) {
                for (const std::string& country : countries_) {
                    const Visitor visitor{device, language, country};
                    if (refusal = as(&visitor, link); refusal) {
                        return refusal;
                    }
                }
            }
        }
        return {};
    }

    // The starts of the keys that the rest of a path could have reached.
    const std::set<std::string>& open_starts() const { return open_starts_; }

private:
    Refusal as(const Visitor* visitor, const Link& link) {
        visitor_ = visitor;
        trail_.clear();
        cleared_.clear();
        // A link that has yet to start is checked as it will be.
        return link.state == LinkState::deleted ? arrive(arrival_at(link)) : leave(link, arrival_at(link));
    }

    Refusal arrive(const Arrival& arrival) {
        if (cleared_.contains(arrival.name())) {
            return {};
        }
        if (++arrivals_ > most_arrivals) {
            return refusal_for(concat("its rules lead to more than ", most_arrivals, " addresses of this service"));
        }
        const std::string& path = arrival.address.path;
        if (path.ends_with(any_rest)) {
            open_starts_.insert(link_key(arrival.space, path.substr(0, path.size() - any_rest.size())));
        }
        const Charset charset = site_.policy_in(arrival.space).charset;
        for (CandidateKeys keys(arrival.space, path, arrival.address.query, charset); keys.next();) {
            if (Refusal refusal = take_steps(1)) {
                return refusal;
            }
            const std::optional<Link> link = reached_by(std::string(keys.key()));
            if (!link || link->state == LinkState::deleted) {
                continue;
            }
            if (Refusal refusal = leave(*link, arrival)) {
                return refusal;
            }
            if (!link->starts_at || *link->starts_at <= now_) {
                break;
            }
        }
        cleared_.insert(arrival.name());
        return {};
    }

    Refusal leave(const Link& link, const Arrival& from) {
        if (link.state != LinkState::enabled) {
            return {};
        }
        const std::vector<Exit> exits = exits_of(link, visitor_);
        if (Refusal refusal = take_steps(1 + link.rules.size() + exits.size())) {
            return refusal;
        }
        note_conditions(link);
        const std::string key = link.key();
        const std::ptrdiff_t passes = std::ranges::count(trail_, key);
        trail_.push_back(key);
        if (passes >= most_passes) {
            return cycle();
        }
        if (trail_.size() > longest_chain) {
            return refusal_for(concat("it leads through more than ", longest_chain, " short links"));
        }
        for (const Exit& exit : exits) {
            field_ = trail_.size() == 1 ? exit.field : field_;
            const std::optional<Arrival> next = arrival_after(link, from, exit, site_);
            if (Refusal refusal = next ? arrive(*next) : Refusal()) {
                return refusal;
            }
        }
        trail_.pop_back();
        return {};
    }

    Refusal take_steps(std::size_t count) {
        steps_ += count;
        if (steps_ > most_steps) {
            return refusal_for(concat("the links and rules that it leads to take more than ", most_steps,
                                      " steps to check for a cycle"));
        }
        return {};
    }

    std::optional<Link> reached_by(const std::string& key) const {
        const std::string space(space_of(key));
        const Policy& policy = site_.policy_in(space);
        const Domain* other = site_.other_domain(space);
        const ConfiguredTables* own_tables = space == checked_.space ? site_.configured : nullptr;
        if (const ConfiguredTables* tables = other != nullptr ? &other->configured : own_tables) {
            if (const auto configured = find_configured(*tables, code_of(key), policy)) {
                return configured->to_link(space);
            }
        }
        std::optional<Link> link = key == checked_key_ ? checked_ : links_.find(key);
        if (link && link->key() == key) {
            return link;
        }
        if (folded_key(key) == folded_key(checked_key_) && (!link || link->key() == checked_key_)) {
            link = checked_;
        }
        return link && reaches_other_spellings(policy, link->ignore_case) ? link : std::nullopt;
    }

    void note_conditions(const Link& link) {
        for (const Rule& rule : link.rules) {
            has_met_rules_ = true;
            languages_.insert(rule.language);
            countries_.insert(rule.country);
        }
    }

    Problem cycle() const {
        std::string codes;
        std::set<std::string_view> seen;
        for (const std::string& key : trail_) {
            codes += concat(codes.empty() ? "" : " -> ", quote(code_of(key)));
            if (!seen.insert(key).second) {
                break;
            }
        }
        return refusal_for(concat("it would make a loop, since the links lead in a cycle: ", codes));
    }

    Problem refusal_for(std::string_view cause) const {
        return Problem{Error::invalid_url, concat(quote(field_), ": ", cause), field_}.because("cycle");
    }

    const Link& checked_;
    const std::string checked_key_;
    const OwnSite& site_;
    const LinkFinder& links_;
    Time now_;
    std::size_t& steps_;

    const Visitor* visitor_ = nullptr;
    std::vector<std::string> trail_;  // Of keys.
    std::set<std::string> cleared_;   // The arrivals from which every way ends.
    std::string field_ = "url";       // By which the walk left its first link.
    std::size_t arrivals_ = 0;
    bool has_met_rules_ = false;
    std::set<std::string> languages_{""};
    std::set<std::string> countries_{""};
    std::set<std::string> open_starts_;
};

}  // namespace

const Domain* OwnSite::other_domain(std::string_view name) const {
    const auto found = std::ranges::find(domains, name, &Domain::space);
    return name != space && found != domains.end() ? &*found : nullptr;
}

const Policy& OwnSite::policy_in(std::string_view name) const {
    const Domain* other = other_domain(name);
    return other != nullptr ? *other->policy : policy;
}

bool leads_to_own_site(const Link& link, const OwnSite& site) { return !first_arrivals(link, site).empty(); }

std::vector<std::string> first_keys_reached(const Link& link, const OwnSite& site) {
    std::vector<std::string> reached;
    for (const Arrival& next : first_arrivals(link, site)) {
        const Charset charset = site.policy_in(next.space).charset;
        for (CandidateKeys keys(next.space, next.address.path, next.address.query, charset); keys.next();) {
            reached.emplace_back(keys.key());
        }
    }
    return reached;
}

Refusal check_cycles(const Link& link, const OwnSite& site, const LinkFinder& links, Time now) {
    std::size_t steps = 0;
    return check_cycles(link, site, links, now, steps);
}

Refusal check_cycles(const Link& link, const OwnSite& site, const LinkFinder& links, Time now, std::size_t& steps) {
    steps = 0;
    Walk walk(link, site, links, now, steps);
    if (Refusal refusal = walk.from(link); refusal || !links.under) {
        return refusal;
    }
    // A prefix may close a cycle for only one rest. That cycle also passes a link under one of its destinations.
    for (const std::string& start : walk.open_starts()) {
        for (const Link& other : links.under(start)) {
            if (Refusal refusal =
                    other.key() == link.key() ? Refusal() : Walk(link, site, links, now, steps).from(other)) {
                return refusal;
            }
        }
    }
    return {};
}

}  // namespace shortlink
