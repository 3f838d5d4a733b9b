// Reads the entries of nginx's `map`: a file that such a block includes, or a configuration with the blocks in it.
#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/code/path_code.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "transfer/links/file_lines.hpp"
#include "transfer/links/redirect_files.hpp"
#include "transfer/text/cell_values.hpp"

namespace shortlink {
namespace {

// No statement that is read has more.
constexpr std::size_t most_statement_words = 4;
constexpr std::size_t deepest_block = 100;

// What the keys of a block are compared with.
enum class MapSource { unknown, escaped_uri, decoded_uri, other, no_map };

MapSource source_of_map(std::string_view variables) {
    if (contains(variables, "request_uri")) {
        return MapSource::escaped_uri;
    }
    return contains(variables, "$uri") || contains(variables, "$document_uri") ? MapSource::decoded_uri
                                                                               : MapSource::other;
}

// Takes a word off the line, as nginx reads it. Empty if its quote is not closed.
std::optional<std::string> take_map_word(std::string_view& line) {
    const char quote_mark = line.front() == '"' || line.front() == '\'' ? line.front() : '\0';
    std::string word;
    std::size_t at = quote_mark != 0 ? 1 : 0;
    for (; at < line.size(); ++at) {
        const char c = line[at];
        // A regular expression with braces is one entry to report, though nginx wants it in quotes.
        const bool opens_block = c == '{' && !word.ends_with('$') && !word.starts_with('~');
        if (quote_mark != 0 ? c == quote_mark : c == ' ' || c == '\t' || c == ';' || opens_block) {
            break;
        }
        if (c != '\\' || at + 1 == line.size()) {
            word += c;
        } else if (const std::size_t known = std::string_view(R"("'\trn)").find(line[++at]); known != line.npos) {
            word += "\"'\\\t\r\n"[known];
        } else {
            word += {c, line[at]};
        }
    }
    const bool is_open = quote_mark != 0 && at == line.size();
    line.remove_prefix(std::min(at + (quote_mark != 0 ? 1 : 0), line.size()));
    return is_open ? std::nullopt : std::optional(std::move(word));
}

Result<ShortLink> read_map_key(std::string_view key, MapSource source) {
    if (key.starts_with('~')) {
        return unreadable(
            concat(quote(key), R"( is a regular expression; for all paths under one, make a link such as "old/*")"));
    }
    key.remove_prefix(key.starts_with('\\') ? 1 : 0);
    if (key.empty() || (source == MapSource::other && !key.starts_with('/'))) {
        return unreadable(
            concat("the key ", quote(key), " is no path, and its map does not look at $uri or $request_uri"));
    }
    const std::string_view path = key.substr(0, key.find('?'));
    if (is_prefix_code(path)) {
        return unreadable(
            concat("a map takes the star in ", quote(key), " as it is, but a link would take it for any rest"));
    }
    return source == MapSource::decoded_uri
               ? read_short_link(concat(percent_encode(path, "/:"), key.substr(path.size())))
               : read_short_link(key);
}

bool is_map_destination(std::string_view value) {
    return is_address(value) || contains(value.substr(0, value.find('/') + 1), ".");
}

// Of nginx's variables, a link can stand in only for those that pass the query on.
Refusal read_map_value(std::string_view value, Json& fields) {
    constexpr std::array<std::string_view, 6> queries{
        "$is_args$args", "$is_args$query_string", "?$args", "?$query_string", "&$args", "&$query_string"};
    const auto* query = std::ranges::find_if(queries, [&](std::string_view end) { return value.ends_with(end); });
    const std::string_view url = value.substr(0, value.size() - (query != queries.end() ? query->size() : 0));
    if (contains(url, "$")) {
        return unreadable(concat("the value ", quote(value), " holds a variable, which a link cannot fill in"));
    }
    if (!is_map_destination(url)) {
        return unreadable(concat("the value ", quote(value), " is no URL or path"));
    }
    fields["url"] = url;
    if (query != queries.end()) {
        fields["forward_query"] = true;
    }
    return {};
}

Result<Json> link_of_entry(const std::string& key, const std::string& value, MapSource source) {
    Result<ShortLink> link = key == "default" ? ShortLink{"", "*"} : read_map_key(key, source);
    if (!link.ok()) {
        return link.problem();
    }
    Json fields = Json::object();
    fields["code"] = std::move(link->code);
    fields["ignore_case"] = true;
    if (!link->host.empty()) {
        fields["domain"] = link->host;
    }
    const Refusal refusal = read_map_value(value, fields);
    return refusal ? Result<Json>(*refusal) : std::move(fields);
}

class MapReader {
public:
    explicit MapReader(const RowVisitor& visit) : visit_(visit) {}

    void read(const TextLine& line) {
        if (line.fault != TextLine::Fault::none) {
            return give_up(line.number, line_fault(line));
        }
        for (std::string_view rest = line.text; !rest.empty() && !rest.starts_with('#');) {
            if (contains(" \t;{}", rest.substr(0, 1))) {
                take_mark(rest.front());
                rest.remove_prefix(1);
                continue;
            }
            first_line_ = words_.empty() ? line.number : first_line_;
            std::optional<std::string> word = take_map_word(rest);
            if (!word) {
                return give_up(line.number, unreadable("a quote is not closed"));
            }
            if (words_.size() < most_statement_words) {
                words_.push_back(std::move(*word));
            }
        }
    }

    std::vector<std::string> finish() {
        require_no_words();
        return notes_.take();
    }

private:
    MapSource source() const { return blocks_.empty() ? MapSource::unknown : blocks_.back(); }

    void give_up(std::int64_t line, const Problem& problem) {
        words_.clear();
        visit_(line, problem);
    }

    void require_no_words() {
        if (!words_.empty()) {
            give_up(first_line_, unreadable(R"(the entry does not end with ";")"));
        }
    }

    void take_mark(char mark) {
        if (mark == ';' && !words_.empty()) {
            end_statement();
            words_.clear();
        } else if (mark == '{') {
            open_block();
        } else if (mark == '}') {
            require_no_words();
            blocks_.resize(blocks_.empty() ? 0 : blocks_.size() - 1);
        }
    }

    void open_block() {
        const bool is_map = words_.size() == 3 && words_[0] == "map";
        if (!is_map && source() != MapSource::no_map) {
            notes_.add(first_line_, "of this block, only the maps are read");
        }
        if (blocks_.size() < deepest_block) {
            blocks_.push_back(is_map ? source_of_map(words_[1]) : MapSource::no_map);
        }
        words_.clear();
    }

    void end_statement() {
        const std::string& key = words_.front();
        const bool is_setting = key == "hostnames" || key == "volatile" || key.starts_with("map_hash_");
        if (source() == MapSource::no_map || is_setting) {
            return;
        }
        if (words_.size() != 2) {
            visit_(first_line_, unreadable(R"(an entry of a map is a key and a value, and ends with ";")"));
        } else if (key == "include") {
            visit_(first_line_,
                   unreadable(concat("other files are not followed; read ", quote(words_[1]), " by itself")));
        } else if (key != "default" || (source() != MapSource::other && is_map_destination(words_[1]))) {
            // Any other default means that there is no redirect.
            visit_(first_line_, link_of_entry(key, words_[1], source()));
        }
    }

    const RowVisitor& visit_;
    std::vector<MapSource> blocks_;
    std::vector<std::string> words_;  // Of the statement so far.
    std::int64_t first_line_ = 0;
    LineNotes notes_;
};

}  // namespace

std::vector<std::string> read_nginx_map(TextLines& lines, const RowVisitor& visit) {
    MapReader reader(visit);
    while (const std::optional<TextLine> line = next_filled_line(lines)) {
        reader.read(*line);
    }
    return reader.finish();
}

}  // namespace shortlink
