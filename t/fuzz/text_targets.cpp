// The parsers of what users and visitors write.
#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "core/address.hpp"
#include "core/code.hpp"
#include "core/form.hpp"
#include "core/ip_range.hpp"
#include "core/routing.hpp"
#include "core/rules_json.hpp"
#include "core/text.hpp"
#include "core/transfer/cell_time.hpp"
#include "core/transfer/cell_values.hpp"
#include "core/transfer/link_file.hpp"
#include "core/url.hpp"
#include "core/user_agent.hpp"
#include "fuzz.hpp"

namespace shortlink::fuzz {
namespace {

void fuzz_url(std::string_view input) {
    Policy policy;
    policy.schemes.emplace_back("mailto");
    if (const Result<std::string> url = check_url(input, policy)) {
        require(std::all_of(url->begin(), url->end(), [](char c) { return c > ' ' && c < 0x7f; }));
        const Result<std::string> again = check_url(*url, policy);
        require(again && *again == *url);
        is_short_url(*url, "https://s.example/go/", policy);
    }
}

void fuzz_code(std::string_view input) {
    Policy policy;
    policy.ignore_case = input.size() % 2 == 0;
    const Result<std::string> code = canonical_code(input, policy);
    require(!is_plain_code(input, policy) || (code && *code == input));
    if (code) {
        const Result<std::string> again = canonical_code(strip_pasted_tail(*code), policy);
        require(again && *again == *code && code->size() <= 4 * longest_code);
    }
}

// The first line is the Content-Type.
void fuzz_form(std::string_view input) {
    const std::string_view type = input.substr(0, input.find('\n'));
    const Result<Form> form = parse_form(type, input.substr(std::min(input.size(), type.size() + 1)));
    require(!form || form->size() <= most_form_fields);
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

void fuzz_link_file(std::string_view input) {
    std::istringstream in{std::string(input)};
    if (Result<LinkFile> file = LinkFile::survey(in, {})) {
        file->read([](std::int64_t line, const Result<Json>& fields) {
            require(line > 0 && (fields || !fields.problem().detail.empty()));
        });
    }
}

void fuzz_rules(std::string_view input) {
    const Result<Json> json = parse_json(input);
    if (const Result<std::vector<Rule>> rules = json ? read_rules(*json) : json.problem()) {
        const Result<std::vector<Rule>> again = read_rules(rules_to_json(*rules));
        require(again && *again == *rules);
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
          "https://a.example/\n#\n"}},
        {"rules",
         fuzz_rules,
         {R"([{"if":{"device":"ios","language":"zh-TW","country":"CN"},"url":"a"},{"split":[{"weight":1,"url":"b"}]}])"}},
        {"header",
         fuzz_header,
         {"Mozilla/5.0 (iPhone) Googlebot/2.1", "da, en-GB;q=0.8, *;q=0", "2001:db8::/32", "192.0.2.1/24", "[::1]:80"}},
    };
}

}  // namespace shortlink::fuzz
