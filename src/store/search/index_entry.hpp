// What the search index keeps of one link. Any thread.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/link/listing.hpp"

namespace shortlink {

// Its views point into the bytes of a block.
struct IndexEntry {
    std::string_view bytes;  // All of it, as it is stored.
    std::string_view space;
    std::string_view code;
    std::string_view owner;
    std::string_view campaign;
    std::string_view channel;
    std::string_view tags;  // Each ends in a line break.
    // These three are as in SearchableText.
    std::string_view url;
    std::string_view title;
    std::string_view other_text;
    std::string_view url_mark;  // See mark_of_url().
    PreciseTime created_at;
    std::int64_t expires_at = 0;
    std::int64_t max_clicks = 0;
    std::int64_t imported_clicks = 0;

    std::vector<std::string_view> each_tag() const;
    // As LinkFilter::passes(), but for the link that a short URL names.
    bool passes(const LinkFilter& filter, const SearchText& text) const;
    // Sets those fields of the link that an entry has. Its URL and its title come in their searchable form.
    void outline(Link& link) const;
};

// A few bytes that stand for the URL as it is stored. Empty for none.
std::string mark_of_url(std::string_view url);

std::string encode_index_entry(const Link& link);
// Any number of entries, one after the other.
std::vector<IndexEntry> decode_index_entries(std::string_view bytes);

}  // namespace shortlink
