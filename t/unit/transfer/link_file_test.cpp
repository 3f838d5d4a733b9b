#include "transfer/links/link_file.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "transfer/links/link_row.hpp"
#include "unit.hpp"

namespace shortlink {
namespace {

// A line for each link, with its values in the order of their names, and for each refusal.
std::string links_in(const std::string& text, const ReadOptions& options = {}) {
    std::istringstream in(text);
    Result<LinkFile> file = LinkFile::survey(in, options);
    if (!file.ok()) {
        return "refused: " + file.problem().detail;
    }
    std::string out;
    file->read([&](std::int64_t line, const Result<Json>& fields) {
        out += fields.ok() ? "" : concat("line ", line, ": ", fields.problem().detail, " ");
        for (const Json& value : fields.ok() ? *fields : Json()) {
            out += (value.is_string() ? value.get<std::string>() : dump_json(value)) + " ";
        }
        out.back() = '\n';
    });
    return out;
}

std::string widened(std::string_view ascii, std::size_t zeros_before, std::size_t zeros_after) {
    std::string wide;
    for (const char c : ascii) {
        wide.append(zeros_before, '\0').append(1, c).append(zeros_after, '\0');
    }
    return wide;
}

}  // namespace

TEST(a_table_reads_the_same_however_it_was_saved) {
    const std::string plain = "code,url\na,http://x.example/1\nb,http://x.example/2\n";
    for (const std::string& text : std::vector<std::string>{
             plain, "\xef\xbb\xbf" + plain, "\xff\xfe" + widened(plain, 0, 1), "\xfe\xff" + widened(plain, 1, 0),
             std::string("\xff\xfe\0\0", 4) + widened(plain, 0, 3),
             "code;url\ra;http://x.example/1\rb;http://x.example/2",
             "code\turl\r\na\thttp://x.example/1\n \nb\thttp://x.example/2\r\n",
             "Long_URL | SHORT code\nhttp://x.example/1 | a\nhttp://x.example/2 | b\n",
             "sep=:\ncode:url\na:\"http://x.example/1\"\nb:\"http://x.example/2\"\n",
             "URL\nExported from,https://s.example/\n\n" + plain + ",\n,,\n", "```csv\n" + plain + "```\n",
             "\"code\", \"url\",\n\"a\", \"http://x.example/1\",\n\"b\", \"http://x.example/2\",\n",
             "code,url\na,http://x.example/1\n\ufeffcode,url\nb,http://x.example/2\n",
             "url,long url\ns.example/a,http://x.example/1\ns.example/b,http://x.example/2\n",
             "slug,link,notes\na,http://x.example/1,5\" disk\nb,http://x.example/2\n"}) {
        EXPECT_EQUAL(links_in(text), "a http://x.example/1\nb http://x.example/2\n");
    }
}

TEST(utf16_without_a_mark_is_read_only_when_it_is_named) {
    for (const char* plain : {"code,url\na,u\n", "x.example/a", "{\"url\":\"u\"}\n"}) {
        for (const std::string& text : {widened(plain, 0, 1), widened(plain, 1, 0), widened(plain, 0, 3)}) {
            EXPECT(links_in(text).starts_with("refused: line 1 is not UTF-8 text, since it holds a zero byte"));
            EXPECT(contains(links_in(text, {.on_command_line = true}), "--encoding utf-16le"));
        }
        EXPECT_EQUAL(links_in(widened(plain, 0, 1), {.encoding = "utf-16le"}), links_in(plain));
        EXPECT_EQUAL(links_in(widened(plain, 1, 0), {.encoding = "utf-16be"}), links_in(plain));
    }
}

TEST(characters_and_line_ends_may_straddle_two_reads) {
    for (std::size_t padding = 32740; padding < 32770; ++padding) {
        std::istringstream in("\xff\xfe" + widened(std::string(padding, 'x'), 0, 1) + "\x3c\xd8\x89\xdf" +
                              widened("\r\nz", 0, 1));
        TextLines lines(in, "");
        EXPECT(lines.next().value().text == std::string(padding, 'x') + "🎉");
        EXPECT_EQUAL(lines.next().value().text, "z");
        EXPECT(!lines.next());
    }
}

TEST(a_stray_quote_costs_one_row) {
    EXPECT_EQUAL(links_in("code,url,title\na,u,\"open\nb,u,plain\nc,u,\"two\nlines\"\nd,u,x,y\n"),
                 "line 2: a quote is not closed; inside quotes, a quote is written \"\"\nb plain u\nc two\nlines u\n"
                 "line 6: the row has 4 cells for 3 columns; put quotes around a cell that holds the separator\n");
}

TEST(a_file_that_breaks_off_does_not_yield_half_a_url) {
    EXPECT(links_in("code,url,clicks\na,http://x.exam").starts_with("line 2: the file breaks off"));
}

TEST(one_date_anywhere_in_a_file_settles_day_and_month) {
    const std::string start = "url,date\nu,01/02/2024\n";
    EXPECT_EQUAL(links_in(start + "u,31/01/2024\n"), "2024-02-01T00:00:00Z u\n2024-01-31T00:00:00Z u\n");
    EXPECT_EQUAL(links_in(start + "u,1/31/2024\n"), "2024-01-02T00:00:00Z u\n2024-01-31T00:00:00Z u\n");
    EXPECT_EQUAL(links_in("url,date\nu,02/02/2024\n"), "2024-02-02T00:00:00Z u\n");
    EXPECT_EQUAL(links_in(start, {.date_order = DateOrder::mdy}), "2024-01-02T00:00:00Z u\n");
    EXPECT(contains(links_in(start), "line 2: the date \"01/02/2024\" can have the day or the month first"));
    EXPECT(contains(links_in("url,date\nu,24/03/05\n"), "date_order=dmy or date_order=ymd"));
    EXPECT(contains(links_in(start + "u,31/01/2024\nu,1/31/2024\n"), "refused: line 4"));
}

TEST(a_named_encoding_refuses_only_the_lines_that_break_it) {
    const std::string text = "url,title\nu,\xc4\xe3\xba\xc3\nu,plain\n";
    EXPECT(contains(links_in(text), "refused: line 2 is not UTF-8"));
    EXPECT_EQUAL(links_in(text, {.encoding = "gbk"}), "你好 u\nplain u\n");
    EXPECT(links_in(text, {.encoding = "utf-8"}).ends_with("encoding\nplain u\n"));
}

TEST(a_table_without_known_headings_is_not_taken_for_a_list) {
    for (const char* text : {"a,http://x.example/1\n", "http://s.example/a,http://x.example/1\n", "hello\n",
                             "x.example/1,a\nx.example/2,b\n", "Größe;Wohin\na;http://x.example/1\n"}) {
        EXPECT(contains(links_in(text), "columns=url=HEADING"));
    }
    EXPECT_EQUAL(links_in("KÜRZEL;Ziel\na;u\n", {.columns = "url=ziel,code=Kürzel"}), "a u\n");
    EXPECT_EQUAL(links_in("a;u;x;3\n", {.columns = "code,url,-,clicks"}), "3 a u\n");
    EXPECT(contains(links_in("url,code,URL\nu,a,v\n"), "two columns are headed"));
}

TEST(a_list_keeps_the_commas_in_its_urls) {
    for (const char* text : {"x.example/a,b\nx.example/c\n", "URL\nx.example/a,b\nx.example/c\n",
                             "# Links\n\"x.example/a,b\"\n x.example/c "}) {
        EXPECT_EQUAL(links_in(text), "x.example/a,b\nx.example/c\n");
    }
}

TEST(rows_of_totals_and_of_dashes_are_no_links) {
    EXPECT_EQUAL(links_in("code,url,clicks\n,,-\ntotal,u,1\nTotal:,,1\n"), "1 total u\n");
}

TEST(a_source_is_a_code_only_beside_a_target) {
    EXPECT_EQUAL(links_in("source,target\na,u\n"), "a u\n");
    EXPECT_EQUAL(links_in("source,url\nnewsletter,u\n"), "u\n");
}

TEST(json_lines_may_have_comments_and_counts_from_a_table) {
    EXPECT_EQUAL(links_in("// today\n{\"clicks\":12.0}\n{\"clicks\":\"1,234\"}\n{\"clicks\":1.234}\n"),
                 "12\n1234\n1.234\n");
}

TEST(rows_can_be_chosen_by_domain) {
    const std::string text = "short link,destination url\nhttps://a.example/x,u\nhttps://b.example/x,v\n";
    EXPECT_EQUAL(links_in(text, {.domain = "b.example"}), "x v\n");
}

TEST(files_of_other_kinds_are_named) {
    EXPECT(contains(links_in("PK\x03\x04\xff"), "the workbook is damaged"));
    EXPECT(contains(links_in("\x1f\x8b\x08"), "gzip"));
    EXPECT(contains(links_in(" \n"), "empty"));
    EXPECT_EQUAL(links_in("{\"url\":\"u\"}\n[]\n"), "u\nline 2: the line is not a JSON object\n");
}

TEST(json_reads_the_same_in_any_layout) {
    const std::string first = R"({"url":"a],\"}"})";
    const std::string second = R"({"url": "b"})";
    for (const std::string& text :
         {concat("[", first, ",", second, "]"), concat(R"({"links":[)", first, ",", second, R"(],"next_cursor":null})"),
          concat("{\r\n \"next_cursor\": null,\r\n \"links\" : [\r\n ", first, ",\r\n ", second, "\r\n ]\r\n}\r\n"),
          concat("{\n", first.substr(1), "\n{\n", second.substr(1), "\n"),
          concat(R"({"links":[)", first, "]}\n", R"({"links":[)", second, "]}\n")}) {
        EXPECT_EQUAL(links_in(text), "a],\"}\nb\n");
    }
    EXPECT_EQUAL(links_in("[]"), "");
    EXPECT_EQUAL(links_in(R"([{"url":"a"},7])"), "a\nline 2: the line is not a JSON object\n");
    EXPECT(
        contains(links_in(R"([{"url":"a"},{"url":"b"})"), "refused: line 1: the JSON that starts here is incomplete"));
    EXPECT(contains(links_in(R"([{"url":"a"}] more)"), "refused: line 1: there is text outside"));
}

TEST(an_array_may_be_longer_than_any_line) {
    const std::string gap(longest_line, ' ');
    EXPECT_EQUAL(links_in(R"([{"url":"a"},)" + gap + R"({"url":"b"}])"), "a\nb\n");
}

TEST(a_line_that_is_too_long_is_refused_and_yields_no_value) {
    EXPECT_EQUAL(links_in("x.example/" + std::string(longest_line, 'a') + "\nx.example/b\n"),
                 "line 1: the line is longer than 8388608 bytes\nx.example/b\n");
}

TEST(an_export_that_is_cut_anywhere_is_refused) {
    std::string csv;
    std::string json;
    append_csv_header(csv);
    for (int row = 1; row <= 3; ++row) {
        const Json fields{{"code", concat("c", row)}, {"url", "http://x.example/"}, {"title", "é\n\"é\""}};
        append_csv_link(csv, fields, export_mark(row, row == 3));
        append_json_link(json, fields, export_mark(row, row == 3));
    }
    for (const std::string& whole : {csv, json}) {
        EXPECT(!contains(links_in(whole), "refused"));
        EXPECT_EQUAL(links_in(whole + whole), links_in(whole) + links_in(whole));
        for (std::size_t size = 1; size < trim(whole).size(); ++size) {
            EXPECT(links_in(whole.substr(0, size)).starts_with("refused: the export is incomplete"));
        }
    }
    const std::size_t second = json.find('\n') + 1;
    const std::string without_second = json.substr(0, second) + json.substr(json.find('\n', second) + 1);
    EXPECT(contains(links_in(json.substr(second)), "its first row is missing"));
    EXPECT(contains(links_in(json.substr(0, second - 1) + "," + json.substr(second - 1)),
                    "mark in line 1 cannot be read"));
    EXPECT(contains(links_in(without_second), "it has 2 of its 3 rows"));
    EXPECT(contains(links_in(without_second, {.partial = true}), "c3"));
}

TEST(in_a_foreign_table_a_column_called_deleted_disables_the_link_and_leaves_its_code_in_use) {
    EXPECT_EQUAL(links_in("code,url,deleted\na,u,true\n"), "a false u\n");
}

TEST(any_cells_come_back_from_csv_and_none_is_a_formula) {
    auto random = unit::seeded_random();
    constexpr std::string_view alphabet = "a'=+-@\",; \t\r\n";
    for (int i = 0; i < 3000; ++i) {
        Cells cells(3);
        for (std::string& cell : cells) {
            std::generate_n(std::back_inserter(cell), random() % 5,
                            [&] { return alphabet[random() % alphabet.size()]; });
        }
        std::string text;
        append_csv_row(text, cells);
        std::istringstream in(text);
        TextLines lines(in, "");
        const Cells read = read_csv_row(lines.next().value(), lines, ',').value();
        EXPECT_EQUAL(read.size(), cells.size());
        for (std::size_t j = 0; j < cells.size(); ++j) {
            EXPECT(trim(read[j]).find_first_of("=+-@") != 0);
            EXPECT_EQUAL(without_formula_guard(read[j]), cells[j]);
        }
    }
}

TEST(a_damaged_file_yields_only_utf8) {
    auto random = unit::seeded_random();
    const std::string whole =
        "sep=,\nlink,custom link,long url,tags,date,clicks,rules\ns.example/a,\"[\"\"b\"\",1]\",u,a|b,5 Mar 2024 1:00 "
        "pm,\"1,234\",[]\n";
    for (int i = 0; i < 500; ++i) {
        std::string text = whole;
        for (int j = 0; j < 3; ++j) {
            text[random() % text.size()] =
                random() % 4 == 0 ? static_cast<char>(random()) : whole[random() % whole.size()];
        }
        EXPECT(is_utf8(links_in(text, {.encoding = "utf-8"})));
    }
}

}  // namespace shortlink
