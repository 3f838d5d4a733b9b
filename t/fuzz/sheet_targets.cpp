// Sheets of recipients, as CSV and as the parts of a workbook.
#include <zip.h>

#include <array>
#include <sstream>

#include "fuzz.hpp"
#include "transfer/links/link_file.hpp"
#include "transfer/sheets/sheet_run.hpp"

namespace shortlink::fuzz {
namespace {

constexpr auto workbook_parts = std::to_array<std::pair<const char*, std::string_view>>({
    {"sheet.xml", R"(<w><dimension ref="A1"/><sheetData><row r="1" spans="1:2"><c r="A1" t="inlineStr"><is><t>url</t>)"
                  R"(</is></c><c t="s"><v>0</v></c></row><row><c t="str"><f>B1</f><v>/a</v></c><c s="1"><v>1.5E3</v>)"
                  R"(</c><c r="D2" s="1"/></row></sheetData></w>)"},
    {"strings.xml", R"(<sst><si><r><t>ti</t></r><r><t>tle_x000D_</t></r><rPh><t>a</t></rPh></si></sst>)"},
    {"styles.xml", R"(<s><numFmt numFmtId="164" formatCode="[Red]d\-mmm&quot;h&quot;;000"/>)"
                   R"(<cellXfs><xf numFmtId="0"/><xf numFmtId="164"/></cellXfs></s>)"},
    {"book.xml", R"(<b><workbookPr date1904="1"/><sheet name="a" id="1" state="visible"/></b>)"},
    {"_rels/book.xml.rels", R"(<r><r Id="1" Type="/worksheet" Target="sheet.xml"/>)"
                            R"(<r Id="2" Type="/sharedStrings" Target="strings.xml"/>)"
                            R"(<r Id="3" Type="/styles" Target="styles.xml"/></r>)"},
    {"_rels/.rels", R"(<r><r Id="1" Type="/officeDocument" Target="book.xml"/></r>)"},
});

// Empty if the sheet is refused.
std::string with_answers(const std::string& sheet) {
    std::istringstream in(sheet);
    Result<SheetRun> run = SheetRun::open(in, {}, shorten_task({}, {}));
    if (!run.ok()) {
        require(!run.problem().detail.empty());
        return {};
    }
    std::stringstream draft;
    std::int64_t rows = 0;
    for (SheetBatch batch; !(batch = run->next_batch(3)).entries.empty(); rows += batch.data_rows) {
        batch.set_answers(Json(batch.take_questions().size(), {{"short_url", "https://s.example/a"}}));
        run->write(batch, draft);
    }
    require(rows == run->data_rows());
    std::stringstream out;
    run->finish(draft, out);
    return out.str();
}

// A fuzzer would never get past an archive's checksums.
std::string workbook_with(std::size_t changed_part, std::string_view changed_content) {
    auto parts = workbook_parts;
    parts.at(changed_part).second = changed_content;
    zip_source_t* buffer = zip_source_buffer_create(nullptr, 0, 0, nullptr);
    zip_t* archive = zip_open_from_source(buffer, ZIP_TRUNCATE, nullptr);
    zip_source_keep(buffer);
    for (const auto& [name, content] : parts) {
        zip_file_add(archive, name, zip_source_buffer(archive, content.data(), content.size(), 0), 0);
    }
    zip_close(archive);
    std::string bytes(changed_content.size() * 2 + 4096, '\0');
    zip_source_open(buffer);
    bytes.resize(static_cast<std::size_t>(zip_source_read(buffer, bytes.data(), bytes.size())));
    zip_source_close(buffer);
    zip_source_free(buffer);
    return bytes;
}

void fuzz_sheet(std::string_view input) { with_answers(std::string(input)); }

// The first byte chooses the part that the rest replaces.
void fuzz_workbook(std::string_view input) {
    if (input.empty()) {
        return;
    }
    const std::string workbook =
        workbook_with(static_cast<unsigned char>(input.front()) % workbook_parts.size(), input.substr(1));
    with_answers(workbook);
    std::istringstream in(workbook);
    if (Result<LinkFile> file = LinkFile::survey(in, {}); file.ok()) {
        file->read([](std::int64_t line, const Result<Json>& /*fields*/) { require(line > 0); });
    }
}

}  // namespace

Targets sheet_targets() {
    std::vector<std::string> parts;
    parts.reserve(workbook_parts.size());
    for (const auto& [name, content] : workbook_parts) {
        parts.push_back(static_cast<char>(parts.size()) + std::string(content));
    }
    const std::string archive = workbook_with(0, workbook_parts[0].second);
    return {
        {"sheet", fuzz_sheet, {"Title\r\nphone;url\r\n\"0\"\"07\";https://example.com/\r\n", archive}},
        {"workbook", fuzz_workbook, parts},
    };
}

}  // namespace shortlink::fuzz
