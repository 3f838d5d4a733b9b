// Which field of a link a heading names, in the words that shorteners and people use. Any thread.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "core/fields/link_fields.hpp"

namespace shortlink {

// `Long URL `, `long_url` and `longUrl (required)` are one heading.
std::string plain_heading(std::string_view heading);

// `plain_headings` are parted by spaces.
bool is_among(std::string_view heading, std::string_view plain_headings);

// From a plain heading to its column, and its rank among that column's headings. The lowest that a file has wins.
using HeadingIndex = std::map<std::string, std::pair<const LinkField*, std::size_t>>;

const HeadingIndex& known_headings();

// These head the destination only where nothing else does.
bool is_vague_destination_heading(std::string_view heading);
bool is_destination_heading(std::string_view heading);

}  // namespace shortlink
