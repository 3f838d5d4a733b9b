// The way back from TextLines: from UTF-8 to a file's own encoding. Any thread.
#pragma once

#include <iosfwd>
#include <string>

namespace shortlink {

// An empty encoding is UTF-8. A character that the encoding lacks is replaced by a likeness, or by `?`.
void encode_text(std::istream& utf8, const std::string& encoding, std::ostream& out);

}  // namespace shortlink
