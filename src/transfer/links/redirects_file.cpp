// Reads a `_redirects` file. Each line is `SOURCE [NAME=VALUE…] DESTINATION [STATUS[!]] [CONDITION=VALUE…]`.
#include <algorithm>
#include <nlohmann/json.hpp>
#include <span>
#include <unordered_map>

#include "core/code/candidate_keys.hpp"
#include "core/link/path_rest.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "transfer/links/file_lines.hpp"
#include "transfer/links/redirect_files.hpp"
#include "transfer/text/cell_values.hpp"

namespace shortlink {
namespace {

constexpr std::string_view splat = ":splat";

using RuleWords = std::span<const std::string_view>;

bool has_placeholder(std::string_view text, std::string_view start) {
    for (std::size_t at = 0; (at = text.find(start, at)) != std::string_view::npos;) {
        at += start.size();
        if (at < text.size() && is_letter(text[at])) {
            return true;
        }
    }
    return false;
}

Result<ShortLink> read_rule_source(std::string_view source, RuleWords parameters, const ReadOptions& options) {
    std::string address(source);
    for (const std::string_view parameter : parameters) {
        address += concat(contains(address, "?") ? "&" : "?", parameter);
    }
    if (has_placeholder(address, "/:") || has_placeholder(address, "=:")) {
        return unreadable(concat("the source ", quote(address), R"( has a placeholder; a link has only a final "/*")"));
    }
    Result<ShortLink> link = read_short_link(address);
    if (!link.ok()) {
        return link;
    }
    if (std::ranges::count(source, '*') != (is_prefix_code(link->code) ? 1 : 0)) {
        return unreadable(concat("the source ", quote(address), R"( has a star that is no final "/*")"));
    }
    // Such a rule usually sends a whole second domain to the first, and would take all of the first one's paths.
    if (!link->host.empty() && options.domain.empty()) {
        return unreadable(concat("the rule is only for the host ", quote(link->host),
                                 "; if these links are for it, use ", options.spell("domain", link->host)));
    }
    return link;
}

Result<std::string> read_rule_destination(std::string_view destination, bool is_prefix) {
    std::string url(destination);
    const std::size_t place = url.find(splat);
    if (place == std::string::npos) {
        if (is_prefix && split_at_star(url)) {
            return unreadable(
                concat("the destination ", quote(url), " ends in a star; for the rest of the path, write ", splat));
        }
        return url;
    }
    url.replace(place, splat.size(), "*");
    const std::optional<AroundStar> star = split_at_star(url);
    if (!is_prefix || !star || star->before.size() != place || contains(url, splat)) {
        return unreadable(
            concat(splat, R"( can stand only at the end of the destination's path, for a source that ends in "/*")"));
    }
    return url;
}

// From the words that follow the destination.
Result<std::uint64_t> read_rule_status(RuleWords words) {
    std::int64_t status = 301;
    if (!words.empty() && is_digit(words.front().front())) {
        // A link always comes before a file, as if every rule were forced.
        const std::string_view number = words.front().substr(0, words.front().find_last_not_of('!') + 1);
        status = parse_integer(number).value_or(0);
        if (!is_redirect_status(status)) {
            return unreadable(concat("the status ", quote(number),
                                     status == 200 ? " is a rewrite" : " is none of a link's",
                                     "; a link redirects with 301, 302, 307 or 308"));
        }
        words = words.subspan(1);
    }
    if (!words.empty()) {
        return unreadable(concat(quote(words.front()), contains(words.front(), "=")
                                                           ? R"( is a condition; give the link "rules" in its place)"
                                                           : " is no status; write a space in an address as %20"));
    }
    return static_cast<std::uint64_t>(status);
}

Result<Json> link_of_rule(RuleWords words, const ReadOptions& options) {
    const auto is_parameter = [](std::string_view word) { return !is_address(word) && contains(word, "="); };
    const auto destination = std::find_if_not(words.begin() + 1, words.end(), is_parameter);
    if (!is_address(words.front()) || destination == words.end() || !is_address(*destination)) {
        return unreadable("a rule is a source and a destination, each a path or a URL, and perhaps a status");
    }
    const Result<std::uint64_t> status = read_rule_status({destination + 1, words.end()});
    const Result<ShortLink> link =
        status.ok() ? read_rule_source(words.front(), {words.begin() + 1, destination}, options) : status.problem();
    const Result<std::string> url =
        link.ok() ? read_rule_destination(*destination, is_prefix_code(link->code)) : link.problem();
    if (!url.ok()) {
        return url.problem();
    }
    // Both makers pass the visitor's query on, unless the rule says something about a query.
    Json fields{{"code", link->code},
                {"url", *url},
                {"redirect_status", *status},
                {"forward_query", !contains(link->code, "?") && !contains(*url, "?")}};
    if (!link->host.empty()) {
        fields["domain"] = link->host;
    }
    return fields;
}

// In the file the first rule that matches wins, and among links the most exact one.
class RuleOrder {
public:
    // False for a source that an earlier rule has.
    bool admit(std::int64_t line, const std::string& code) {
        const auto [first, is_new] = lines_.try_emplace(code, line);
        if (!is_new) {
            notes.add(line,
                      concat(quote(code), " is left out, since the rule on line ", first->second, " comes first"));
            return false;
        }
        for (CandidateKeys keys("", code.substr(0, code.find('?')), "", Charset::path); keys.next();) {
            const auto wider = lines_.find(std::string(keys.key().substr(1)));
            if (wider != lines_.end() && wider != first) {
                notes.add(line,
                          concat("the file's order would have hidden ", quote(code), " behind ", quote(wider->first),
                                 " on line ", wider->second, "; here the more exact link wins"));
                break;
            }
        }
        return true;
    }

    LineNotes notes;

private:
    std::unordered_map<std::string, std::int64_t> lines_;  // By code.
};

}  // namespace

std::vector<std::string> read_redirects(TextLines& lines, const ReadOptions& options, const RowVisitor& visit) {
    RuleOrder order;
    while (const std::optional<TextLine> line = next_filled_line(lines)) {
        const std::vector<std::string_view> words = words_before_comment(line->text);
        if (words.empty()) {
            continue;
        }
        Result<Json> fields = line->fault == TextLine::Fault::none ? link_of_rule(words, options) : line_fault(*line);
        const bool is_elsewhere = fields.ok() && fields->value("domain", options.domain) != options.domain;
        if (!fields.ok() || is_elsewhere || order.admit(line->number, fields->at("code").get<std::string>())) {
            visit(line->number, std::move(fields));
        }
    }
    return order.notes.take();
}

}  // namespace shortlink
