// What is stored of a visitor's headers, which may hold any bytes. Any thread.
#pragma once

#include <string>
#include <string_view>

namespace shortlink {

// With U+FFFD for each byte that is not UTF-8, and for each control character.
std::string clean_text(std::string_view bytes);

// The part of a Referer between its scheme and its path. Does not allocate.
std::string_view referrer_authority(std::string_view referrer);
// In lower case, without a user or a port.
std::string host_of_authority(std::string_view authority);

// The primary subtag of the language with the highest weight, in lower case. Empty if there is none.
std::string favourite_language(std::string_view accept_language);

// A code of two letters in upper case, and any other value as it is.
std::string country_name(std::string_view value);

// 3 or 4 bytes are the start of an IPv4 address, and more of an IPv6 address.
std::string format_address_start(std::string_view bytes);

}  // namespace shortlink
