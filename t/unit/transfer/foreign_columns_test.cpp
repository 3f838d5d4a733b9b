// What other shorteners' columns say about a link.
#include <nlohmann/json.hpp>
#include <sstream>

#include "core/text/text.hpp"
#include "transfer/links/link_file.hpp"
#include "unit.hpp"

namespace shortlink {
namespace {

// The fields of the file's last link besides its code and its URL, or its refusal. A `!` stands for a note on its line.
std::string foreign_fields(const std::string& text) {
    std::istringstream in(text);
    Result<LinkFile> file = LinkFile::survey(in, {});
    std::string out = file.ok() ? "" : file.problem().detail;
    if (file.ok()) {
        file->read([&](std::int64_t /*line*/, Result<Json> fields) {
            if (fields.ok()) {
                fields->erase("code");
                fields->erase("url");
                fields->erase("domain");
            }
            out = fields.ok() ? dump_json(*fields) : fields.problem().detail;
        });
        out += !file->notes().empty() && file->notes().front().starts_with("line") ? "!" : "";
    }
    return out;
}

std::string with_column(std::string_view heading, std::string_view cell) {
    return foreign_fields(concat("code,url,", heading, "\na,http://x.example/,", cell, "\n"));
}

}  // namespace

TEST(a_column_that_stops_a_link_disables_it_with_a_note) {
    for (const auto& [heading, cell] : std::vector<std::pair<const char*, const char*>>{{"archived", "true"},
                                                                                        {"is_disabled", "1"},
                                                                                        {"Deleted at", "2024-03-05"},
                                                                                        {"banned", "t"},
                                                                                        {"Expired", "yes"},
                                                                                        {"expire_in", "2 days"},
                                                                                        {"Password protected", "Y"},
                                                                                        {"password_hash", "$2y$10$x"},
                                                                                        {"Status", "Archived"},
                                                                                        {"state", "unheard of"},
                                                                                        {"published", "false"},
                                                                                        {"valid", "no"},
                                                                                        {"Requires login", "yes"},
                                                                                        {"one_time", "1"},
                                                                                        {"Not expired", "no"},
                                                                                        {"是否归档", "是"},
                                                                                        {"状态", "已过期"},
                                                                                        {"archived", "#REF!"}}) {
        EXPECT_EQUAL(heading + with_column(heading, cell), concat(heading, R"({"enabled":false}!)"));
    }
}

TEST(a_column_that_says_the_link_works_changes_nothing) {
    for (const auto& [heading, cell] : std::vector<std::pair<const char*, const char*>>{{"archived", "false"},
                                                                                        {"is_disabled", "0"},
                                                                                        {"Deleted at", "NULL"},
                                                                                        {"Status", "Active"},
                                                                                        {"Status", ""},
                                                                                        {"published", "TRUE"},
                                                                                        {"Never expires", "yes"},
                                                                                        {"是否归档", "否"},
                                                                                        {"状态", "正常"},
                                                                                        {"android_clicks", "3"}}) {
        EXPECT_EQUAL(heading + with_column(heading, cell), concat(heading, "{}"));
    }
}

TEST(ends_limits_and_passwords_are_honoured_under_other_names) {
    EXPECT_EQUAL(with_column("过期时间（可选）", "2024年3月5日"), R"({"expires_at":"2024-03-05T00:00:00Z"})");
    for (const char* heading : {"End date", "ends_at", "valid_till", "截止时间"}) {
        EXPECT_EQUAL(with_column(heading, "2024-03-05"), R"({"expires_at":"2024-03-05T00:00:00Z"})");
    }
    EXPECT_EQUAL(with_column("Click limit", "5"), R"({"max_clicks":5})");
    EXPECT_EQUAL(with_column("访问密码", "1234"), R"({"has_password":true})");
    EXPECT_EQUAL(with_column("password", "0"), R"({"has_password":false})");
    EXPECT_EQUAL(with_column("Status", "301"), R"({"redirect_status":301})");
    EXPECT_EQUAL(
        foreign_fields(R"({"url":"http://x.example/","expiresAt":"2024-03-05T10:00:00.000Z","archived":true})"),
        R"({"enabled":false,"expires_at":"2024-03-05T10:00:00Z"}!)");
}

TEST(columns_for_devices_and_countries_become_rules_with_the_narrowest_first) {
    EXPECT_EQUAL(with_column("Mobile URL,deviceLongUrls.ios", "/m,/i"),
                 R"({"rules":[{"if":{"device":"ios"},"url":"/i"},{"if":{"device":"mobile"},"url":"/m"}]})");
    EXPECT_EQUAL(with_column("geo", R"("{""DE"":""/de""}")"), R"({"rules":[{"if":{"country":"DE"},"url":"/de"}]})");
    EXPECT_EQUAL(with_column("mobile", "+1 555 0100"), "{}!");
}

TEST(a_formulas_error_costs_the_link_only_where_a_visitor_would_notice) {
    for (const char* error : {"#DIV/0!", "#N/A", "#WERT!", "#NAME?", "#####", "Err:502"}) {
        EXPECT_EQUAL(with_column("clicks", error), "{}!");
        EXPECT_EQUAL(with_column("title", error), "{}!");
        EXPECT(contains(with_column("expires", error), "formula's error"));
    }
    EXPECT(contains(with_column("clicks,max visits", "#REF!,5"), "formula's error"));
    EXPECT_EQUAL(with_column("title", "#1 deal!"), R"({"title":"#1 deal!"})");
}

TEST(a_bare_word_is_the_code_under_a_heading_that_can_mean_nothing_else) {
    const auto code_under = [](std::string_view header) {
        std::istringstream in(concat(header, "\nspring,http://x.example/\n"));
        std::string code;
        LinkFile::survey(in, {})->read(
            [&](std::int64_t /*line*/, Result<Json> fields) { code = fields->value("code", ""); });
        return code;
    };
    for (const char* header : {"Path,Original URL", "Slashtag,Destination", "from,to", "短链代码,目标链接"}) {
        EXPECT_EQUAL(header + code_under(header), concat(header, "spring"));
    }
    EXPECT_EQUAL(code_under("source,url"), "");
}

TEST(links_from_shlink_and_dub_forward_the_query) {
    EXPECT(contains(foreign_fields("shortCode,longUrl,visits\na,http://x.example/,1\n"), R"("forward_query":true)"));
    EXPECT(contains(foreign_fields("Short link,Destination URL,Clicks,Created at\ns.example/a,http://x.example/,1,\n"),
                    R"("forward_query":true)"));
    EXPECT(!contains(foreign_fields("keyword,url,clicks\na,http://x.example/,1\n"), "forward_query"));
}

}  // namespace shortlink
