// The files in which sites keep their redirects: nginx's `map`, and the `_redirects` of Netlify and Cloudflare Pages.
// Any thread.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/json.hpp"
#include "transfer/text/read_options.hpp"
#include "transfer/text/text_lines.hpp"

namespace shortlink {

// Gets a link's fields as JSON Lines has them, or the reason why its line cannot be a link.
using RowVisitor = std::function<void(std::int64_t line, Result<Json> fields)>;

// Looks at the first lines, and puts them back. Empty for a file of another kind.
std::optional<FileFormat> recognise_redirect_file(TextLines& lines);

// These two return notes for the user. A field "domain" holds the host of a source that has one.
std::vector<std::string> read_nginx_map(TextLines& lines, const RowVisitor& visit);
std::vector<std::string> read_redirects(TextLines& lines, const ReadOptions& options, const RowVisitor& visit);

// For the two readers.
bool is_address(std::string_view word);
std::vector<std::string_view> words_before_comment(std::string_view line);

// Of notes that each name a line, only the first few are kept.
class LineNotes {
public:
    void add(std::int64_t line, std::string_view text);
    std::vector<std::string> take();

private:
    std::vector<std::string> notes_;
    std::size_t count_ = 0;
};

}  // namespace shortlink
