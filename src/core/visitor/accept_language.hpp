// Reads an Accept-Language header. Any thread; never allocates.
#pragma once

#include <string_view>

namespace shortlink {

// The tag with the highest weight, such as `zh-CN`. Of equal weights the first wins. Empty if there is no tag.
std::string_view preferred_language(std::string_view accept_language);

// The same, among the tags for which `is_offered` is true.
std::string_view preferred_language_among(std::string_view accept_language, bool (*is_offered)(std::string_view tag));

// A tag without its script and region: `zh` for `zh-CN`.
std::string_view primary_subtag(std::string_view tag);

}  // namespace shortlink
