#include "core/fields/link_fields.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "core/fields/card_json.hpp"
#include "core/fields/special_fields.hpp"
#include "core/fields/utm.hpp"
#include "core/link/rules_json.hpp"

namespace shortlink {
namespace {

constexpr NestedMember rules_member{
    .is_set = [](const Link& link) { return !link.rules.empty(); },
    .to_json = [](const Link& link) { return rules_to_json(link.rules); },
    .from_json =
        [](const Json& value, Link& link) {
            return assign(link.rules, value.is_null() ? std::vector<Rule>() : read_rules(value));
        },
};

constexpr NestedMember preview_member{
    .is_set = [](const Link& link) { return link.preview.is_set(); },
    .to_json = [](const Link& link) { return card_to_json(link.preview); },
    .from_json = [](const Json& value, Link& link) { return assign(link.preview, read_card_json(value)); },
};

// The CLI lists its flags in this order.
constexpr std::array all_link_fields{
    LinkField{
        .name = "code",
        .type = FieldType::name,
        .member = &Link::code,  // The store writes it itself, as part of the key.
        .settable = Settable::on_creation,
        .csv = {1, "shortcode keyword slug customslug backhalf alias shortkey key source"},
        .flag = {"--code", "CODE", "An alias, in place of a generated code"},
        .openapi = {.required = true, .description = "An alias"},
        .read = set_code,
    },
    LinkField{
        .name = "short_url",
        .type = FieldType::name,
        .settable = Settable::never,
        .csv = {7, "shortlink bitlink shortenedurl link"},
        .openapi = {.required = true},
        .write = get_short_url,
    },
    LinkField{
        .name = "url",
        .type = FieldType::name,
        .member = &Link::url,
        .column = {.name = "url", .not_null = true},
        .csv = {2, "longurl destinationurl originalurl targeturl redirecturl longlink originallink destination target"},
        .flag = {"--url", "URL", "The destination"},
        .openapi = {.required = true, .description = "The destination", .schema = R"({"type":"string"})"},
    },
    LinkField{
        .name = "utm",
        .type = FieldType::nested,
        .shown = Shown::never,
        .parts = utm_parts,
        .flag = {"--utm", "JSON", "Sets utm_ parameters in the destination"},
        .openapi = {.description =
                        "Sets utm_ parameters in url. A member that is null or empty removes its parameter."},
        .read = set_utm,
    },
    LinkField{
        .name = "title",
        .type = FieldType::text,  // Titles are often copied from pages, with their line breaks.
        .member = &Link::title,
        .longest = 2000,
        .column = {"title"},
        .csv = {3, "linktitle pagetitle"},
        .flag = {"--title", "TEXT", "A title"},
    },
    LinkField{
        .name = "tags",
        .type = FieldType::list,
        .member = &Link::tags,
        .longest = 255,
        .most = 50,
        .column = {"tags"},
        .csv = {4, "tag labels"},
        .flag = {"--tag", "TAG", "A tag; may repeat"},
    },
    LinkField{
        .name = "campaign",
        .type = FieldType::line,
        .member = &Link::campaign,
        .longest = 255,
        .column = {"campaign"},
        .csv = {9},
        .flag = {"--campaign", "NAME", "The campaign that its clicks count for"},
    },
    LinkField{
        .name = "channel",
        .type = FieldType::line,
        .member = &Link::channel,
        .longest = 255,
        .column = {"channel"},
        .csv = {10},
        .flag = {"--channel", "NAME", "The channel that its clicks count for"},
    },
    LinkField{
        .name = "external_id",
        .type = FieldType::line,
        .member = &Link::external_id,
        .longest = 255,
        .column = {"external_id"},
        .csv = {31},
        .flag = {"--external-id", "ID", "Your own name for it, such as a recipient; one link in a campaign has it"},
        .openapi = {.description = "With the owner and the campaign it names one link, which a second create returns"},
    },
    LinkField{
        .name = "owner",
        .type = FieldType::name,
        .member = &Link::owner,
        .column = {.name = "owner", .not_null = true},
        .csv = {8},
        .flag = {"--owner", "NAME", "The user or team that owns it"},
        .openapi = {.required = true,
                    .description = "A user or a team; by default the caller",
                    .schema = R"({"type":["string","null"]})"},
    },
    LinkField{
        .name = "redirect_status",
        .type = FieldType::limit,
        .member = &Link::redirect_status,
        .column = {"redirect_status"},
        .csv = {12},
        .flag = {"--status", "N", "301, 302, 307 or 308"},
        .openapi = {.schema = R"({"enum":[301,302,307,308,null]})"},
        .read = set_redirect_status,
    },
    LinkField{
        .name = "enabled",
        .type = FieldType::yes_or_no,
        .member = &Link::state,
        .column = {"state"},
        .csv = {11, "active"},
        .flag = {"--enable,!--disable", "", "Let it redirect, as a new link does"},
        .openapi = {.required = true},
        .read = set_enabled,
    },
    LinkField{
        .name = "forward_query",
        .type = FieldType::yes_or_no,
        .member = &Link::forward_query,
        .column = {"forward_query"},
        .csv = {13},
        .flag = {"--forward-query,!--no-forward-query", "", "Pass the visitor's query on"},
    },
    LinkField{
        .name = "merge_query",
        .type = FieldType::yes_or_no,
        .member = &Link::merge_query,
        .column = {.name = "forward_query", .bit = 2},
        .csv = {28},
        .flag = {"--merge-query,!--no-merge-query", "", "Let a forwarded parameter replace the destination's"},
    },
    LinkField{
        .name = "ignore_case",
        .type = FieldType::yes_or_no,
        .member = &Link::ignore_case,
        .column = {.name = "forward_query", .bit = 1},
        .csv = {27},
        .flag = {"--ignore-case,!--no-ignore-case", "", "Under the charset path, match the code in any case"},
    },
    LinkField{
        .name = "starts_at",
        .type = FieldType::time,
        .member = &Link::starts_at,
        .column = {"starts_at"},
        .csv = {14, "validsince"},
        .flag = {"--starts-at", "TIME", "A date, or a time such as 2031-01-31T12:00:00+03:00"},
    },
    LinkField{
        .name = "expires_at",
        .type = FieldType::time,
        .member = &Link::expires_at,
        .column = {"expires_at"},
        .csv = {15, "validuntil expires expiry expirationdate expirydate"},
        .flag = {"--expires-at", "TIME", "When it stops redirecting"},
    },
    LinkField{
        .name = "expires_in",
        .type = FieldType::limit,
        .shown = Shown::never,
        .flag = {"--expires-in", "SECONDS", "In place of --expires-at"},
        .openapi = {.description = "Seconds from now"},
        .read = set_expires_in,
    },
    LinkField{
        .name = "expired_url",
        .type = FieldType::name,
        .member = &Link::expired_url,
        .column = {"expired_url"},
        .csv = {16},
        .flag = {"--expired-url", "URL", "Where visitors go once it has expired or is used up"},
    },
    LinkField{
        .name = "max_clicks",
        .type = FieldType::limit,
        .member = &Link::max_clicks,
        .column = {"max_clicks"},
        .csv = {17, "maxvisits"},
        .flag = {"--max-clicks", "N", "How often it can be followed"},
    },
    LinkField{
        .name = "spent_clicks",
        .type = FieldType::count,
        .member = &Link::spent_clicks,  // The store writes it itself, since redirects raise it too.
        .settable = Settable::never,
        .shown = Shown::in_exports,
        .csv = {18},
    },
    LinkField{
        .name = "has_password",
        .type = FieldType::has_secret,
        .settable = Settable::never,
        .csv = {19, "password"},
        .openapi = {.required = true},
        .write = get_has_password,
    },
    LinkField{
        .name = "viewers",
        .type = FieldType::list,
        .member = &Link::viewers,
        .longest = 255,
        .most = 200,
        .column = {"viewers"},
        .csv = {20},
        .flag = {"--viewer", "USER", "Only this user may follow it; may repeat"},
        .openapi = {.schema = R"({"type":["array","null"],"maxItems":200,"items":{"type":"string"}})"},
    },
    LinkField{
        .name = "password",
        .type = FieldType::secret,
        .member = &Link::password_hash,
        .shown = Shown::never,
        .column = {"password_hash"},
        .flag = {"--password-file", "PATH", "Visitors need the password in this file; - asks"},
        .read = check_link_password,
    },
    LinkField{
        .name = "rules",
        .type = FieldType::nested,
        .member = rules_member,
        .column = {"rules"},
        .csv = {21},
        .flag = {"--rules", "JSON", R"(Such as [{"if":{"device":"ios"},"url":"https://..."}])"},
        .openapi = {.schema =
                        R"({"type":["array","null"],"maxItems":32,"items":{"$ref":"#/components/schemas/Rule"}})"},
    },
    LinkField{
        .name = "preview",
        .type = FieldType::nested,
        .member = preview_member,
        .parts = "title description image",
        .column = {"preview"},
        .csv = {29},
        .flag = {"--preview", "JSON", "The whole card that chat apps show"},
        .openapi = {.description = "The card that crawlers get in place of the redirect"},
    },
    LinkField{
        .name = "confirm",
        .type = FieldType::yes_or_no,
        .member = &Link::confirm,
        .column = {.name = "forward_query", .bit = 3},
        .csv = {30},
        .flag = {"--confirm,!--no-confirm", "", "Visitors press a button first, which mail scanners do not"},
    },
    LinkField{
        .name = "state",
        .type = FieldType::name,
        .settable = Settable::never,
        .shown = Shown::only_in_replies,
        .openapi =
            {.schema =
                 R"({"enum":["live","scheduled","expired","used_up","disabled","blocked","over_quota","deleted"]})"},
        .write = get_state,
    },
    LinkField{
        .name = "state_cause",
        .type = FieldType::nested,
        .settable = Settable::never,
        .shown = Shown::only_in_replies,
        .openapi =
            {.schema =
                 R"({"type":["object","null"],"properties":{"reason":{"type":"string"},"values":{"type":"object"}}})"},
        .write = get_state_cause,
    },
    LinkField{
        .name = "warnings",
        .type = FieldType::nested,
        .settable = Settable::never,
        .shown = Shown::only_in_replies,
        .openapi = {.schema = R"({"type":"array","items":{"$ref":"#/components/schemas/Warning"}})"},
        // The reply to a write adds them.
        .write = [](const Link& /*link*/, const LinkContext& /*context*/) { return Json::array(); },
    },
    LinkField{
        .name = "clicks_left",
        .type = FieldType::count,
        .settable = Settable::never,
        .shown = Shown::only_in_replies,
        .write = get_clicks_left,
    },
    LinkField{
        .name = "clicks",
        .type = FieldType::count,
        .member = &Link::imported_clicks,
        .settable = Settable::on_creation_by_admin,
        .column = {"imported_clicks"},
        .csv = {5, "totalclicks clickcount visits visitscount visitcount hits engagements totalengagements"},
        .openapi = {.required = true, .description = "For admins"},
        .read = set_clicks,
        .write = get_clicks,
    },
    LinkField{
        .name = "first_clicked_at",
        .type = FieldType::time,
        .member = &Link::first_clicked_at,
        .settable = Settable::never,
        .shown = Shown::only_in_replies,
    },
    LinkField{
        .name = "last_clicked_at",
        .type = FieldType::time,
        .member = &Link::last_clicked_at,
        .settable = Settable::never,
        .shown = Shown::only_in_replies,
    },
    LinkField{
        .name = "created_at",
        .type = FieldType::time,
        .member = &Link::created_at,
        .settable = Settable::on_creation_by_admin,
        .column = {"created_us"},
        .csv = {6, "datecreated created createdon createddate creationdate timestamp date"},
        .openapi = {.required = true, .description = "For admins"},
        .read = set_created_at,
    },
    LinkField{
        .name = "updated_at",
        .type = FieldType::time,
        .member = &Link::updated_at,
        .settable = Settable::never,
        .column = {"updated_at"},
        .csv = {22},
        .openapi = {.required = true},
    },
    LinkField{
        .name = "taken_down",
        .type = FieldType::yes_or_no,
        .member = &Link::taken_down,
        .settable = Settable::never,
        .column = {.name = "forward_query", .bit = 4},
        .csv = {32},
        .openapi = {.required = true},
    },
    LinkField{
        .name = "is_released",
        .type = FieldType::yes_or_no,
        .member = &Link::is_released,
        .settable = Settable::never,
        .shown = Shown::never,
        .column = {.name = "forward_query", .bit = 5},
    },
    LinkField{
        .name = "creator",
        .type = FieldType::name,
        .member = &Link::creator,
        .settable = Settable::never,
        .shown = Shown::never,
        .column = {"creator"},
    },
    LinkField{
        .name = "code_length",
        .type = FieldType::limit,
        .settable = Settable::on_creation,
        .shown = Shown::never,
        .flag = {"--length", "N", "The length of the generated code"},
        .read = set_code_length,
    },
    LinkField{
        .name = "generator",
        .type = FieldType::name,
        .settable = Settable::on_creation,
        .shown = Shown::never,
        .flag = {"--generator", "NAME", "random, sequence, hash or snowflake"},
        .openapi = {.schema = R"({"enum":["random","sequence","hash","snowflake"]})"},
        .read = set_generator,
    },
    LinkField{
        .name = "reuse",
        .type = FieldType::yes_or_no,
        .settable = Settable::on_creation,
        .shown = Shown::never,
        .flag = {"!--no-reuse", "", "Make a new link even if you have the same one"},
        .openapi = {.schema = R"({"type":"boolean","default":true})"},
        .read = set_reuse,
    },
};

}  // namespace

std::span<const LinkField> link_fields() { return all_link_fields; }

const LinkField* find_link_field(std::string_view name) {
    const auto* found = std::ranges::find(all_link_fields, name, &LinkField::name);
    return found == all_link_fields.end() ? nullptr : found;
}

}  // namespace shortlink
