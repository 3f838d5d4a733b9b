// Every row of the table of link fields, and the stored encodings that the table does not drive.
#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "core/fields/field_json.hpp"
#include "core/fields/link_size.hpp"
#include "core/link/record.hpp"
#include "core/text/text.hpp"
#include "service/reuse/reuse_keys.hpp"
#include "store/stores.hpp"
#include "store/tables/links/link_table.hpp"
#include "unit.hpp"

using namespace shortlink;

namespace {

// A value that differs from the field's default.
Json sample_of(const LinkField& field) {
    const std::map<std::string_view, Json> by_name{
        {"enabled", false},
        {"generator", "hash"},
        {"preview", {{"title", "Spring"}, {"image", "https://example.com/a.png"}}},
        {"redirect_status", 308},
        {"reuse", false},
        {"rules", Json::parse(R"([{"if":{"device":"ios"},"url":"https://example.com/ios"}])")},
        {"utm", {{"source", "sms"}}},
    };
    if (by_name.contains(field.name)) {
        return by_name.at(field.name);
    }
    switch (field.type) {
        case FieldType::list: return Json::array({"one", "two"});
        case FieldType::count:
        case FieldType::limit: return 12;
        case FieldType::time: return "2031-01-31T12:00:00Z";
        case FieldType::yes_or_no: return true;
        default: return "sample";
    }
}

Draft plain_draft() {
    Draft draft{.generator = Generator::random, .code_length = 7};
    draft.link.space = "default";
    draft.link.code = "plain";
    draft.link.url = "https://example.com/";
    return draft;
}

Draft draft_with(const LinkField& field) {
    Draft draft = plain_draft();
    EXPECT_EQUAL(field_from_json(field, sample_of(field), draft).value_or(Problem{}).detail, "");
    if (field.name == "password") {
        draft.link.password_hash = "$argon2id$sample";
    }
    return draft;
}

// The settable fields that make no difference to `encode`, in alphabetical order.
std::string fields_left_out_of(std::string (*encode)(const Draft&)) {
    std::set<std::string> names;
    for (const LinkField& field : link_fields()) {
        if (field.settable != Settable::never && encode(draft_with(field)) == encode(plain_draft())) {
            names.emplace(field.name);
        }
    }
    return join({names.begin(), names.end()}, " ");
}

}  // namespace

// A link with an alias is not reused, nor by default is one with clicks or a time of creation.
TEST(every_settable_field_is_in_the_digest_for_reuse_or_is_listed_here) {
    EXPECT_EQUAL(fields_left_out_of([](const Draft& draft) { return reuse_digest_of(draft, false); }),
                 "clicks code created_at");
}

// A redirect needs none of these.
TEST(every_settable_field_is_in_the_cached_record_or_is_listed_here) {
    EXPECT_EQUAL(fields_left_out_of([](const Draft& draft) { return encode_record(draft.link); }),
                 "clicks code code_length external_id generator reuse title");
}

TEST(every_option_that_holds_text_counts_towards_the_size_of_a_link) {
    constexpr std::array with_text{FieldType::name, FieldType::line, FieldType::text, FieldType::list,
                                   FieldType::nested};
    Draft full = plain_draft();
    full.link.url.resize(largest_link, 'x');
    EXPECT(!check_size(full.link, {}).has_value());
    for (const LinkField& field : link_fields()) {
        if (field.is_option() && field.name != "url" && std::ranges::count(with_text, field.type) > 0) {
            Link link = draft_with(field).link;
            link.url = full.link.url;
            EXPECT_EQUAL(check_size(link, {}).has_value() ? field.name : "not counted", field.name);
        }
    }
}

TEST(every_option_of_a_link_reads_back_as_it_was_set_and_null_clears_it) {
    for (const LinkField& field : link_fields()) {
        if (field.is_option()) {
            Draft draft = draft_with(field);
            EXPECT_EQUAL(field_to_json(field, draft.link, {}), sample_of(field));
            EXPECT(static_cast<const LinkOptions&>(draft.link) != plain_draft().link);
            EXPECT(!field_from_json(field, Json(), draft).has_value());
            EXPECT_EQUAL(field_to_json(field, draft.link, {}), field_to_json(field, Link(), {}));
        }
    }
}

TEST(every_option_of_a_link_is_stored_by_an_insert_and_by_an_update) {
    unit::with_each_connection([](Connection& db) {
        for (const LinkField& field : link_fields()) {
            if (!field.is_option()) {
                continue;
            }
            Link set = draft_with(field).link;
            Link plain = plain_draft().link;
            set.code = plain.code = field.name;
            const auto stored = [&] { return field_to_json(field, load_link(db, set.key()).value(), {}); };
            insert_links(db, std::array<const Link*, 1>{&set});
            EXPECT_EQUAL(stored(), sample_of(field));
            update_link(db, set, plain);
            EXPECT_EQUAL(stored(), field_to_json(field, plain, {}));
        }
    });
}
