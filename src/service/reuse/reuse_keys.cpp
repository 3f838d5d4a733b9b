#include "service/reuse/reuse_keys.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "core/base/crypto.hpp"
#include "core/text/bytes.hpp"
#include "core/text/text.hpp"
#include "store/tables/links/link_table.hpp"
#include "store/tables/links/repeat_tables.hpp"

namespace shortlink {
namespace {

// Stored in shortlink_reuse, so what goes into it must stay as it is.
std::string digest_as_written(const Draft& draft, bool is_alias) {
    const Link& link = draft.link;
    if (!link.external_id.empty()) {
        return {};
    }
    if (draft.reuse == Reuse::same_url) {
        return digest({"url", link.space, link.owner, link.url});
    }
    if (draft.reuse == Reuse::never || is_alias) {
        return {};
    }
    const auto time = [](std::optional<Time> t) { return t ? format_time(*t) : ""; };
    ByteWriter lists;
    lists.text(join(link.tags, "\n")).text(join(link.viewers, "\n"));
    for (const Rule& rule : link.rules) {
        lists.text(concat(static_cast<int>(rule.device), " ", rule.language, " ", rule.country));
        for (const Destination& destination : rule.destinations) {
            lists.number(destination.weight).text(destination.url);
        }
    }
    if (link.ignore_case) {
        lists.text("ignore_case");
    }
    if (link.merge_query) {
        lists.text("merge_query");
    }
    if (link.confirm) {
        lists.text("confirm");
    }
    if (link.preview.is_set()) {
        lists.text("preview").text(link.preview.title).text(link.preview.description).text(link.preview.image);
    }
    const std::string numbers =
        concat(static_cast<int>(*draft.generator), " ", *draft.code_length, " ", static_cast<int>(link.state), " ",
               link.redirect_status, link.forward_query ? " q " : " ", link.max_clicks);
    return digest({"settings", link.space, link.owner, link.url, link.title, link.campaign, link.channel,
                   time(link.starts_at), draft.expires_in > 0 ? concat("+", draft.expires_in) : time(link.expires_at),
                   link.expired_url, link.password_hash, numbers, lists.bytes()});
}

bool has_sorted_lists(const Link& link) {
    return std::ranges::is_sorted(link.tags) && std::ranges::is_sorted(link.viewers);
}

// Whether it sends everyone to its URL for good, as a link of YOURLS does.
bool is_plain_redirect(const Link& link, Time now) {
    return link.is_live(now) && link.starts_at.value_or(now) <= now && !link.expires_at && link.max_clicks == 0 &&
           link.password_hash.empty() && link.viewers.empty() && link.rules.empty();
}

// Empty if no create would be given the link.
std::string offered_digest(const Link& link, Reuse reuse, const Policy& policy, Time now) {
    const bool may_be_reused =
        reuse == Reuse::same_url ? is_plain_redirect(link, now) : link.is_live(now) && link.max_clicks == 0;
    return may_be_reused ? reuse_digest_of({link, reuse, policy.generator, policy.code_length}, false) : std::string();
}

struct Offer {
    const Link* link;
    Reuse reuse;
    const Policy* policy;
};

void make_offers(Connection& db, const std::vector<Offer>& offers, Time now) {
    std::map<std::string, Offer> by_digest;
    std::vector<std::string> digests;
    for (const Offer& offer : offers) {
        std::string key = offered_digest(*offer.link, offer.reuse, *offer.policy, now);
        if (!key.empty() && by_digest.emplace(key, offer).second) {
            digests.push_back(std::move(key));
        }
    }
    std::map<std::string, std::string> holder_keys;
    std::vector<std::string> keys;
    for (const auto& [key, code] : load_reusable_codes(db, digests)) {
        keys.push_back(holder_keys[key] = link_key(by_digest.at(key).link->space, code));
    }
    const LinksByKey holders = load_links(db, keys);
    ReusableCodes codes;
    for (const auto& [key, offer] : by_digest) {
        const auto holder = holders.find(holder_keys[key]);
        if (holder == holders.end() || offered_digest(holder->second, offer.reuse, *offer.policy, now) != key) {
            codes[key] = offer.link->code;
        }
    }
    save_reusable_codes(db, codes);
}

// Takes out each key under which the link can be on offer. A link does not know the generator and the length that its
// request named, so all are tried.
void leave_out_offers_of(const Link& link, ReusableCodes& codes) {
    Draft draft{link, Reuse::same_url};
    draft.link.state = LinkState::enabled;
    codes.erase(reuse_digest_of(draft, false));
    draft.reuse = Reuse::same_settings;
    for (const auto generator : {Generator::random, Generator::sequence, Generator::hash, Generator::snowflake}) {
        draft.generator = generator;
        for (std::size_t length = 1; length <= longest_code; ++length) {
            draft.code_length = length;
            codes.erase(reuse_digest_of(draft, false));
            codes.erase(released_digest_of(draft, false));
        }
    }
}

}  // namespace

std::string reuse_digest_of(const Draft& draft, bool is_alias) {
    if (has_sorted_lists(draft.link)) {
        return digest_as_written(draft, is_alias);
    }
    Draft sorted = draft;
    std::ranges::sort(sorted.link.tags);
    std::ranges::sort(sorted.link.viewers);
    return digest_as_written(sorted, is_alias);
}

std::string released_digest_of(const Draft& draft, bool is_alias) {
    return has_sorted_lists(draft.link) ? std::string() : digest_as_written(draft, is_alias);
}

void withdraw_offers(Connection& db, std::span<const HeldCode> codes) {
    ReusableCodes withdrawn = find_reusable_codes(db, codes);
    for (const auto& [key, namesake] : load_links_named_in(db, withdrawn)) {
        if (namesake.state != LinkState::deleted) {
            leave_out_offers_of(namesake, withdrawn);
        }
    }
    drop_reusable_codes(db, withdrawn);
}

void offer_imported_links(Connection& db, std::span<const Link* const> links, const Policy& policy, Time now) {
    std::vector<Offer> offers;
    for (const Link* link : links) {
        offers.insert(offers.end(), {{link, Reuse::same_settings, &policy}, {link, Reuse::same_url, &policy}});
    }
    make_offers(db, offers, now);
}

void offer_edited_links(Transaction& transaction) {
    // A link that was disabled has kept the key that it had before.
    const auto enabled = [](Link link) {
        link.state = LinkState::enabled;
        return link;
    };
    std::map<std::pair<std::string, std::string>, Offer> by_old_row;  // By digest and code.
    std::set<std::string> digests;
    for (const auto& [ignored, edit] : transaction.edited()) {
        if (edit.after.state == LinkState::deleted) {
            continue;
        }
        Draft draft{enabled(edit.before), Reuse::never, edit.policy->generator, edit.policy->code_length};
        for (const Reuse reuse : {Reuse::same_settings, Reuse::same_url}) {
            draft.reuse = reuse;
            for (const std::string& key : {reuse_digest_of(draft, false), released_digest_of(draft, false)}) {
                if (!key.empty()) {
                    by_old_row.try_emplace({key, edit.before.code}, Offer{&edit.after, reuse, edit.policy});
                    digests.insert(key);
                }
            }
        }
    }
    if (digests.empty()) {
        return;
    }
    std::deque<Link> links;
    std::vector<Offer> offers;
    for (const auto& [key, code] : load_reusable_codes(transaction.db, std::vector(digests.begin(), digests.end()))) {
        if (const auto found = by_old_row.find({key, code}); found != by_old_row.end()) {
            const Offer& offer = found->second;
            offers.push_back({&links.emplace_back(enabled(*offer.link)), offer.reuse, offer.policy});
        }
    }
    make_offers(transaction.db, offers, transaction.now());
}

}  // namespace shortlink
