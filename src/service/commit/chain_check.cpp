#include "service/commit/chain_check.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/link/any_case.hpp"
#include "store/tables/links/spellings.hpp"

namespace shortlink {
namespace {

// These bound how long the check keeps the log's head from other writers.
constexpr std::size_t most_tried_under_prefixes = 10'000;
constexpr std::size_t most_steps_in_batch = 3'000'000;

}  // namespace

void ChainCheck::expect(const Link& link, const OwnSite& site) {
    std::ranges::move(first_keys_reached(link, site), std::back_inserter(expected_));
}

void ChainCheck::add(const Link& link) {
    links_.erase(link.key());
    keep(Link(link));
}

Refusal ChainCheck::check(const Link& link, const OwnSite& site) {
    if (steps_ > most_steps_in_batch) {
        return Problem{Error::too_large, "too many long chains of links came at once; send this link again", "url"};
    }
    expect(link, site);
    read_expected(site);
    const LinkFinder finder{[&](const std::string& key) { return find(key, site); },
                            [&](const std::string& start) { return under(start, site); }};
    std::size_t steps = 0;
    Refusal refusal = check_cycles(link, site, finder, now_, steps);
    steps_ += steps;
    return refusal;
}

void ChainCheck::read_expected(const OwnSite& site) {
    std::vector<std::string> keys = std::exchange(expected_, {});
    std::erase_if(keys, [&](const std::string& key) { return !read_keys_.insert(key).second; });
    std::vector<std::string> in_any_case;
    std::vector<std::string> paths;
    for (const std::string& key : keys) {
        if (const Policy& policy = site.policy_in(space_of(key)); policy.ignore_case) {
            in_any_case.push_back(key);
        } else if (policy.charset == Charset::path) {
            paths.push_back(key);
        }
    }
    const Spellings spellings(db_, in_any_case);
    for (const std::string& key : in_any_case) {
        std::ranges::copy(spellings.of(key), std::back_inserter(keys));
    }
    std::ranges::move(keys_that_ignore_case(db_, paths), std::back_inserter(keys));
    for (auto& [key, link] : load_links(db_, keys)) {
        keep(std::move(link));
    }
}

void ChainCheck::keep(Link&& link) {
    const std::string key = link.key();
    std::vector<std::string>& spellings = spellings_[folded_key(key)];
    if (std::ranges::find(spellings, key) == spellings.end()) {
        spellings.push_back(key);
    }
    links_.try_emplace(key, std::move(link));
}

std::optional<Link> ChainCheck::find(const std::string& key, const OwnSite& site) {
    if (pretended_ != nullptr && pretended_->contains(key)) {
        return pretended_->at(key);
    }
    if (!read_keys_.contains(key)) {
        expected_.push_back(key);
        read_expected(site);
    }
    if (const auto exact = links_.find(key); exact != links_.end()) {
        return exact->second;
    }
    const auto others = spellings_.find(folded_key(key));
    const bool has_one = others != spellings_.end() && others->second.size() == 1;
    return has_one ? std::optional(links_.at(others->second.front())) : std::nullopt;
}

std::vector<Link> ChainCheck::under(const std::string& start, const OwnSite& site) {
    if (tried_under_prefixes_ < most_tried_under_prefixes && read_starts_.insert(start).second) {
        for (Link& link : load_links_under(db_, start, most_tried_under_prefixes - tried_under_prefixes_)) {
            keep(std::move(link));
        }
    }
    std::vector<Link> found;
    for (auto at = links_.lower_bound(start);
         at != links_.end() && at->first.starts_with(start) && tried_under_prefixes_ < most_tried_under_prefixes;
         ++at, ++tried_under_prefixes_) {
        if (leads_to_own_site(at->second, site)) {
            expect(found.emplace_back(at->second), site);
        }
    }
    read_expected(site);
    return found;
}

}  // namespace shortlink
