// LinkFile's first reading, which finds the format and refuses a file that is ambiguous or incomplete.
#include <algorithm>
#include <istream>
#include <nlohmann/json.hpp>

#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "transfer/links/file_lines.hpp"
#include "transfer/links/link_file.hpp"
#include "transfer/links/link_row.hpp"
#include "transfer/text/cell_values.hpp"

namespace shortlink {
namespace {

// Whether it is all that stays of an export that was cut before its first mark.
bool is_stump_of_export(std::string_view line) {
    std::string header;
    append_csv_header(header);
    return header.starts_with(line) || marked_line_start.starts_with(line);
}

}  // namespace

Result<LinkFile> LinkFile::survey(std::istream& in, ReadOptions options) {
    LinkFile file(in, std::move(options));
    try {
        if (file.options_.format == FileFormat::xlsx || is_zip_archive(in)) {
            file.open_worksheet();
        }
        const Refusal refusal = file.survey_text();
        return refusal ? Result<LinkFile>(*refusal) : std::move(file);
    } catch (const UnreadableSheet& error) {
        return error.problem();
    }
}

void LinkFile::open_worksheet() {
    worksheet_ = std::make_unique<WorksheetText>(*in_, options_);
    in_ = &worksheet_->stream();
    options_.format = options_.format == FileFormat::xlsx ? std::nullopt : options_.format;
    options_.encoding.clear();
    options_.separator = ',';
}

Refusal LinkFile::survey_text() {
    Refusal refusal = check_encoding();
    if (!refusal) {
        refusal = survey_rows();
    } else if (ends_inside_character_) {
        // If the file is an export that was cut, naming an encoding would not help.
        const Refusal cut = survey_rows();
        refusal = cut && cut->field == "partial" ? cut : refusal;
    }
    if (refusal && worksheet_ && !worksheet_->note().empty()) {
        refusal->detail += "; " + worksheet_->note();
    }
    return refusal;
}

Refusal LinkFile::check_encoding() {
    TextLines lines = lines_from_start(*in_, options_);
    while (const std::optional<TextLine> line = lines.next()) {
        last_line_ = line->number;
        if (!lines.binary_kind().empty()) {
            return unreadable(concat("the file is ", lines.binary_kind()));
        }
        if (line->fault == TextLine::Fault::encoding && lines.encoding().empty()) {
            ends_inside_character_ = line->end == 0;
            const bool has_zero_byte = line->text.find('\0') != std::string::npos;
            return unknown_encoding(concat("line ", line->number, " is not UTF-8",
                                           has_zero_byte ? " text, since it holds a zero byte" : ""),
                                    options_);
        }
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
    if (is_unfinished(*first) && is_stump_of_export(start)) {
        marks_.see_break();
        if (Refusal refusal = marks_.conclude(options_)) {
            return *refusal;
        }
    }
    const FileFormat by_lines = start.starts_with('{') ? FileFormat::jsonl : FileFormat::csv;
    format_ = options_.format.value_or(starts_json_document(*first) ? FileFormat::json : by_lines);
    lines.put_back(std::move(*first));
    if (format_ == FileFormat::csv && !options_.format && options_.columns.empty() && options_.separator == 0) {
        format_ = recognise_redirect_file(lines).value_or(FileFormat::csv);
    }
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
    if (!lines.ok()) {
        return lines.problem();
    }
    if (!options_.domain.empty() && !is_redirect_file() && !layout_.has("short_url") && !layout_.has("domain")) {
        return field_problem("domain", "cannot choose rows, since no column holds the short link or its domain");
    }
    if (format_ != FileFormat::json) {
        return survey_lines(*lines);
    }
    const Refusal refusal = read_document([&](const TextLine& item) {
        ++rows_;
        survey_object(item);
    });
    return refusal ? refusal : marks_.conclude(options_);
}

Refusal LinkFile::survey_lines(TextLines& lines) {
    if (layout_.has(export_mark_field)) {
        marks_.expect();
    }
    DateOrderSurvey dates;
    bool is_own_json = false;
    while (const std::optional<TextLine> line = next_filled_line(lines)) {
        if (format_ == FileFormat::csv) {
            survey_table_row(*line, lines, dates);
        } else if (format_ == FileFormat::jsonl) {
            survey_object(*line);
            is_own_json = is_own_json || (rows_ == 0 && contains(line->text, R"("spent_clicks")"));
            if (is_own_json && is_unfinished(*line) && !parse_json(line->text).ok()) {
                marks_.see_break();
            }
        }
        ++rows_;
    }
    if (Refusal refusal = marks_.conclude(options_)) {
        return refusal;
    }
    return options_.date_order ? Refusal() : assign(options_.date_order, dates.conclude(options_));
}

void LinkFile::survey_table_row(const TextLine& line, TextLines& lines, DateOrderSurvey& dates) {
    const Cells cells = read_csv_row(line, lines, layout_.separator).value_or(Cells());
    for (std::size_t i = 0; i < std::min(cells.size(), layout_.columns.size()); ++i) {
        if (layout_.columns[i] != nullptr && layout_.columns[i]->type == FieldType::time) {
            dates.see(trim(cells[i]), line.number);
        }
    }
    if (const bool is_deleted = says_deleted(cells); is_deleted || !last_rows_.empty()) {
        survey_code(without_formula_guard(layout_.whole_cell(cells, "code")), line.number, is_deleted);
    }
    if (!marks_.is_export()) {
        if (is_unfinished(line) && layout_.is_own() && cells.size() < layout_.columns.size()) {
            marks_.see_break();
        }
    } else if (!std::ranges::all_of(cells, is_blank_cell) && cells != layout_.header) {
        marks_.see_row(layout_.cell(cells, export_mark_field));
    }
}

void LinkFile::survey_object(const TextLine& object) {
    marks_.see_object(object);
    if (last_rows_.empty() && !contains(object.text, R"("deleted")")) {
        return;
    }
    const Result<Json> fields = read_json_line(object);
    if (fields.ok() && fields->value("code", Json()).is_string()) {
        survey_code(fields->at("code").get<std::string>(), object.number, fields->value("deleted", Json()) == true);
    }
}

void LinkFile::survey_code(std::string_view code, std::int64_t line, bool is_deleted) {
    if (is_deleted || last_rows_.contains(code)) {
        last_rows_[std::string(code)] = {line, is_deleted};
    }
}

Refusal LinkFile::read_document(const JsonItems::Visitor& visit) {
    std::int64_t count = 0;
    JsonItems items([&](TextLine item) {
        item.number = last_line_ == 1 ? ++count : item.number;
        visit(item);
    });
    TextLines lines = lines_from_start(*in_, options_);
    Refusal refusal = items.read(lines);
    has_next_page_ = items.has_next_page();
    return refusal;
}

}  // namespace shortlink
