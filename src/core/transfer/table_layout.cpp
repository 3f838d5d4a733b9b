#include "core/transfer/table_layout.hpp"

#include <algorithm>
#include <map>

#include "core/text.hpp"

namespace shortlink {
namespace {

constexpr std::size_t most_lines_above_rows = 51;

// From a heading, as plain_heading() writes it, to its column and its rank among that column's headings.
using HeadingIndex = std::map<std::string, std::pair<const ColumnType*, std::size_t>>;

// `Long URL `, `long_url` and `longUrl (required)` are one heading.
std::string plain_heading(std::string_view heading) {
    std::string plain;
    for (std::string_view rest = heading.substr(0, heading.find('(')); !rest.empty();) {
        const std::string_view before = rest;
        take_code_point(rest);
        const std::string_view character = trim(before.substr(0, before.size() - rest.size()));
        if (!character.empty() && (is_alphanumeric(character.front()) || !is_ascii(character.front()))) {
            plain += character;
        }
    }
    return is_utf8(plain) ? unicode_lower(plain) : plain;
}

HeadingIndex index_headings() {
    HeadingIndex index;
    for (const ColumnType& type : column_types) {
        std::size_t rank = 1;
        // Next to "long URL", a plain "URL" may be the short one.
        index[plain_heading(type.field)] = {&type, type.field == "url" ? type.headings.size() : rank};
        for (const std::string_view heading : split(type.headings, ' ')) {
            index[std::string(heading)] = {&type, ++rank};
        }
    }
    index.erase("");
    return index;
}

// Adds the user's headings to the index. Returns the columns, if the user listed them in place of a header.
Result<std::vector<const ColumnType*>> read_columns_option(std::string_view option, HeadingIndex& index) {
    const HeadingIndex known = index;
    std::vector<const ColumnType*> listed;
    for (const std::string_view item : option.empty() ? std::vector<std::string_view>() : split(option, ',')) {
        const std::size_t equals = item.find('=');
        const std::string field = plain_heading(item.substr(0, equals));
        const auto found = known.find(field);
        if ((found == known.end() && !field.empty()) || (equals != std::string_view::npos) != contains(option, "=")) {
            return field_problem("columns", concat("must be like url=Target,code=Name or like code,url,-,clicks; ",
                                                   quote(item), " does not fit, or names no field of a link"));
        }
        const ColumnType* type = field.empty() ? nullptr : found->second.first;
        if (equals == std::string_view::npos) {
            listed.push_back(type);
        } else {
            index[plain_heading(item.substr(equals + 1))] = {type, 0};
        }
    }
    return listed;
}

struct HeaderCandidate {
    TableLayout layout;
    std::size_t line = 0;  // Among the first lines.
    std::string repeated{};

    std::size_t known_columns() const {
        return layout.columns.size() - static_cast<std::size_t>(std::ranges::count(layout.columns, nullptr));
    }
};

HeaderCandidate read_as_header(std::string_view line, char separator, const HeadingIndex& index) {
    HeaderCandidate candidate{{separator, split_csv_line(line, separator).value_or(Cells())}};
    TableLayout& layout = candidate.layout;
    layout.columns.resize(layout.header.size());
    // Beside "target", a "source" is a code, as YOURLS's plugin has it. Elsewhere it is where visitors come from.
    const bool has_target = std::ranges::count(layout.header, "target", plain_heading) > 0;
    std::multimap<std::size_t, std::size_t> by_rank;
    for (std::size_t i = 0; i < layout.header.size(); ++i) {
        const auto found = index.find(plain_heading(layout.header[i]));
        if (found != index.end() && found->second.first != nullptr &&
            (found->first != "source" || has_target || found->second.second == 0)) {
            by_rank.emplace(found->second.second, i);
        }
    }
    std::vector<std::string> taken;
    for (const auto& [rank, i] : by_rank) {
        const std::string heading = plain_heading(layout.header[i]);
        const ColumnType* type = index.at(heading).first;
        if (std::ranges::find(taken, heading) != taken.end()) {
            candidate.repeated = layout.header[i];
        } else if (!layout.has(type->field)) {
            layout.columns[i] = type;
        } else if (heading == "url" && !layout.has("code") && !layout.has("short_url")) {
            layout.columns[i] = index.at("shorturl").first;
        }
        taken.push_back(heading);
    }
    // With no other column for the destination, "link" is that.
    for (std::size_t i = 0; i < layout.header.size() && !layout.has("url"); ++i) {
        if (plain_heading(layout.header[i]) == "link" || plain_heading(layout.header[i]) == "urls") {
            layout.columns[i] = index.at("longurl").first;
        }
    }
    return candidate;
}

std::optional<HeaderCandidate> best_header(const std::vector<TextLine>& head, std::string_view separators,
                                           const HeadingIndex& index) {
    std::optional<HeaderCandidate> best;
    for (std::size_t i = 0; i < head.size(); ++i) {
        const std::string_view line = head[i].text;
        for (const char separator : contains(line, "://") || line.size() > 65536 ? "" : separators) {
            HeaderCandidate candidate = read_as_header(line, separator, index);
            candidate.line = i;
            const auto merit = [](const HeaderCandidate& c) { return c.known_columns(); };
            const bool wider = best && best->line == i && merit(candidate) == merit(*best) &&
                               candidate.layout.header.size() > best->layout.header.size();
            if (candidate.layout.has("url") && (!best || merit(candidate) > merit(*best) || wider)) {
                best = std::move(candidate);
            }
        }
    }
    return best;
}

// The separator that gives most lines that many cells.
char separator_for_width(const std::vector<TextLine>& head, std::string_view separators, std::size_t width) {
    return std::ranges::max(separators, {}, [&](char separator) {
        return std::ranges::count_if(head, [&](const TextLine& line) {
            return split_csv_line(line.text, separator).value_or(Cells()).size() == width;
        });
    });
}

// A URL may hold commas and semicolons too, but not in every line, and hardly before another URL or a space.
bool is_list_of_urls(const std::vector<TextLine>& head) {
    std::size_t urls = 0;
    std::size_t rows = 0;
    std::size_t with_separator = 0;
    for (const TextLine& line : head) {
        const std::string_view text = trim(line.text);
        const std::size_t separator = text.find_first_of(cell_separators);
        if (text.starts_with('#') || (!contains(text, ".") && !contains(text, "://"))) {
            continue;
        }
        const std::string_view first = text.substr(0, separator);
        const std::string_view rest = text.substr(first.size());
        const bool is_row =
            !contains(first, ".") || contains(rest, "://") || contains(rest, " ") || contains(rest, "\t");
        const bool quoted = text.starts_with('"') && text.find('"', 1) == text.size() - 1;
        ++(!rest.empty() && !quoted && is_row ? rows : urls);
        with_separator += rest.empty() || quoted ? 0 : 1;
    }
    return urls > rows && (with_separator < 2 || with_separator < urls + rows);
}

Problem no_header(const std::vector<TextLine>& head, const ReadOptions& options) {
    return {Error::invalid_request,
            concat("no header names a column for the destination, such as \"url\"; the file starts with ",
                   quote(head.empty() ? "" : head.front().text), ". Name its headings with ",
                   options.spell("columns", "url=HEADING,code=HEADING"), ", or without a header its columns with ",
                   options.spell("columns", "code,url,-,clicks"), ", or read each line as one URL with ",
                   options.spell("format", "urls")),
            "columns"};
}

// Takes Excel's `sep=;` out of the first lines.
std::vector<TextLine> read_head(TextLines& lines, std::string& separators) {
    std::vector<TextLine> head;
    for (std::size_t size = 0; head.size() < most_lines_above_rows && size < longest_line;) {
        std::optional<TextLine> line = lines.next();
        if (!line) {
            break;
        }
        const std::string_view text = std::string_view(line->text).substr(line->text.starts_with('"') ? 1 : 0);
        if (head.empty() && text.size() > 4 && equals_ignoring_case(text.substr(0, 4), "sep=")) {
            separators = separators.size() > 1 ? std::string(text.substr(4, 1)) : separators;
        } else {
            size += line->text.size();
            head.push_back(std::move(*line));
        }
    }
    return head;
}

}  // namespace

bool TableLayout::has(std::string_view field) const {
    return std::ranges::any_of(columns,
                               [&](const ColumnType* type) { return type != nullptr && type->field == field; });
}

Result<std::optional<TableLayout>> find_table_layout(TextLines& lines, const ReadOptions& options) {
    HeadingIndex index = index_headings();
    const Result<std::vector<const ColumnType*>> listed = read_columns_option(options.columns, index);
    if (!listed) {
        return listed.problem();
    }
    std::string separators(options.separator != 0 ? std::string_view(&options.separator, 1) : cell_separators);
    std::vector<TextLine> head = read_head(lines, separators);
    std::optional<TableLayout> layout;
    std::size_t first_row = 0;
    if (!listed->empty()) {
        layout = TableLayout{separator_for_width(head, separators, listed->size()), {}, *listed};
    } else if (std::optional<HeaderCandidate> header = best_header(head, separators, index)) {
        if (!header->repeated.empty()) {
            return Problem{Error::invalid_request,
                           concat("line ", head[header->line].number, ": two columns are headed ",
                                  quote(header->repeated), "; rename the one that should not be read")};
        }
        first_row = header->line + 1;
        layout = std::move(header->layout);
    } else if (options.format || !options.columns.empty() || !is_list_of_urls(head)) {
        return no_header(head, options);
    }
    if (layout && !layout->has("url")) {
        return field_problem("columns", "must name the column \"url\"");
    }
    for (; head.size() > first_row; head.pop_back()) {
        lines.put_back(std::move(head.back()));
    }
    return layout && layout->columns.size() == 1 ? std::nullopt : layout;
}

}  // namespace shortlink
