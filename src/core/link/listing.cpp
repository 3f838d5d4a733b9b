#include "core/link/listing.hpp"

#include <algorithm>

#include "core/link/url.hpp"
#include "core/net/host.hpp"
#include "core/text/escapes.hpp"
#include "core/text/folding.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace shortlink {
namespace {

// Escapes of another encoding than UTF-8 stay, and so do those of control characters.
std::string without_escapes(std::string_view text) {
    std::string decoded = percent_decode(text);
    if (is_utf8(decoded) && !has_control(decoded)) {
        return decoded;
    }
    std::string mixed;
    for (std::string_view rest = decoded; !rest.empty();) {
        const std::string_view start = rest;
        const bool is_valid = take_code_point(rest) >= 0;
        const std::string_view character = start.substr(0, start.size() - rest.size());
        mixed += is_valid && !has_control(character) ? std::string(character) : percent_encode(character);
    }
    return mixed;
}

}  // namespace

bool Owners::include(std::string_view owner) const {
    return are_all() || std::ranges::find(names_, owner) != names_.end();
}

bool LinkFilter::passes(const Link& link, const SearchText& search) const {
    return link.state != LinkState::deleted && owners.include(link.owner) &&
           (campaign.empty() || link.campaign == campaign) && (url.empty() || link.url == url) &&
           (channel.empty() || link.channel == channel) && (external_id.empty() || link.external_id == external_id) &&
           (tag.empty() || std::ranges::find(link.tags, tag) != link.tags.end()) &&
           (std::ranges::count(named.codes, link.code) > 0 || search.is_in(link));
}

ListCursor start_of_listing(const LinkFilter& filter) {
    return {filter.oldest_first ? PreciseTime() : PreciseTime::max(), {}};
}

SearchableText::SearchableText(const Link& link)
    : title(fold_for_search(link.title)), other(fold_for_search(link.code)) {
    for (const std::string& tag : link.tags) {
        other.append("\n#").append(fold_for_search(tag));
    }
    const std::optional<UrlParts> parts = split_url(link.url);
    const std::string host = parts ? ascii_lower(parts->host) : std::string();
    url = fold_for_search(without_escapes(link.url));
    if (const std::string readable = host_in_unicode(host); readable != host && contains(url, host)) {
        other.append(1, '\n').append(url);
        url.replace(url.find(host), host.size(), fold_for_search(readable));
    }
}

SearchText::SearchText(std::string_view text) {
    for (const std::string& written : {std::string(text), without_escapes(text)}) {
        // Text of accents alone must not come to match every link.
        std::string form = fold_for_search(written);
        form = form.empty() ? written : form;
        if (forms_.empty() || forms_.front() != form) {
            forms_.push_back(std::move(form));
        }
    }
}

bool SearchText::is_in(const Link& link) const {
    if (forms_.front().empty()) {
        return true;
    }
    const SearchableText text(link);
    return is_in(text.url) || is_in(text.title) || is_in(text.other);
}

bool SearchText::is_in(std::string_view searchable) const {
    return std::ranges::any_of(forms_, [&](const std::string& form) { return contains(searchable, form); });
}

}  // namespace shortlink
