#include "transfer/workbook/workbook.hpp"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "transfer/text/sheet_row.hpp"
#include "transfer/workbook/xml_reader.hpp"

namespace shortlink {
namespace {

constexpr std::size_t most_sheets_named = 10;

// For the parts whose meaning is all in their start tags.
void for_each_tag(const ZipArchive& archive, const std::string& part, std::function<void(const XmlTag&)> visit) {
    struct Handler : XmlHandler {
        std::function<void(const XmlTag&)> visit;
        void on_start(const XmlTag& tag) override { visit(tag); }
    } handler;
    handler.visit = std::move(visit);
    XmlReader(archive.open(part), handler).read_all();
}

// The parts of one kind that `part` refers to, by their ids. The archive itself has an empty name.
std::map<std::string, std::string> related_parts(const ZipArchive& archive, const std::filesystem::path& part,
                                                 std::string_view kind) {
    std::map<std::string, std::string> parts;
    const std::string list = part.parent_path() / "_rels" / (part.filename().string() + ".rels");
    if (!archive.has(list)) {
        return parts;
    }
    for_each_tag(archive, list, [&](const XmlTag& tag) {
        if (tag.attribute("Type").ends_with(kind)) {
            const std::filesystem::path target = part.parent_path() / percent_decode(tag.attribute("Target"));
            parts.emplace(tag.attribute("Id"), target.lexically_normal().relative_path());
        }
    });
    return parts;
}

std::string related_part(const ZipArchive& archive, const std::string& part, std::string_view kind) {
    const std::map<std::string, std::string> parts = related_parts(archive, part, kind);
    return parts.empty() || !archive.has(parts.begin()->second) ? "" : parts.begin()->second;
}

// A text may come in several runs. The guide to its pronunciation, in `rPh`, is no part of it.
class SharedTextReader : public XmlHandler {
public:
    SharedTextReader(std::deque<char>& texts, std::deque<std::uint32_t>& ends) : texts_(texts), ends_(ends) {}

    void on_start(const XmlTag& tag) override {
        in_guide_ = in_guide_ || tag.name == "rPh";
        in_text_ = tag.name == "t" && !in_guide_;
    }
    void on_end(const XmlTag& tag) override {
        in_text_ = false;
        in_guide_ = in_guide_ && tag.name != "rPh";
        if (tag.name == "si") {
            ends_.push_back(static_cast<std::uint32_t>(texts_.size()));
        }
    }
    void on_text(std::string_view piece) override {
        if (in_text_) {
            texts_.insert(texts_.end(), piece.begin(), piece.end());
        }
    }

private:
    std::deque<char>& texts_;
    std::deque<std::uint32_t>& ends_;
    bool in_text_ = false;
    bool in_guide_ = false;
};

}  // namespace

Workbook::Workbook(std::istream& in, const ReadOptions& options)
    : archive_(in), most_unpacked_bytes_(options.most_unpacked_bytes) {
    if (const std::uint64_t size = archive_.unpacked_size(); size > most_unpacked_bytes_) {
        throw UnreadableSheet(concat("the workbook unpacks to ", size, " bytes; the limit is ", most_unpacked_bytes_),
                              Error::too_large);
    }
    const std::string book = related_part(archive_, "", "/officeDocument");
    if (!book.ends_with(".xml")) {
        throw UnreadableSheet(
            "the file is a ZIP archive, but no .xlsx workbook; unpack it, or save it as .xlsx or CSV");
    }
    choose_sheet(book, options);
    if (const std::string part = related_part(archive_, book, "/styles"); !part.empty()) {
        read_formats(part);
    }
    if (const std::string part = related_part(archive_, book, "/sharedStrings"); !part.empty()) {
        SharedTextReader reader(shared_texts_, shared_ends_);
        XmlReader(archive_.open(part), reader).read_all();
    }
}

void Workbook::choose_sheet(const std::string& book_part, const ReadOptions& options) {
    const std::map<std::string, std::string> parts = related_parts(archive_, book_part, "/worksheet");
    std::vector<std::string> names;
    std::string chosen;
    for_each_tag(archive_, book_part, [&](const XmlTag& tag) {
        if (const std::string_view epoch = tag.attribute("date1904"); !epoch.empty()) {
            counts_from_1904_ = epoch == "1" || epoch == "true";
        }
        const auto part = tag.name == "sheet" ? parts.find(std::string(tag.attribute("id"))) : parts.end();
        if (part == parts.end()) {
            return;
        }
        const std::string_view name = tag.attribute("name");
        const bool is_shown = tag.attribute("state").empty() || tag.attribute("state") == "visible";
        if (sheet_part_.empty() &&
            (options.sheet.empty() ? is_shown : unicode_lower(trim(name)) == unicode_lower(trim(options.sheet)))) {
            sheet_part_ = part->second;
            chosen = name;
        }
        if (is_shown && names.size() < most_sheets_named) {
            names.push_back(quote(name));
        }
    });
    if (sheet_part_.empty()) {
        throw UnreadableSheet(
            names.empty() ? "the file is no workbook, or has no sheet"
                          : concat("the workbook has no sheet ", quote(options.sheet), "; it has ", join(names, ", ")));
    }
    if (options.sheet.empty() && names.size() > 1) {
        note_ = concat("only the sheet ", quote(chosen), " is read; ", options.spell("sheet", "NAME"),
                       " chooses among ", join(names, ", "));
    }
}

void Workbook::read_formats(const std::string& part) {
    std::map<std::int64_t, NumberFormat> own;
    std::string list;  // The one that is being read.
    for_each_tag(archive_, part, [&](const XmlTag& tag) {
        const std::int64_t id = parse_integer(tag.attribute("numFmtId")).value_or(0);
        if (tag.name == "numFmts" || tag.name == "cellStyleXfs" || tag.name == "cellXfs" || tag.name == "dxfs") {
            list = tag.name;
        } else if (tag.name == "numFmt" && list == "numFmts") {
            own[id] = read_number_format(id, tag.attribute("formatCode"));
        } else if (tag.name == "xf" && list == "cellXfs") {
            formats_.push_back(own.contains(id) ? own[id] : read_number_format(id, ""));
        }
    });
}

std::string Workbook::text_of(std::string_view type, std::size_t style, std::string value) const {
    if (value.empty()) {
        return value;
    }
    if (type.empty() || type == "n") {
        return number_as_text(trim(value), style < formats_.size() ? formats_[style] : NumberFormat(),
                              counts_from_1904_);
    }
    if (type == "b") {
        return value == "0" || value == "false" ? "FALSE" : "TRUE";
    }
    if (type == "s") {
        const auto index = static_cast<std::size_t>(parse_integer(trim(value)).value_or(-1));
        if (index >= shared_ends_.size()) {
            throw UnreadableSheet(concat("the workbook is damaged: it lacks the shared text ", quote(value)));
        }
        value.assign(shared_texts_.begin() + (index == 0 ? 0 : shared_ends_[index - 1]),
                     shared_texts_.begin() + shared_ends_[index]);
    }
    return unescape_cell_text(std::move(value));
}

}  // namespace shortlink
