#include "core/transfer/link_file.hpp"

#include <algorithm>
#include <istream>
#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "core/transfer/cell_time.hpp"
#include "core/transfer/cell_values.hpp"
#include "core/transfer/link_row.hpp"

namespace shortlink {
namespace {

constexpr std::size_t most_domains_named = 10;

Problem unreadable(std::string detail) { return {Error::invalid_request, std::move(detail)}; }

bool is_blank_cell(const std::string& cell) { return trim(cell).empty(); }

bool is_filler_cell(const std::string& cell) { return trim(cell).find_first_not_of('-') == std::string_view::npos; }

// With the space, since a URL may start with two slashes.
bool is_json_comment(std::string_view line) { return trim(line).starts_with("// "); }

// Also the fence around text that was copied from Markdown, and the end-of-file byte of DOS.
bool holds_nothing(std::string_view line) {
    line = trim(line);
    return line.empty() || line.starts_with("```") || line == "\x1a";
}

std::optional<TextLine> next_filled_line(TextLines& lines) {
    std::optional<TextLine> line = lines.next();
    while (line && holds_nothing(line->text)) {
        line = lines.next();
    }
    return line;
}

Problem line_fault(const TextLine& line) {
    return unreadable(line.fault == TextLine::Fault::too_long
                          ? concat("the line is longer than ", longest_line, " bytes")
                          : "the line holds bytes that do not belong to the file's encoding");
}

Result<Json> read_json_line(std::string_view text) {
    Result<Json> fields = parse_json(text);
    if (!fields || !fields->is_object()) {
        return fields ? unreadable("the line is not a JSON object") : fields.problem();
    }
    // Tools that convert tables write 12 as 12.0 or as "12".
    for (const char* name : {"clicks", "spent_clicks", "max_clicks", "redirect_status"}) {
        const auto value = fields->find(name);
        if (value != fields->end() && (value->is_string() || value->is_number_float())) {
            const std::string spelt = value->is_string() ? value->get<std::string>() : dump_json(*value) + "e0";
            if (const std::optional<std::int64_t> count = read_count(spelt)) {
                *value = static_cast<std::uint64_t>(*count);
            }
        }
    }
    return fields;
}

TextLines lines_from_start(std::istream& in, const ReadOptions& options) {
    in.clear();
    in.seekg(0);
    return {in, options.encoding};
}

}  // namespace

std::string listed_url(std::string_view line) {
    line = trim(line);
    if (line.starts_with('"')) {
        const Cells cells = split_csv_line(line, ',').value_or(Cells());
        return cells.size() == 1 ? cells.front() : std::string(line);
    }
    return holds_nothing(line) || line.starts_with('#') ? "" : std::string(line);
}

Result<LinkFile> LinkFile::survey(std::istream& in, ReadOptions options) {
    LinkFile file(in, std::move(options));
    Refusal refusal = file.check_encoding();
    if (!refusal) {
        refusal = file.survey_rows();
    }
    return refusal ? Result<LinkFile>(*refusal) : std::move(file);
}

Refusal LinkFile::check_encoding() {
    TextLines lines = lines_from_start(*in_, options_);
    while (const std::optional<TextLine> line = lines.next()) {
        if (!lines.binary_kind().empty()) {
            return unreadable(concat("the file is ", lines.binary_kind()));
        }
        if (line->fault == TextLine::Fault::encoding && !lines.is_encoding_certain()) {
            return Problem{Error::invalid_request,
                           concat("line ", line->number, " is not UTF-8; name the file's encoding, as with ",
                                  options_.spell("encoding", "windows-1252"), ", or have only such lines refused with ",
                                  options_.spell("encoding", "utf-8")),
                           "encoding"};
        }
        last_line_ = line->number;
    }
    return {};
}

Result<TextLines> LinkFile::start_at_rows() {
    TextLines lines = lines_from_start(*in_, options_);
    std::optional<TextLine> first = next_filled_line(lines);
    while (first && is_json_comment(first->text)) {
        first = next_filled_line(lines);
    }
    if (!first) {
        // An export of no links is empty in JSON Lines.
        format_ = options_.format.value_or(FileFormat::csv);
        if (format_ == FileFormat::csv) {
            return unreadable("the file is empty");
        }
        return lines;
    }
    const std::string_view start = trim(first->text);
    if (!options_.format && (start == "{" || start == "[" || start.starts_with("[{"))) {
        return unreadable(
            "the file is one JSON document; JSON Lines has one link on each line, as `jq -c '.[]'` writes");
    }
    format_ = options_.format.value_or(start.starts_with('{') ? FileFormat::jsonl : FileFormat::csv);
    lines.put_back(std::move(*first));
    if (format_ == FileFormat::csv) {
        std::optional<TableLayout> layout;
        if (Refusal refusal = assign(layout, find_table_layout(lines, options_))) {
            return *refusal;
        }
        format_ = layout ? FileFormat::csv : FileFormat::urls;
        layout_ = layout.value_or(TableLayout());
    }
    return lines;
}

Refusal LinkFile::survey_rows() {
    Result<TextLines> lines = start_at_rows();
    if (!lines) {
        return lines.problem();
    }
    if (!options_.domain.empty() && !layout_.has("short_url") && !layout_.has("domain")) {
        return field_problem("domain", "cannot choose rows, since no column holds the short link or its domain");
    }
    DateOrderSurvey dates;
    while (const std::optional<TextLine> line = next_filled_line(*lines)) {
        ++rows_;
        if (format_ != FileFormat::csv) {
            continue;
        }
        const Cells cells = read_csv_row(*line, *lines, layout_.separator).value_or(Cells());
        for (std::size_t i = 0; i < std::min(cells.size(), layout_.columns.size()); ++i) {
            if (layout_.columns[i] != nullptr && layout_.columns[i]->kind == CellKind::time) {
                dates.see(trim(cells[i]), line->number);
            }
        }
    }
    return options_.date_order ? Refusal() : assign(options_.date_order, dates.conclude(options_));
}

void LinkFile::read(const Visitor& visit) {
    Result<TextLines> lines = start_at_rows();
    if (!lines) {
        throw std::runtime_error("the file changed while it was read: " + lines.problem().detail);
    }
    while (const std::optional<TextLine> line = next_filled_line(*lines)) {
        if (format_ == FileFormat::csv) {
            read_table_row(*line, *lines, visit);
        } else if (line->fault != TextLine::Fault::none) {
            visit(line->number, line_fault(*line));
        } else if (format_ == FileFormat::jsonl) {
            if (!is_json_comment(line->text)) {
                visit(line->number, read_json_line(line->text));
            }
        } else if (const std::string url = listed_url(line->text); !url.empty()) {
            visit(line->number, Json{{"url", url}});
        }
    }
}

void LinkFile::read_table_row(const TextLine& line, TextLines& lines, const Visitor& visit) {
    const std::optional<Cells> cells = read_csv_row(line, lines, layout_.separator);
    if (line.fault != TextLine::Fault::none) {
        return visit(line.number, line_fault(line));
    }
    if (!cells) {
        return visit(line.number, unreadable(R"(a quote is not closed; inside quotes, a quote is written "")"));
    }
    if (std::ranges::all_of(*cells, is_filler_cell) || *cells == layout_.header) {
        return;
    }
    if (is_sum(*cells)) {
        sum_line_ = line.number;
        return;
    }
    if (const Refusal refusal = check_width(*cells, line)) {
        return visit(line.number, *refusal);
    }
    Result<std::vector<Json>> links = links_in_row(*cells, layout_, options_);
    if (!links) {
        return visit(line.number, links.problem());
    }
    for (Json& fields : *links) {
        if (is_wanted(fields)) {
            visit(line.number, std::move(fields));
        }
    }
}

// People leave out empty cells at the end of a row, so a short row is suspect only where the file breaks off.
Refusal LinkFile::check_width(const Cells& cells, const TextLine& line) const {
    const std::size_t width = layout_.columns.size();
    if (cells.size() > width &&
        !std::all_of(cells.begin() + static_cast<std::ptrdiff_t>(width), cells.end(), is_blank_cell)) {
        return unreadable(concat("the row has ", cells.size(), " cells for ", width,
                                 " columns; put quotes around a cell that holds the separator"));
    }
    if (cells.size() < width && line.end == 0 && line.number == last_line_) {
        return unreadable(concat("the file breaks off after ", cells.size(), " of the row's ", width,
                                 " cells; if the row is whole, add a line end"));
    }
    return {};
}

// A row that starts with the word and has no destination.
bool LinkFile::is_sum(const Cells& cells) const {
    const auto label = std::ranges::find_if_not(cells, is_blank_cell);
    const std::string word = ascii_lower(trim(*label).substr(0, trim(*label).find(':')));
    if (word != "total" && word != "totals" && word != "grand total" && word != "sum") {
        return false;
    }
    for (std::size_t i = 0; i < std::min(cells.size(), layout_.columns.size()); ++i) {
        if (layout_.columns[i] != nullptr && layout_.columns[i]->field == "url") {
            return &cells[i] == &*label || is_filler_cell(cells[i]);
        }
    }
    return true;
}

bool LinkFile::is_wanted(Json& fields) {
    const std::string domain = fields.value("domain", "");
    fields.erase("domain");
    if (!domain.empty() && domains_.size() < most_domains_named) {
        domains_.insert(domain);
    }
    const bool wanted = options_.domain.empty() || domain == options_.domain;
    on_other_domains_ += wanted ? 0 : 1;
    return wanted;
}

std::vector<std::string> LinkFile::notes() const {
    std::vector<std::string> notes;
    std::vector<std::string> unread;
    for (std::size_t i = 0; i < layout_.header.size(); ++i) {
        if (layout_.columns[i] == nullptr && !is_blank_cell(layout_.header[i])) {
            unread.push_back(quote(trim(layout_.header[i])));
        }
    }
    if (!unread.empty()) {
        notes.push_back(concat("these columns are not read: ", join(unread, ", ")));
    }
    if (!unread.empty() && !layout_.has("code") && !layout_.has("short_url")) {
        notes.push_back(concat("no column is known to hold codes, so new ones are made; to keep old ones, use ",
                               options_.spell("columns", "code=HEADING")));
    }
    if (sum_line_ > 0) {
        notes.push_back(concat("line ", sum_line_, " holds totals, and is not read"));
    }
    std::vector<std::string> domains;
    std::ranges::transform(domains_, std::back_inserter(domains), quote);
    if (on_other_domains_ > 0) {
        notes.push_back(
            concat("links on other domains are left out: ", on_other_domains_, "; the file has ", join(domains, ", ")));
    } else if (domains.size() > 1) {
        notes.push_back(concat("the links of ", join(domains, ", "), " now share one space of codes; ",
                               options_.spell("domain", "HOST"), " imports one domain"));
    }
    return notes;
}

}  // namespace shortlink
