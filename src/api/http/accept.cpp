#include "api/http/accept.hpp"

#include "core/text/text.hpp"

namespace shortlink {
namespace {

// A type that is not named comes after all others.
std::size_t place_in_accept(std::string_view accept, std::string_view type) { return ascii_lower(accept).find(type); }

}  // namespace

bool accepts_json(std::string_view accept) { return place_in_accept(accept, "json") != std::string::npos; }

bool prefers_plain_text(std::string_view accept) {
    return place_in_accept(accept, "text/plain") < place_in_accept(accept, "application/json");
}

}  // namespace shortlink
