// What is stored of a visitor's headers, which may hold any bytes. Any thread.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace shortlink {

// The host and the port of a Referer. Unlike split_url(), it accepts a Referer without a scheme. It does not allocate,
// since every redirect calls it.
std::string_view referrer_host(std::string_view referrer);
// The Referer without its `user:password@`, and with the credentials in its query masked. Nothing if it has neither.
std::optional<std::string> mask_referrer_secrets(std::string_view referrer);
// The host in lower case, without a user or a port.
std::string host_of_authority(std::string_view authority);

// The primary subtag of the language with the highest weight, in lower case. Empty if there is none.
std::string favourite_language(std::string_view accept_language);

// A code of two letters is put in upper case. Any other value is kept.
std::string country_name(std::string_view value);

// Writes an address of which only the first bytes were kept. Up to 4 bytes are IPv4, and more are IPv6.
std::string format_address_start(std::string_view bytes);

}  // namespace shortlink
