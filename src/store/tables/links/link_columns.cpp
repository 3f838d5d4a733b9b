#include "store/tables/links/link_columns.hpp"

#include <nlohmann/json.hpp>
#include <stdexcept>

#include "core/base/log.hpp"
#include "core/fields/link_fields.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

bool has_column(const LinkField& field) { return !field.column.name.empty() && field.column.bit == 0; }

// Calls `visit` with the member and the bit of each yes or no that shares the field's column.
void for_each_bit(const LinkField& first, const auto& visit) {
    for (const LinkField& field : link_fields()) {
        if (field.column.name == first.column.name) {
            visit(std::get<bool Link::*>(field.member), std::int64_t{1} << field.column.bit);
        }
    }
}

[[noreturn]] void throw_for_missing_member(const LinkField& field) {
    throw std::logic_error(concat("the link field ", field.name, " has a column but no member"));
}

// Adds the value of whichever member the field names. What is not set becomes NULL.
struct MemberToColumn {
    const LinkField& field;
    const Link& link;
    Sql& sql;

    void operator()(std::string Link::*member) const {
        const std::string_view text = link.*member;
        add(field.column.not_null ? text : or_null(text));
    }
    void operator()(std::vector<std::string> Link::*member) const {
        add((link.*member).empty() ? std::nullopt : std::optional(dump_json(link.*member)));
    }
    void operator()(bool Link::* /*first*/) const {
        std::int64_t bits = 0;
        for_each_bit(field, [&](bool Link::*member, std::int64_t bit) { bits |= link.*member ? bit : 0; });
        add(or_null(bits));
    }
    void operator()(int Link::*member) const { add(or_null(link.*member)); }
    void operator()(std::int64_t Link::*member) const { add(or_null(link.*member)); }
    void operator()(std::optional<Time> Link::*member) const { add(link.*member); }
    void operator()(Time Link::*member) const { add(link.*member); }
    // A deleted link has no time of creation, which keeps it out of every listing's index range.
    void operator()(PreciseTime Link::*member) const {
        const bool is_dropped = member == &Link::created_at && link.state == LinkState::deleted;
        add(is_dropped ? std::nullopt : std::optional(link.*member));
    }
    void operator()(LinkState Link::*member) const { add(static_cast<int>(link.*member)); }
    void operator()(const NestedMember& member) const {
        add(member.is_set(link) ? std::optional(dump_json(member.to_json(link))) : std::nullopt);
    }
    void operator()(std::monostate /*none*/) const { throw_for_missing_member(field); }

    void add(const auto& value) const { sql.add({}, value); }
};

std::optional<Time> checked_time(std::optional<Time> time) {
    if (time && (*time > latest_time || to_unix(*time) < -to_unix(latest_time))) {
        throw std::runtime_error("no such time");
    }
    return time;
}

// Takes the row's next column into whichever member the field names. Throws if that makes no sense there.
struct MemberFromColumn {
    const LinkField& field;
    Row& row;
    Link& link;

    void operator()(std::string Link::*member) const { link.*member = row.text(); }
    void operator()(std::vector<std::string> Link::*member) const {
        if (const std::string text = row.text(); !text.empty()) {
            link.*member = Json::parse(text).get<std::vector<std::string>>();
        }
    }
    void operator()(bool Link::* /*first*/) const {
        const std::int64_t bits = row.integer();
        for_each_bit(field, [&](bool Link::*member, std::int64_t bit) { link.*member = (bits & bit) != 0; });
    }
    void operator()(int Link::*member) const { link.*member = static_cast<int>(row.integer()); }
    void operator()(std::int64_t Link::*member) const { link.*member = row.integer(); }
    void operator()(std::optional<Time> Link::*member) const { link.*member = checked_time(row.optional_time()); }
    void operator()(Time Link::*member) const { link.*member = *checked_time(row.time()); }
    void operator()(PreciseTime Link::*member) const {
        const PreciseTime time = row.precise_time();
        checked_time(whole_seconds(time));
        link.*member = time;
    }
    void operator()(LinkState Link::*member) const {
        const std::int64_t state = row.integer();
        if (state < 0 || state > static_cast<int>(LinkState::deleted)) {
            throw std::runtime_error("no such state");
        }
        link.*member = static_cast<LinkState>(state);
    }
    void operator()(const NestedMember& member) const {
        const std::string text = row.text();
        if (const Refusal refusal = text.empty() ? Refusal() : member.from_json(Json::parse(text), link)) {
            throw std::runtime_error(refusal->detail);
        }
    }
    void operator()(std::monostate /*none*/) const { throw_for_missing_member(field); }
};

bool read_column(const LinkField& field, Row& row, Link& link) {
    try {
        std::visit(MemberFromColumn{field, row, link}, field.member);
        return !row.is_misread();
    } catch (const std::runtime_error&) {
        return false;
    } catch (const Json::exception&) {
        return false;
    }
}

}  // namespace

std::string link_columns() {
    std::string columns = "namespace,code,key_id,spent_clicks";
    for (const LinkField& field : link_fields()) {
        if (has_column(field)) {
            columns.append(1, ',').append(field.column.name);
        }
    }
    return columns;
}

Link read_link_columns(Row& row) {
    Link link;
    link.space = row.text();
    link.code = row.text();
    link.key_id = row.integer();
    link.spent_clicks = row.integer();
    if (row.is_misread()) {
        link.damage = R"(its "key_id" or "spent_clicks" cannot be read)";
    }
    for (const LinkField& field : link_fields()) {
        if (has_column(field) && !read_column(field, row, link) && link.damage.empty()) {
            link.damage = concat("its ", quote(field.column.name), " cannot be read");
        }
    }
    if (!link.damage.empty() && link.state != LinkState::deleted) {
        link.state = LinkState::damaged;
        static ThrottledLog complain;
        complain(Severity::error, concat("the stored link ", quote(link.key()), " is damaged: ", link.damage));
    }
    return link;
}

void add_link_values(Sql& sql, const Link& link) {
    sql.add({}, link.space, link.code, or_null(link.key_id), link.spent_clicks);
    for (const LinkField& field : link_fields()) {
        if (has_column(field)) {
            std::visit(MemberToColumn{field, link, sql}, field.member);
        }
    }
}

Assignments changed_link_columns(const Link& before, const Link& after) {
    Assignments changed;
    // Redirects raise it without the log's lock, so it is never written back as it was read.
    if (after.spent_clicks != before.spent_clicks) {
        changed = {{"spent_clicks"}, Sql({}, after.spent_clicks).take_values()};
    }
    Sql both;
    for (const LinkField& field : link_fields()) {
        if (!has_column(field)) {
            continue;
        }
        std::visit(MemberToColumn{field, before, both}, field.member);
        std::visit(MemberToColumn{field, after, both}, field.member);
        const std::span<const Sql::Value> values = std::span(both.values()).last(2);
        // What a damaged row holds is not known.
        if (values.front() != values.back() || !before.damage.empty()) {
            changed.columns.push_back(field.column.name);
            changed.values.push_back(values.back());
        }
    }
    return changed;
}

}  // namespace shortlink
