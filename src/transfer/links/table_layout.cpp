#include "transfer/links/table_layout.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "transfer/links/file_lines.hpp"
#include "transfer/links/headings.hpp"

namespace shortlink {
namespace {

constexpr std::size_t most_lines_above_rows = 51;

// Adds the user's headings to the index. Returns the columns, if the user listed them in place of a header.
Result<std::vector<const LinkField*>> read_columns_option(std::string_view option, HeadingIndex& index) {
    const HeadingIndex known = index;
    std::vector<const LinkField*> listed;
    for (const std::string_view item : option.empty() ? std::vector<std::string_view>() : split(option, ',')) {
        const std::size_t equals = item.find('=');
        const std::string field = plain_heading(item.substr(0, equals));
        const auto found = known.find(field);
        if ((found == known.end() && !field.empty()) || (equals != std::string_view::npos) != contains(option, "=")) {
            return field_problem("columns", concat("must be like url=Target,code=Name or like code,url,-,clicks; ",
                                                   quote(item), " does not fit, or names no field of a link"));
        }
        const LinkField* column = field.empty() ? nullptr : found->second.first;
        if (equals == std::string_view::npos) {
            listed.push_back(column);
        } else {
            index[plain_heading(item.substr(equals + 1))] = {column, 0};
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

// In another program's table, a heading such as "deleted" may mean anything.
void leave_export_columns_unread(TableLayout& layout) {
    for (const LinkField& field : export_columns) {
        std::ranges::replace(layout.columns, &field, nullptr);
    }
}

HeaderCandidate read_as_header(std::string_view line, char separator, const HeadingIndex& index) {
    HeaderCandidate candidate{{separator, split_csv_line(line, separator).value_or(Cells())}};
    TableLayout& layout = candidate.layout;
    layout.columns.resize(layout.header.size());
    // Beside "target", a "source" or an "address" is a code, as YOURLS's plugin and Kutt have it. Elsewhere they are
    // where visitors come from, or live.
    const bool has_target = std::ranges::count(layout.header, "target", plain_heading) > 0;
    std::multimap<std::size_t, std::size_t> by_rank;
    for (std::size_t i = 0; i < layout.header.size(); ++i) {
        const auto found = index.find(plain_heading(layout.header[i]));
        if (found != index.end() && found->second.first != nullptr &&
            (!is_among(found->first, "source address") || has_target || found->second.second == 0)) {
            by_rank.emplace(found->second.second, i);
        }
    }
    std::vector<std::string> taken;
    for (const auto& [rank, i] : by_rank) {
        const std::string heading = plain_heading(layout.header[i]);
        const LinkField* column = index.at(heading).first;
        if (std::ranges::find(taken, heading) != taken.end()) {
            candidate.repeated = layout.header[i];
        } else if (!layout.has(column->name)) {
            layout.columns[i] = column;
        } else if (heading == "url" && !layout.has("code") && !layout.has("short_url")) {
            layout.columns[i] = index.at("shorturl").first;
        }
        taken.push_back(heading);
    }
    for (std::size_t i = 0; i < layout.header.size() && !layout.has("url"); ++i) {
        if (is_vague_destination_heading(layout.header[i])) {
            layout.columns[i] = index.at("longurl").first;
        }
    }
    if (!layout.is_own() && !layout.has("created_microseconds")) {
        leave_export_columns_unread(layout);
    }
    return candidate;
}

std::optional<HeaderCandidate> best_header(const std::vector<TextLine>& head, std::string_view separators,
                                           const HeadingIndex& index) {
    std::optional<HeaderCandidate> best;
    for (std::size_t i = 0; i < head.size(); ++i) {
        const std::string_view line = head[i].text;
        const bool is_no_header =
            contains(line, "://") || line.size() > 65536 || head[i].fault == TextLine::Fault::too_long;
        for (const char separator : is_no_header ? "" : separators) {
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

// In a list of redirects, "source" heads the old addresses, and "code" may head the statuses. Elsewhere they mean other
// things, so the first row decides.
void find_redirect_columns(TableLayout& layout, std::span<const TextLine> rows) {
    Cells row;
    for (std::size_t i = 0; i < rows.size() && std::ranges::all_of(row, is_filler_cell); ++i) {
        row = split_csv_line(rows[i].text, layout.separator).value_or(Cells());
    }
    const auto find_column = [&](std::string_view headings, auto fits) -> const LinkField** {
        for (std::size_t i = 0; i < std::min(row.size(), layout.columns.size()); ++i) {
            if (is_among(layout.header[i], headings) && fits(trim(row[i]))) {
                return &layout.columns[i];
            }
        }
        return nullptr;
    };
    const LinkField** source = find_column(
        "source address sourceurl sourcepath from fromurl old oldurl oldpath path redirectfrom",
        [](std::string_view cell) { return cell.starts_with('/') || cell.starts_with('^') || contains(cell, "://"); });
    if (source == nullptr) {
        // A bare word is a code only under a heading that can mean nothing else.
        const bool has_to = std::ranges::count(layout.header, "to", plain_heading) > 0;
        source = find_column(
            concat("path sourcepath oldpath redirectfrom", has_to ? " from" : ""),
            [](std::string_view cell) { return !cell.empty() && cell.find_first_of(" @") == std::string_view::npos; });
    }
    if (source == nullptr) {
        return;
    }
    const LinkField** status =
        find_column("code status statuscode httpcode httpstatus type redirecttype",
                    [](std::string_view cell) { return is_redirect_status(parse_integer(cell).value_or(0)); });
    if (status != nullptr && !layout.has("redirect_status")) {
        *status = find_link_field("redirect_status");
    }
    if (*source == nullptr && !layout.has("code") && !layout.has("short_url")) {
        *source = find_link_field("code");
    }
}

// Shlink and Dub pass a visitor's query on, and their exports do not say so.
bool is_from_shlink_or_dub(const Cells& header) {
    const auto has = [&](std::string_view headings) {
        return std::ranges::any_of(header, [&](const std::string& heading) { return is_among(heading, headings); });
    };
    const bool is_shlink = has("shortcode") && has("longurl") && has("visits visitscount");
    const bool is_dub = has("shortlink key") && has("destinationurl url") && has("createdat") && has("clicks") &&
                        has("shortlink domain");
    return is_shlink || is_dub;
}

void find_foreign_ways(TableLayout& layout) {
    Cells unread = layout.header;
    for (std::size_t i = 0; i < unread.size(); ++i) {
        unread[i] = layout.columns[i] == nullptr ? unread[i] : "";
    }
    layout.side_columns = find_side_columns(unread);
    layout.forwards_query = !layout.has("forward_query") && is_from_shlink_or_dub(layout.header);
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
    if (!head.empty() && head.front().fault == TextLine::Fault::too_long) {
        return {Error::invalid_request, concat("line ", head.front().number, " ", head.front().describe_fault())};
    }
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
                               [&](const LinkField* column) { return column != nullptr && column->name == field; });
}

std::string_view TableLayout::cell(const Cells& row, std::string_view field) const {
    return trim(whole_cell(row, field));
}

std::string_view TableLayout::whole_cell(const Cells& row, std::string_view field) const {
    for (std::size_t i = 0; i < std::min(row.size(), columns.size()); ++i) {
        if (columns[i] != nullptr && columns[i]->name == field) {
            return row[i];
        }
    }
    return {};
}

Result<std::optional<TableLayout>> find_table_layout(TextLines& lines, const ReadOptions& options) {
    HeadingIndex index = known_headings();
    const Result<std::vector<const LinkField*>> listed = read_columns_option(options.columns, index);
    if (!listed.ok()) {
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
        find_redirect_columns(*layout, std::span(head).subspan(first_row));
        if (!layout->is_own()) {
            find_foreign_ways(*layout);
        }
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
