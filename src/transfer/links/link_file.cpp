#include "transfer/links/link_file.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/crypto.hpp"
#include "core/code/path_code.hpp"
#include "core/link/url.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "transfer/links/file_lines.hpp"
#include "transfer/links/link_row.hpp"
#include "transfer/text/cell_values.hpp"

namespace shortlink {
namespace {

constexpr std::size_t most_domains_named = 10;

std::string_view text_of(const Json& fields, const char* name) {
    const auto found = fields.find(name);
    return found != fields.end() && found->is_string() ? found->get_ref<const std::string&>() : std::string_view();
}

// Rows that have a click limit and no code each stand for a link of their own, however alike they are. Their numbers
// let a second import tell them apart.
void number_occurrence(Json& fields, std::map<std::string, std::int64_t>& seen) {
    const auto is_set = [&](const char* name) { return fields.contains(name) && !fields[name].is_null(); };
    if (!is_set("max_clicks") || is_set("code") || is_set("occurrence")) {
        return;
    }
    // Only what has one spelling tells rows apart here, or two rows for the same link could get the same number.
    const Result<std::string> url = check_url(text_of(fields, "url"), Policy());
    fields["occurrence"] = ++seen[digest({url.ok() ? *url : text_of(fields, "url"), text_of(fields, "title"),
                                          text_of(fields, "campaign"), text_of(fields, "channel")})];
}

// `blog/*` may lead to `/blog/index`, and `page` to `/page?v=2`, but only once those are links. Until then it is a
// cycle.
bool may_need_later_rows(const Json& fields) {
    const std::string_view code = text_of(fields, "code");
    const std::string_view url = text_of(fields, "url");
    const bool adds_query =
        !code.empty() && contains(url, "?") && url.substr(0, url.find('?')).ends_with(code_in_url(code));
    return is_prefix_code(code) || adds_query;
}

}  // namespace

void LinkFile::read(const Visitor& visit) {
    std::map<std::string, std::int64_t> occurrences;
    std::vector<std::pair<std::int64_t, Json>> held_back;
    read_rows([&](std::int64_t line, Result<Json> fields) {
        if (fields.ok() && is_overruled_below(line, *fields)) {
            ++(fields->value("deleted", Json()) == true ? revived_meanwhile_ : deleted_meanwhile_);
            return;
        }
        if (fields.ok()) {
            fields->erase(export_mark_field);
            number_occurrence(*fields, occurrences);
        }
        if (fields.ok() && !options_.keeps_order && may_need_later_rows(*fields)) {
            held_back.emplace_back(shown_number(line), std::move(*fields));
        } else {
            visit(shown_number(line), std::move(fields));
        }
    });
    std::ranges::stable_sort(held_back, std::greater(), [](const auto& row) {
        const std::string_view code = text_of(row.second, "code");
        return is_prefix_code(code) ? code.size() : code.npos;
    });
    for (auto& [line, fields] : held_back) {
        visit(line, std::move(fields));
    }
}

void LinkFile::read_rows(const Visitor& visit) {
    if (format_ != FileFormat::json) {
        return read_lines(visit);
    }
    if (const Refusal refusal = read_document([&](const TextLine& item) { read_object(item, visit); })) {
        throw std::runtime_error("the file changed while it was read: " + refusal->detail);
    }
}

void LinkFile::read_object(const TextLine& object, const Visitor& visit) {
    Result<Json> fields = read_json_line(object);
    row_notes_.start_row(object.number);
    const Refusal refusal = fields.ok() ? read_foreign_members(*fields, options_, row_notes_) : Refusal();
    visit(object.number, refusal ? Result<Json>(*refusal) : std::move(fields));
}

void LinkFile::read_redirect_file(TextLines& lines, const Visitor& visit) {
    const Visitor if_wanted = [&](std::int64_t line, Result<Json> fields) {
        // A source without a host holds on every domain.
        if (!fields.ok() || !fields->contains("domain") || is_wanted(*fields)) {
            visit(line, std::move(fields));
        }
    };
    line_notes_ = format_ == FileFormat::nginx_map ? read_nginx_map(lines, if_wanted)
                                                   : read_redirects(lines, options_, if_wanted);
}

// An export lists a link that is deleted while it runs first as live, and further down as deleted. For one that is
// undeleted, it is the other way round.
bool LinkFile::is_overruled_below(std::int64_t line, const Json& fields) const {
    if (last_rows_.empty() || !fields.value("code", Json()).is_string()) {
        return false;
    }
    const auto last = last_rows_.find(fields.at("code").get_ref<const std::string&>());
    return last != last_rows_.end() && last->second.line >= line &&
           last->second.is_deleted != (fields.value("deleted", Json()) == true);
}

void LinkFile::read_lines(const Visitor& visit) {
    Result<TextLines> lines = start_at_rows();
    if (!lines.ok()) {
        throw std::runtime_error("the file changed while it was read: " + lines.problem().detail);
    }
    if (is_redirect_file()) {
        return read_redirect_file(*lines, visit);
    }
    while (const std::optional<TextLine> line = next_filled_line(*lines)) {
        if (format_ == FileFormat::csv) {
            read_table_row(*line, *lines, visit);
        } else if (line->fault != TextLine::Fault::none) {
            visit(line->number, line_fault(*line));
        } else if (format_ == FileFormat::jsonl) {
            if (!is_json_comment(line->text)) {
                read_object(*line, visit);
            }
        } else if (const std::string url = listed_url(line->text);
                   url.starts_with('/') && words_before_comment(url).size() > 1) {
            visit(line->number,
                  unreadable(concat("the line looks like a rule, in a list of URLs; name the format, as with ",
                                    options_.spell("format", "redirects"))));
        } else if (!url.empty()) {
            visit(line->number, Json{{"url", url}});
        }
    }
}

bool LinkFile::says_deleted(const Cells& cells) const {
    const std::string_view cell = layout_.cell(cells, "deleted");
    return !cell.empty() && read_switch(cell) == true;
}

void LinkFile::read_table_row(const TextLine& line, TextLines& lines, const Visitor& visit) {
    const std::optional<Cells> cells = read_csv_row(line, lines, layout_.separator);
    if (line.fault != TextLine::Fault::none) {
        return visit(line.number, line_fault(line));
    }
    if (!cells) {
        return visit(line.number, unreadable(std::string(unclosed_quote)));
    }
    if (std::ranges::all_of(*cells, is_filler_cell) || *cells == layout_.header) {
        return;
    }
    if (is_sum(*cells) && !says_deleted(*cells)) {
        sum_line_ = line.number;
        return;
    }
    if (const Refusal refusal = check_width(*cells, line)) {
        return visit(line.number, *refusal);
    }
    row_notes_.start_row(shown_number(line.number));
    Result<std::vector<Json>> links = links_in_row(*cells, layout_, options_, row_notes_);
    if (!links.ok()) {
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
    if (Refusal refusal = worksheet_ ? Refusal() : check_not_wider(cells, width)) {
        return refusal;
    }
    if (cells.size() < width && is_unfinished(line)) {
        return unreadable(concat("the file breaks off after ", cells.size(), " of the row's ", width,
                                 " cells; if the row is whole, add a line end"));
    }
    return {};
}

// A row of totals starts with a word such as "Total", and has no destination.
bool LinkFile::is_sum(const Cells& cells) const {
    const auto label = std::ranges::find_if_not(cells, is_blank_cell);
    const std::string word = ascii_lower(trim(*label).substr(0, trim(*label).find(':')));
    if (word != "total" && word != "totals" && word != "grand total" && word != "sum") {
        return false;
    }
    for (std::size_t i = 0; i < std::min(cells.size(), layout_.columns.size()); ++i) {
        if (layout_.columns[i] != nullptr && layout_.columns[i]->name == "url") {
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
    // A deleted code has no short link that could tell its domain.
    const bool wanted = options_.domain.empty() || fields.value("deleted", Json()) == true || domain == options_.domain;
    on_other_domains_ += wanted ? 0 : 1;
    return wanted;
}

std::vector<std::string> LinkFile::notes() const {
    std::vector<std::string> notes = line_notes_;
    std::ranges::move(row_notes_.sentences(), std::back_inserter(notes));
    if (worksheet_ && !worksheet_->note().empty()) {
        notes.push_back(worksheet_->note());
    }
    std::vector<std::string> unread;
    for (std::size_t i = 0; i < layout_.header.size(); ++i) {
        if (layout_.columns[i] == nullptr && !is_blank_cell(layout_.header[i]) &&
            std::ranges::count(layout_.side_columns, i, &SideColumn::place) == 0) {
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
        notes.push_back(concat("line ", shown_number(sum_line_), " holds totals, and is not read"));
    }
    if (revived_meanwhile_ > 0) {
        notes.push_back(
            concat("deleted codes that the file lists again as links arrive as links: ", revived_meanwhile_));
    }
    if (deleted_meanwhile_ > 0) {
        notes.push_back(concat("links that the file lists again as deleted arrive as deleted: ", deleted_meanwhile_));
    }
    if (has_next_page_) {
        notes.emplace_back(
            "the file is a page with a next_cursor, so more links follow that it does not hold; an export has all");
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
