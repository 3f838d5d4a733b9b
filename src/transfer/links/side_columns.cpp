#include "transfer/links/side_columns.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "transfer/links/headings.hpp"
#include "transfer/links/table_layout.hpp"
#include "transfer/text/cell_values.hpp"

namespace shortlink {
namespace {

using SideKind = SideColumn::Kind;

constexpr std::array<std::string_view, 4> devices_of_columns{"ios", "android", "mobile", "desktop"};

// Any heading that holds one of these, such as `is_archived` or `Deleted at`.
constexpr std::string_view stopping_stems =
    "archiv expir disabl deactivat delet removed trash banned blocked suspend paused revoked password protect locked "
    "private restrict 归档 封存 过期 過期 到期 失效 有效期 禁用 停用 删除 刪除 封禁 密码 密碼 加密 gesperrt "
    "deaktiviert "
    "gelöscht "
    "abgelaufen";
constexpr std::string_view stopping_headings =
    "inactive isinactive invalid secret secretkey ttl onetime singleuse requireslogin requirelogin loginrequired "
    "requiresauth requireauth authrequired";
constexpr std::string_view working_states =
    "active enabled live published public ok online valid working normal visible open running 200 正常 启用 已启用 "
    "有效 "
    "生效中 啟用 aktiv actif activo ativo";

bool has_stem(std::string_view plain, std::string_view stems) {
    return std::ranges::any_of(split(stems, ' '), [&](std::string_view stem) { return contains(plain, stem); });
}

// `iOS`, `android_url`, `deviceLongUrls.ios` and `安卓链接` each name a device, and `android_clicks` does not.
std::optional<SideKind> device_in(std::string plain) {
    for (const std::string_view word : split(
             "device long urls url link destination targeting target redirect deep app store 目标 跳转 链接 网址 地址",
             ' ')) {
        if (const std::size_t place = plain.find(word); place != std::string::npos) {
            plain.erase(place, word.size());
        }
    }
    constexpr std::array names{"ios iphone 苹果", "android 安卓", "mobile 移动端 手机端",
                               "desktop pc 电脑 电脑端 桌面 pc端"};
    const auto* found = std::ranges::find_if(names, [&](std::string_view list) { return is_among(plain, list); });
    return found == names.end() ? std::nullopt : std::optional(static_cast<SideKind>(found - names.begin()));
}

std::optional<SideKind> side_kind_of(std::string_view heading) {
    const std::string plain = plain_heading(heading);
    if (const std::optional<SideKind> device = device_in(plain)) {
        return device;
    }
    if (is_among(plain, "geo geotargeting geotargets")) {
        return SideKind::countries;
    }
    if (is_among(plain, "status state linkstatus linkstate visibility 状态 狀態 链接状态 zustand statut estado")) {
        return SideKind::status;
    }
    if (is_among(plain,
                 "active isactive enabled isenabled published ispublished live islive ispublic public valid isvalid")) {
        return SideKind::stops_unless_set;
    }
    if (!has_stem(plain, stopping_stems) && !is_among(plain, stopping_headings)) {
        return std::nullopt;
    }
    const auto opens = [&](std::string_view word) { return plain.starts_with(word); };
    return std::ranges::any_of(split("not isnot never un 未 永不", ' '), opens) ? SideKind::stops_unless_set
                                                                                : SideKind::stops_if_set;
}

void add_rule(Json& fields, Json condition, const Json& url) {
    if (Json& rules = fields["rules"]; rules.is_null() || rules.is_array()) {
        rules.push_back({{"if", std::move(condition)}, {"url", url}});
    }
}

// False if the cell holds no destinations. A column "mobile" may well hold phone numbers.
bool add_rules(SideKind kind, std::string_view text, Json& fields) {
    if (kind != SideKind::countries) {
        const bool is_destination =
            contains(text, ":") || text.starts_with('/') || (contains(text, ".") && is_letter(text.front()));
        if (is_destination) {
            add_rule(fields, {{"device", devices_of_columns.at(static_cast<std::size_t>(kind))}}, text);
        }
        return is_destination;
    }
    const Result<Json> countries = parse_json(text);
    if (!countries.ok() || !countries->is_object()) {
        return false;
    }
    for (const auto& [country, url] : countries->get_ref<const Json::object_t&>()) {
        add_rule(fields, {{"country", country}}, url);
    }
    return true;
}

// What is not known to mean that the link works stops it, since the other mistake would lay it open.
bool stops_link(SideKind kind, std::string_view text, Json& fields) {
    if (kind == SideKind::status && is_redirect_status(parse_integer(text).value_or(0))) {
        fields.emplace("redirect_status", static_cast<std::uint64_t>(*parse_integer(text)));
        return false;
    }
    if (kind == SideKind::stops_if_set) {
        return read_switch(text) != false;
    }
    return read_switch(text) != true && !is_among(text, working_states);
}

}  // namespace

std::vector<SideColumn> find_side_columns(const Cells& headings) {
    std::vector<SideColumn> columns;
    for (std::size_t place = 0; place < headings.size(); ++place) {
        if (const std::optional<SideKind> kind =
                headings[place].empty() ? std::nullopt : side_kind_of(headings[place])) {
            columns.push_back({*kind, place, std::string(trim(headings[place]))});
        }
    }
    std::ranges::stable_sort(columns, {}, &SideColumn::kind);
    return columns;
}

void apply_side_columns(std::span<const SideColumn> columns, const Cells& row, Json& fields, RowNotes& notes) {
    for (const SideColumn& column : columns) {
        const std::string_view text = column.place < row.size() ? trim(row[column.place]) : "";
        if (is_missing_value(text)) {
            continue;
        }
        if (column.kind <= SideKind::countries) {
            if (!add_rules(column.kind, text, fields)) {
                notes.add(concat(quote(column.heading), " holds no destination, and is not read"));
            }
        } else if (stops_link(column.kind, text, fields)) {
            fields["enabled"] = false;
            // Any other cell may hold a password.
            const std::string shown = column.kind == SideKind::stops_if_set ? "set" : quote(text);
            notes.add(concat("the link is imported disabled, since ", quote(column.heading), " is ", shown));
        }
    }
}

void apply_side_members(Json& fields, RowNotes& notes) {
    Cells names;
    Cells values;
    for (const auto& [name, value] : fields.get_ref<const Json::object_t&>()) {
        if (find_link_field(name) == nullptr && std::ranges::count(export_columns, name, &LinkField::name) == 0) {
            names.push_back(name);
            values.push_back(value.is_string() ? value.get<std::string>() : value.empty() ? "" : dump_json(value));
        }
    }
    const std::vector<SideColumn> columns = find_side_columns(names);
    for (const SideColumn& column : columns) {
        fields.erase(names[column.place]);
    }
    apply_side_columns(columns, values, fields, notes);
}

}  // namespace shortlink
