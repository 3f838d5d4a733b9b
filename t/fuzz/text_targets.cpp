// The parsers of what users and visitors write.
#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "core/code/candidate_keys.hpp"
#include "core/code/code.hpp"
#include "core/code/pasted_code.hpp"
#include "core/link/path_rest.hpp"
#include "core/link/rules_json.hpp"
#include "core/link/url.hpp"
#include "core/net/address.hpp"
#include "core/net/form.hpp"
#include "core/net/ip_range.hpp"
#include "core/text/escapes.hpp"
#include "core/text/utf8.hpp"
#include "core/visitor/routing.hpp"
#include "core/visitor/user_agent.hpp"
#include "fuzz.hpp"
#include "transfer/links/link_file.hpp"
#include "transfer/text/cell_time.hpp"
#include "transfer/text/cell_values.hpp"

namespace shortlink::fuzz {
namespace {

void fuzz_url(std::string_view input) {
    Policy policy;
    policy.schemes.emplace_back("mailto");
    if (const Result<std::string> url = check_url(input, policy); url.ok()) {
        require(std::all_of(url->begin(), url->end(), [](char c) { return c > ' ' && c < 0x7f; }));
        const Result<std::string> again = check_url(*url, policy);
        require(again.ok() && *again == *url);
        address_under(*url, "https://s.example/go/");
    }
}

void fuzz_code(std::string_view input) {
    Policy policy;
    policy.ignore_case = input.size() % 2 == 0;
    const Result<std::string> code = canonical_code(input, policy);
    require(!is_plain_code(input, policy) || (code.ok() && *code == input));
    if (code.ok()) {
        const Result<std::string> again = canonical_code(strip_pasted_tail(*code), policy);
        require(again.ok() && *again == *code && code->size() <= 4 * longest_code);
    }
}

// The input is a code, and also the path and the query of a request.
void fuzz_path(std::string_view input) {
    if (const Result<std::string> code = read_path_code(input); code.ok()) {
        const Result<std::string> again = read_path_code(*code);
        require(again.ok() && *again == *code && code->size() <= longest_path_code);
    }
    for (CandidateKeys keys("space", input, input, Charset::path); keys.next();) {
        require(keys.key().starts_with("space/") && is_utf8(keys.key()));
    }
    std::string room(3 * input.size(), '\0');
    const std::string_view rest = escape_rest(input, input, room);
    require(percent_decode(rest) == input && !rest.starts_with('/') && !has_control(rest));
}

// The first line is the Content-Type.
void fuzz_form(std::string_view input) {
    const std::string_view type = input.substr(0, input.find('\n'));
    const Result<Form> form = parse_form(type, input.substr(std::min(input.size(), type.size() + 1)));
    require(!form.ok() || form->size() <= most_form_fields);
    require(percent_decode(percent_encode(input)) == input && is_utf8(quote(input)));
}

void fuzz_date(std::string_view input) {
    for (const std::optional<Time> time :
         {parse_time(input), read_cell_time(input, DateOrder::dmy), read_cell_time(input, DateOrder::mdy),
          read_cell_time(input, DateOrder::ymd)}) {
        require(!time || parse_time(format_time(*time)) == time);
    }
    read_utc_offset(input);
    read_count(input);
}

void read_as_link_file(std::string_view input, std::optional<FileFormat> format) {
    std::istringstream in{std::string(input)};
    if (Result<LinkFile> file = LinkFile::survey(in, {.format = format}); file.ok()) {
        file->read([](std::int64_t line, const Result<Json>& fields) {
            require(line > 0 && (fields.ok() || !fields.problem().detail.empty()));
        });
    }
}

void fuzz_link_file(std::string_view input) { read_as_link_file(input, std::nullopt); }

// The formats are named, since few of a fuzzer's inputs would be recognised as one of them.
void fuzz_redirect_file(std::string_view input) {
    read_as_link_file(input, FileFormat::nginx_map);
    read_as_link_file(input, FileFormat::redirects);
}

void fuzz_rules(std::string_view input) {
    const Result<Json> json = parse_json(input);
    if (const Result<std::vector<Rule>> rules = json.ok() ? read_rules(*json) : json.problem(); rules.ok()) {
        const Result<std::vector<Rule>> again = read_rules(rules_to_json(*rules));
        require(again.ok() && *again == *rules);
    }
}

void fuzz_header(std::string_view input) {
    is_preview(input);
    device_of(input);
    preferred_language(input);
    require(is_forwardable(make_forwardable(input)));
    if (const std::optional<IpRange> range = parse_ip_range(input)) {
        require(parse_ip_range(format_ip_range(*range)) == range);
    }
    parse_address(input);
}

}  // namespace

Targets text_targets() {
    return {
        {"url",
         fuzz_url,
         {"https://u:p@bücher.example:80/a b?c#d", "http://[::1]/", "s.example/go/../go/%61", "mailto:a@b",
          "http://xn--ls8h.1.2/"}},
        {"code", fuzz_code, {"aB1-_", "cafe\u0301/活动", "👩🏽\u200d💻。", "İǅ"}},
        {"path", fuzz_path, {"/a/b/*", "a%2Fb/?q=é", "/../cafe\u0301"}},
        {"form",
         fuzz_form,
         {"\na=1+2&b=%20",
          "multipart/form-data; boundary=\"X\"\n--X\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\nb\r\n--X--"}},
        {"date",
         fuzz_date,
         {"2031-01-01T12:00:00.5+03:00", "5/3/24 1:02 PM", "Tue, 05 Mar 2024 10:00:00 GMT", "1709632800", "1.234,0",
          "1.2E+03"}},
        {"link_file",
         fuzz_link_file,
         {"sep=;\r\nTitle\r\ncode;url;clicks;created at\r\na;\"https://a.example/\n\";1.234;13.01.2024\r\n",
          "Link,Custom Link,Destination URL,Tags\ns.example/a,s.example/b,a.example,\"x, y\"\n",
          std::string("\xff\xfeu\0r\0l\0\t\0c\0o\0d\0e\0\n\0", 20), "{\"url\":\"https://a.example\"}\n",
          "https://a.example/\n#\n", R"({"links":[{"key":"a","url":"https://a.example","tags":[{"name":"x"}]}]})"}},
        {"redirect_file",
         fuzz_redirect_file,
         {"map $request_uri $to {\n    default \"\";\n    /a?b=1 'https://a.example/'; # c\n    ~^/d/(.*)$ /e/$1;\n}\n",
          "# a\n/a /b 301!\n/c/* https://a.example/:splat 302\n/d id=:id /e/:id\n/f /g 302 Country=de Language=en\n"}},
        {"rules",
         fuzz_rules,
         {R"([{"if":{"device":"ios","language":"zh-TW","country":"CN"},"url":"a"},{"split":[{"weight":1,"url":"b"}]}])"}},
        {"header",
         fuzz_header,
         {"Mozilla/5.0 (iPhone) Googlebot/2.1", "da, en-GB;q=0.8, *;q=0", "2001:db8::/32", "192.0.2.1/24", "[::1]:80"}},
    };
}

}  // namespace shortlink::fuzz
