// nginx's maps, `_redirects` files, and tables of redirects.
#include <nlohmann/json.hpp>

#include "core/text/text.hpp"
#include "transfer/links/link_file.hpp"
#include "unit.hpp"

namespace shortlink {
namespace {

struct Redirects {
    explicit Redirects(const std::string& text, const ReadOptions& options = {}) {
        std::istringstream in(text);
        Result<LinkFile> file = LinkFile::survey(in, options);
        EXPECT_EQUAL(file.ok() ? "" : file.problem().detail, "");
        format = file_format_names.at(static_cast<std::size_t>(file->format()));
        file->read([&](std::int64_t line, const Result<Json>& fields) {
            if (!fields.ok()) {
                problems += concat(line, ": ", fields.problem().detail, "\n");
                return;
            }
            links += concat(fields->value("code", ""), " > ", fields->value("url", ""),
                            fields->contains("redirect_status") ? " " + fields->at("redirect_status").dump() : "",
                            fields->value("forward_query", false) ? " +query" : "", "\n");
        });
        notes = join(file->notes(), "\n");
    }

    std::string format;
    std::string links;
    std::string problems;
    std::string notes;
};

void expect_refused(FileFormat format, const std::string& line, std::string_view cause) {
    const Redirects file("# Moved\n" + line + "\n", {.format = format});
    const bool says_it = file.links.empty() && file.problems.starts_with("2: ") && contains(file.problems, cause);
    EXPECT_EQUAL(says_it ? line : concat(file.links, file.problems), line);
}

}  // namespace

TEST(a_map_reads_the_same_however_it_is_laid_out) {
    for (const char* text :
         {"/a /b;\n\"/c d\" https://x.example/#e;\n",
          "# Moved\r\n/a\t/b ; # why\r\n'/c%20d'\r\n  \"https://x.example/#e\";",
          "/a /b; \"/c d\" https://x.example/#e;", "default \"\";\nvolatile;\n\\/a /b;\n/c%20d https://x.example/#e;\n",
          "map_hash_bucket_size 128;\nmap $uri $new{default 0;/a /b;\n'/c d' https://x.example/#e;}\n",
          "http {\nmap ${request_uri} $new {\n/a /b;\n/c%20d https://x.example/#e;\n}\nserver { listen 80; }\n}\n"}) {
        const Redirects file(text);
        EXPECT_EQUAL(concat(file.format, "\n", file.links, file.problems),
                     "nginx-map\na > /b\nc d > https://x.example/#e\n");
    }
}

TEST(a_maps_keys_keep_their_query_and_their_final_slash) {
    EXPECT_EQUAL(Redirects("/ /home;\n/?p=1 /one;\n/Old.php?id=0 /a$is_args$args;\n/docs/ /b;\ndefault /lost;\n").links,
                 "/ > /home\n?p=1 > /one\nOld.php?id=0 > /a +query\ndocs/ > /b\n* > /lost\n");
    EXPECT_EQUAL(Redirects("map $uri $new {\n/100%25 /a;\n}").links, "100%25 > /a\n");
    EXPECT_EQUAL(Redirects("a.example/x /a;\nb.example/x /b;\n/y /c;\n", {.domain = "b.example"}).links,
                 "x > /b\ny > /c\n");
}

TEST(an_entry_that_no_link_can_stand_for_is_reported_with_its_line) {
    for (const auto& [line, cause] :
         std::vector<std::pair<std::string, std::string>>{{"~^/old/(.*)$ /new/$1;", "regular expression"},
                                                          {"~^/[0-9]{4}/ /new;", "regular expression"},
                                                          {"/a https://$host/b;", "variable"},
                                                          {"/a 1;", "no URL"},
                                                          {"/a/* /b;", "star"},
                                                          {"/a#b /c;", "fragment"},
                                                          {"/a /b", "does not end"},
                                                          {"\"/a /b;", "quote"},
                                                          {"rewrite ^/a /b permanent;", "key and a value"},
                                                          {"include more.map;", "more.map"},
                                                          {"map $arg_id $new { 7 /seven; }", "no path"}}) {
        expect_refused(FileFormat::nginx_map, line, cause);
    }
}

TEST(a_redirects_file_has_statuses_splats_and_queries) {
    const Redirects file(
        "# Moved\n/a  /b\n/c%20d\thttps://x.example/?e=1 302!  # why\n/blog/* https://x.example/:splat 308\n"
        "/store id=7 /seven\n/* /lost\n");
    EXPECT_EQUAL(concat(file.format, "\n", file.links, file.problems),
                 "redirects\na > /b 301 +query\nc d > https://x.example/?e=1 302\nstore?id=7 > /seven 301\n"
                 "blog/* > https://x.example/* 308 +query\n* > /lost 301 +query\n");
}

TEST(a_note_says_where_the_order_of_rules_mattered) {
    const Redirects file("/a/* /b 302\n/a/x /c 302\n/a/x /d 302\n");
    EXPECT_EQUAL(file.links, "a/x > /c 302 +query\na/* > /b 302 +query\n");
    EXPECT(contains(file.notes, R"(line 2: the file's order would have hidden "a/x" behind "a/*" on line 1)"));
    EXPECT(contains(file.notes, R"(line 3: "a/x" is left out)"));
}

TEST(a_rule_that_no_link_can_stand_for_is_reported_with_its_line) {
    for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
             {"/* /index.html 200", "rewrite"},
             {"/a /gone.html 404", "\"404\""},
             {"/news/:year /b/:year", "placeholder"},
             {"/store id=:id /b/:id", "placeholder"},
             {"/a* /b", "star"},
             {"/a/* /b/*", ":splat"},
             {"/a/* /b/:splat.html", ":splat"},
             {"/a/* /b?c=:splat", ":splat"},
             {"/a/* https://x.example:splat", ":splat"},
             {"/ /anz 302 Country=au,nz", "condition"},
             {"https://old.example/* https://new.example/:splat 301!", "domain=old.example"},
             {"/a page.html", "destination"},
             {"/a", "destination"}}) {
        expect_refused(FileFormat::redirects, line, cause);
    }
}

TEST(a_rule_is_never_taken_for_the_url_of_a_list) { expect_refused(FileFormat::urls, "/a /b", "format=redirects"); }

TEST(a_table_of_redirects_has_its_sources_as_codes) {
    for (const char* text : {"source,destination\nhttps://x.example/a/?b=0, /c\n", "From\tTo\n/a/?b=0\t/c\n",
                             "Old URL;New URL\n/a/?b=0;/c\n"}) {
        EXPECT_EQUAL(Redirects(text).links, "a/?b=0 > /c\n");
    }
    EXPECT_EQUAL(Redirects("source,target,regex,code\n/a,/b,0,308\n").links, "a > /b 308\n");
    EXPECT_EQUAL(Redirects("source,destination\nnewsletter,/b\n").links, " > /b\n");
}

}  // namespace shortlink
