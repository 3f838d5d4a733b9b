// Recognises a short URL that was pasted as the text of a search. Any thread.
#pragma once

#include "core/link/listing.hpp"
#include "service/access/scope.hpp"

namespace shortlink {

// No codes unless the text is a URL of the scope's namespace. It may lack its scheme, and have more after the code.
NamedLink link_named_by(std::string_view text, const Scope& scope);

}  // namespace shortlink
