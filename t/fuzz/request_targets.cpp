// The parsers of what a caller of the API sends: cursors, a link's fields, rows to import, headers and queries.
#include <nlohmann/json.hpp>

#include "api/formats/archived_link.hpp"
#include "api/formats/cursors.hpp"
#include "api/formats/export_cursor.hpp"
#include "api/http/accept.hpp"
#include "api/http/cut_url.hpp"
#include "core/account/block.hpp"
#include "core/account/vouched_user.hpp"
#include "core/fields/field_json.hpp"
#include "core/fields/utm.hpp"
#include "core/fields/version.hpp"
#include "core/link/draft.hpp"
#include "core/link/record.hpp"
#include "core/net/query_secrets.hpp"
#include "core/text/clean_text.hpp"
#include "core/text/folding.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "core/visitor/query_merge.hpp"
#include "fuzz.hpp"

namespace shortlink::fuzz {
namespace {

template <typename Cursor>
void read_as_cursor(std::string_view input) {
    if (const std::optional<Cursor> cursor = parse_cursor<Cursor>(input)) {
        const std::string text = format_cursor(*cursor);
        require(format_cursor(parse_cursor<Cursor>(text).value()) == text);
    }
}

void fuzz_cursor(std::string_view input) {
    read_as_cursor<ListCursor>(input);
    read_as_cursor<RankCursor>(input);
    read_as_cursor<ClickCursor>(input);
    read_as_cursor<BlockCursor>(input);
    read_as_cursor<EventCursor>(input);
    if (const std::optional<ExportCursor> cursor = parse_export_cursor(input)) {
        const std::string text = format_export_cursor(*cursor);
        require(format_export_cursor(parse_export_cursor(text).value()) == text);
    }
}

void fuzz_fields(std::string_view input) {
    const Result<Json> fields = parse_json(input);
    if (!fields.ok() || !fields->is_object()) {
        return;
    }
    Draft draft;
    for (const LinkField& field : link_fields()) {
        if (const auto value = fields->find(field.name); value != fields->end() && field.settable != Settable::never) {
            const Refusal refusal = field_from_json(field, *value, draft);
            require(!refusal || !refusal->detail.empty());
        }
    }
    const std::string bytes = encode_record(draft.link);
    Record record;
    require(decode_record(bytes, record) && !check_version(draft.link, etag_of(draft.link)));
}

void fuzz_import_row(std::string_view input) {
    const Result<Json> fields = parse_json(input);
    if (!fields.ok() || !fields->is_object()) {
        return;
    }
    for (const Caller& caller : {Caller{.name = "admin", .admin = true}, Caller{.name = "ann"}}) {
        DroppedFields dropped;
        if (const Result<ArchivedLink> row = read_archived_link(*fields, caller, dropped); row.ok()) {
            require(caller.admin || (row->clicks == 0 && !row->password_hash));
            Link link;
            row->apply_to(link, caller);
        }
    }
}

// The first line is a URL, and the rest a query.
void fuzz_query(std::string_view input) {
    const std::string_view url = input.substr(0, input.find('\n'));
    with_merged_query(url, input.substr(std::min(input.size(), url.size() + 1)));
    const Result<std::string> tagged = with_utm(url, {{"source", "a b"}, {"term", nullptr}});
    require(tagged.ok() || !tagged.problem().detail.empty());
    check_url_is_whole(input, "url");
    const bool has_secret = !find_query_secrets(input).empty();
    require(mask_query_secrets(input).has_value() == has_secret && (!has_secret || may_hold_secret(input)));
}

// What single sign-on, Accept, If-Match, a search and a centre's blocks may hold.
void fuzz_phrase(std::string_view input) {
    read_vouched_user(input, input, input);
    claims_admin_name(input);
    accepts_json(input);
    prefers_plain_text(input);
    check_version(Link(), input);
    fold_for_search(input);
    require(is_utf8(clean_text(input)));
    parse_quota_block(input);
    const Result<Block> block = canonical_block({Block::Kind::domain, std::string(input)});
    require(block.ok() || !block.problem().detail.empty());
}

}  // namespace

Targets request_targets() {
    return {
        {"cursor",
         fuzz_cursor,
         {"1700000000000000-6162", "17-5", "17-5-6162", "deleted-61.7.2.62.9.1", "log-3.7.2..9.1"}},
        {"fields",
         fuzz_fields,
         {R"({"url":"https://a.example/?utm_term=x#y","code":"a","tags":["x"],"utm":{"source":"s","term":null}})",
          R"({"preview":{"title":"t","description":"d","image":"https://a.example/i"},"external_id":"7"})",
          R"({"expires_in":60,"max_clicks":1,"viewers":["ann"],"created_at":"2024-03-05","confirm":true})"}},
        {"import_row",
         fuzz_import_row,
         {R"({"code":"a","url":"https://a.example/","owner":"bob","clicks":3,"max_clicks":5,"spent_clicks":1})",
          R"({"code":"a","deleted":true,"taken_down":true,"updated_at":"2024-03-05T10:00:00Z"})",
          R"({"created_at":"2024-03-05T10:00:00.000001Z","blocks":["user:ann","domain:a.example"],"occurrence":2})",
          R"({"has_password":true,"password_hash":"$argon2id$v=19$m=19456,t=2,p=1$c2FsdHNhbHQ$aGFzaGhhc2hoYXNo"})"}},
        {"query",
         fuzz_query,
         {"https://a.example/?a=1&utm_source=x#b\n%61=2&c", "url=https://a.example/?b=1&c=2&signature=s",
          "to=%2F%3FapiKey%3Dk&PassWord=p"}},
        {"phrase",
         fuzz_phrase,
         {"sales:editor, Ann@Example.com", "text/plain;q=0.5, application/json", R"(W/"1a", "2b")", "Ｃafé ß\xff",
          "sales 1000 month"}},
    };
}

}  // namespace shortlink::fuzz
