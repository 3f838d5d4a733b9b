#include "core/fields/field_json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "core/base/password.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

// Sets whichever member the field names.
struct MemberFromJson {
    const LinkField& field;
    const Json& value;
    Link& link;

    Refusal operator()(std::string Link::*member) const {
        switch (field.type) {
            case FieldType::line: return set(member, read_line(value, field.name, field.longest));
            case FieldType::text: return set(member, read_text(value, field.name, field.longest));
            default: return set(member, read_string(value, field.name));
        }
    }
    Refusal operator()(std::vector<std::string> Link::*member) const {
        return set(member, read_lines(value, field.name, field.most, field.longest));
    }
    Refusal operator()(std::int64_t Link::*member) const {
        return set(member, read_integer(value, field.name, field.type == FieldType::limit ? 1 : 0, highest_count));
    }
    Refusal operator()(bool Link::*member) const { return set(member, read_boolean(value, field.name)); }
    Refusal operator()(std::optional<Time> Link::*member) const { return set(member, read_time(value, field.name)); }
    Refusal operator()(const NestedMember& member) const { return member.from_json(value, link); }
    Refusal operator()(const auto& /*other*/) const {
        throw std::logic_error(concat("the link field ", field.name, " needs a function that reads it"));
    }

    template <typename Member, typename Value>
    Refusal set(Member Link::*member, Result<Value> read) const {
        if (value.is_null()) {
            link.*member = {};
            return {};
        }
        return assign(link.*member, std::move(read));
    }
};

// Writes whichever member the field names.
struct MemberToJson {
    const LinkField& field;
    const Link& link;

    Json operator()(std::string Link::*member) const { return null_if_empty(link.*member); }
    Json operator()(std::vector<std::string> Link::*member) const { return link.*member; }
    Json operator()(bool Link::*member) const { return link.*member; }
    Json operator()(int Link::*member) const { return number(link.*member); }
    Json operator()(std::int64_t Link::*member) const { return number(link.*member); }
    Json operator()(std::optional<Time> Link::*member) const {
        const std::optional<Time> time = link.*member;
        return time ? Json(format_time(*time)) : Json();
    }
    Json operator()(Time Link::*member) const { return format_time(link.*member); }
    Json operator()(PreciseTime Link::*member) const { return format_time(whole_seconds(link.*member)); }
    Json operator()(LinkState Link::*member) const { return link.*member == LinkState::enabled; }
    Json operator()(const NestedMember& member) const { return member.to_json(link); }
    Json operator()(std::monostate /*none*/) const {
        throw std::logic_error(concat("the link field ", field.name, " needs a function that writes it"));
    }

    Json number(std::int64_t value) const {
        return field.type == FieldType::limit && value == 0 ? Json() : Json(value);
    }
};

}  // namespace

Refusal field_from_json(const LinkField& field, const Json& value, Draft& draft) {
    return field.read != nullptr ? field.read(value, field.name, draft)
                                 : std::visit(MemberFromJson{field, value, draft.link}, field.member);
}

Json field_to_json(const LinkField& field, const Link& link, const LinkContext& context) {
    return field.write != nullptr ? field.write(link, context) : std::visit(MemberToJson{field, link}, field.member);
}

Result<std::string> read_text(const Json& value, std::string_view field, std::size_t longest) {
    Result<std::string> text = read_string(value, field);
    if (!text.ok()) {
        return text;
    }
    std::string flat = *text;
    const auto is_break = [](char c) { return c == '\n' || c == '\r' || c == '\t'; };
    std::ranges::replace_if(flat, is_break, ' ');
    const Result<std::string> line = read_line(flat, field, longest);
    return line.ok() ? text : line;
}

Result<std::string> read_link_password(const Json& value) {
    Result<std::string> password = read_line(value, "password", longest_password);
    if (password.ok() && (password->empty() || password->size() > longest_password)) {
        return field_problem("password", concat("must have 1 to ", longest_password, " bytes; null means no password"))
            .because("password_length", {{"least", 1}, {"most", longest_password}});
    }
    return password;
}

}  // namespace shortlink
