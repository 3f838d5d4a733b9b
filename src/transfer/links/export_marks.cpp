#include "transfer/links/export_marks.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/json.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace shortlink {

std::string export_mark(std::int64_t row, bool is_last) {
    return concat(row == 1 ? "start" : "", row == 1 && is_last ? " " : "", is_last ? concat(row, " end") : "");
}

void ExportMarks::see_row(std::string_view mark) {
    ++rows_;
    if (mark.empty()) {
        return;
    }
    const std::vector<std::string_view> words = split(mark, ' ');
    starts_ += words.front() == "start" ? 1 : 0;
    if (words.size() > 1 && words.back() == "end") {
        ++ends_;
        promised_rows_ += std::clamp<std::int64_t>(parse_integer(words[words.size() - 2]).value_or(0), 0, INT32_MAX);
    }
}

void ExportMarks::see_object(const TextLine& object) {
    const std::string_view text = object.text;
    constexpr std::string_view quoted_name = marked_line_start.substr(1, export_mark_field.size() + 2);
    const std::size_t place = text.find(quoted_name);
    if (place == std::string_view::npos) {
        return;
    }
    // The field is an export's signature only in the first place. A program that sends an export's rows in parts, as
    // it has parsed and written them again, is thus not taken for a file that was cut.
    is_export_ = is_export_ || trim(text.substr(0, place)) == "{";
    if (text.substr(place + quoted_name.size()).starts_with(":null")) {
        return see_row("");
    }
    const Result<Json> fields = parse_json(text);
    if (!fields.ok() && unreadable_mark_.empty()) {
        unreadable_mark_ =
            concat("the mark in line ", object.number, " cannot be read, since ", fields.problem().detail);
    } else if (fields.ok() && fields->contains(export_mark_field)) {
        const Json& mark = fields->at(export_mark_field);
        see_row(mark.is_string() ? mark.get<std::string>() : "");
    }
}

std::string ExportMarks::what_is_missing() const {
    if (breaks_off_) {
        return "it breaks off inside a line";
    }
    if (!is_export_) {
        return {};
    }
    if (!unreadable_mark_.empty() && (ends_ == 0 || ends_ != starts_)) {
        return unreadable_mark_;
    }
    if (ends_ == 0 || ends_ < starts_) {
        return "its last row is missing";
    }
    if (starts_ < ends_) {
        return "its first row is missing";
    }
    return rows_ < promised_rows_ ? concat("it has ", rows_, " of its ", promised_rows_, " rows") : "";
}

Refusal ExportMarks::conclude(const ReadOptions& options) const {
    const std::string missing = options.partial ? "" : what_is_missing();
    if (missing.empty()) {
        return {};
    }
    return Problem{
        Error::invalid_request,
        concat("the export is incomplete: ", missing, "; export it again, or if rows were left out on purpose, use ",
               options.on_command_line ? "--partial" : "partial=true"),
        "partial"};
}

}  // namespace shortlink
