#include "store/search/index_entry.hpp"

#include <murmurhash.h>

#include <algorithm>

#include "core/text/bytes.hpp"
#include "core/text/text.hpp"

namespace shortlink {

std::vector<std::string_view> IndexEntry::each_tag() const {
    return tags.empty() ? std::vector<std::string_view>() : split(tags.substr(0, tags.size() - 1), '\n');
}

bool IndexEntry::passes(const LinkFilter& filter, const SearchText& text) const {
    return space == filter.space && filter.owners.include(owner) &&
           (filter.campaign.empty() || campaign == filter.campaign) &&
           (filter.channel.empty() || channel == filter.channel) &&
           (filter.url.empty() || url_mark == mark_of_url(filter.url)) &&
           (filter.tag.empty() || std::ranges::count(each_tag(), filter.tag) > 0) &&
           (text.is_in(url) || text.is_in(title) || text.is_in(other_text));
}

void IndexEntry::outline(Link& link) const {
    const std::vector<std::string_view> names = each_tag();
    link.space = space;
    link.code = code;
    link.owner = owner;
    link.campaign = campaign;
    link.channel = channel;
    link.tags.assign(names.begin(), names.end());
    link.url = url;
    link.title = title;
    link.created_at = created_at;
    // Bounded, so that a damaged entry cannot overflow.
    link.expires_at =
        expires_at == 0 ? std::nullopt : std::optional(from_unix(std::max(expires_at, -to_unix(latest_time)) - 1));
    link.max_clicks = max_clicks;
    link.imported_clicks = imported_clicks;
}

std::string mark_of_url(std::string_view url) {
    std::uint32_t hash = 0;
    lmmh_x86_32(url.data(), static_cast<unsigned>(url.size()), 0, &hash);
    return url.empty() ? std::string() : ByteWriter().number(hash).take();
}

std::string encode_index_entry(const Link& link) {
    const SearchableText text(link);
    ByteWriter out;
    out.text(link.space).text(link.code).text(link.owner).text(link.campaign).text(link.channel);
    out.text(link.tags.empty() ? "" : join(link.tags, "\n") + '\n').text(text.url).text(text.title).text(text.other);
    out.text(mark_of_url(link.url));
    for (const std::int64_t number :
         {link.created_at.time_since_epoch().count(), link.expires_at ? to_unix(*link.expires_at) + 1 : 0,
          link.max_clicks, link.imported_clicks}) {
        out.number(static_cast<std::uint64_t>(number));
    }
    return out.take();
}

std::vector<IndexEntry> decode_index_entries(std::string_view bytes) {
    std::vector<IndexEntry> entries;
    for (ByteReader in(bytes); !in.at_end();) {
        const std::string_view start = in.rest();
        IndexEntry& entry = entries.emplace_back();
        for (std::string_view* text : {&entry.space, &entry.code, &entry.owner, &entry.campaign, &entry.channel,
                                       &entry.tags, &entry.url, &entry.title, &entry.other_text, &entry.url_mark}) {
            *text = in.text();
        }
        entry.created_at = PreciseTime(std::chrono::microseconds(in.number()));
        for (std::int64_t* number : {&entry.expires_at, &entry.max_clicks, &entry.imported_clicks}) {
            *number = static_cast<std::int64_t>(in.number());
        }
        entry.bytes = start.substr(0, start.size() - in.rest().size());
    }
    return entries;
}

}  // namespace shortlink
