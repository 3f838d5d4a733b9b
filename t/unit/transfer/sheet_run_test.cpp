// A sheet comes back as it was saved, with the answers in it.
#include "transfer/sheets/sheet_run.hpp"

#include <sstream>

#include "core/text/text.hpp"
#include "unit.hpp"

namespace shortlink {
namespace {

// Each row's short URL is its destination, or with `member` its id.
std::string shortened(const std::string& text, const ReadOptions& options = {}, const ShortenOptions& shorten = {},
                      const char* member = "url") {
    std::istringstream in(text);
    Result<SheetRun> run = SheetRun::open(in, options, shorten_task(shorten, options));
    if (!run.ok()) {
        return "refused: " + run.problem().detail;
    }
    std::stringstream draft;
    for (SheetBatch batch; !(batch = run->next_batch(2)).entries.empty();) {
        Json answers = Json::array();
        for (const Json& question : batch.take_questions()) {
            answers.push_back({{"short_url", question[member]}});
        }
        batch.set_answers(answers);
        run->write(batch, draft);
    }
    std::ostringstream out;
    run->finish(draft, out);
    return out.str();
}

std::string in_utf16(std::string_view ascii) {
    std::string wide = "\xff\xfe";
    for (const char c : ascii) {
        wide.append(1, c).append(1, '\0');
    }
    return wide;
}

}  // namespace

TEST(a_sheet_keeps_its_separator_its_quotes_and_its_line_ends) {
    EXPECT_EQUAL(shortened("\ufeff\"n\";url\r\n\"007\";/a\r\n\r\n 1,5 ;/b"),
                 "\ufeff\"n\";url;short_url;error\r\n\"007\";/a;/a;\r\n\r\n 1,5 ;/b;/b;");
    EXPECT_EQUAL(shortened("url\tn\r/a\t\"x\r\n\"\"y\"\"\"\r/b\r"),
                 "url\tn\tshort_url\terror\r/a\t\"x\r\n\"\"y\"\"\"\t/a\t\r/b\t\t/b\t\r");
    EXPECT_EQUAL(shortened("sep=|\nSpring, 2024\n\nn|url\n=1+1|/a\n|\n"),
                 "sep=|\nSpring, 2024\n\nn|url|short_url|error\n=1+1|/a|/a|\n|\n");
}

TEST(a_sheet_keeps_its_encoding) {
    EXPECT_EQUAL(shortened(in_utf16("n\turl\r\n1\t/a\r\n")), in_utf16("n\turl\tshort_url\terror\r\n1\t/a\t/a\t\r\n"));
    EXPECT_EQUAL(shortened("n,url\n\xb6\xc1\x81\x7c,/a\n", {.encoding = "gb18030"}),
                 "n,url,short_url,error\n\xb6\xc1\x81\x7c,/a,/a,\n");
    EXPECT(shortened("n,url\n\xe9,/a\nb,/b\n", {.encoding = "utf-8"})
               .ends_with("\xe9,/a,,the row holds bytes that do not belong to the file's encoding\nb,/b,/b,\n"));
}

TEST(utf8_beyond_ascii_gets_the_one_mark_by_which_excel_knows_it) {
    for (const std::string mark : {"", "\ufeff"}) {
        EXPECT_EQUAL(shortened(mark + "n,url\n张三,/a\n"), "\ufeffn,url,short_url,error\n张三,/a,/a,\n");
    }
}

TEST(a_title_above_the_header_gets_no_link_even_where_no_column_is_read) {
    EXPECT_EQUAL(shortened("Spring\nphone;name\n5550100;Ann\n", {}, {.url = "/a"}),
                 "Spring\nphone;name;short_url;error\n5550100;Ann;/a;\n");
    EXPECT_EQUAL(shortened("Spring\n\nphone\n5550100\n", {}, {.url = "/a"}),
                 "Spring\n\nphone,short_url,error\n5550100,/a,\n");
    EXPECT_EQUAL(shortened("phone\n\n5550100\n", {}, {.url = "/a"}), "phone,short_url,error\n\n5550100,/a,\n");
}

TEST(a_malformed_row_costs_only_itself) {
    const std::string result = shortened("n,url\n\"open,/a\nx,y,/b\n\"ok\",/c\n");
    EXPECT(result.starts_with("n,url,,short_url,error\n\"\"\"open\",/a,,,\"a quote is not closed"));
    EXPECT(contains(result, "\nx,y,/b,,the row has 3 cells for 2 columns") ||
           contains(result, "\nx,y,/b,,\"the row has 3 cells"));
    EXPECT(result.ends_with("\n\"ok\",/c,,/c,\n"));
}

TEST(no_cell_of_the_user_is_replaced_and_none_of_ours_is_a_formula) {
    EXPECT_EQUAL(shortened("url,error\n/a,mine\n"), "url,error,short_url,error\n/a,mine,/a,\n");
    EXPECT_EQUAL(shortened("url,error,short_url,error\n/a,mine,/old,x\n"), "url,error,short_url,error\n/a,mine,/a,\n");
    EXPECT_EQUAL(shortened("short_url,url\n,=1\n"), "short_url,url,error\n'=1,=1,\n");
}

// A later release must find the links that this one made.
TEST(the_id_of_a_row_never_changes_and_does_not_depend_on_how_it_was_saved) {
    const std::string id = "592a3479cffb47a51f557273";
    EXPECT_EQUAL(shortened("n,url\n007,/a\n007,/a\n", {}, {}, "external_id"),
                 concat("n,url,short_url,error\n007,/a,", id, "-1,\n007,/a,", id, "-2,\n"));
    EXPECT(contains(shortened("Title\r\nn;url;\r\n1;/b;\r\n\"007\";/a;\r\n", {}, {}, "external_id"), id + "-1"));
}

}  // namespace shortlink
