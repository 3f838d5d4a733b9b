#include "core/net/form.hpp"

#include <algorithm>

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace shortlink {
namespace {

// Takes the text before `separator` off `text`, and the separator too. Takes all where there is none.
std::string_view take_until(std::string_view& text, std::string_view separator) {
    const std::string_view head = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(text.size(), head.size() + separator.size()));
    return head;
}

std::string decode_form_text(std::string_view text) {
    std::string spaced(text);
    std::replace(spaced.begin(), spaced.end(), '+', ' ');
    return percent_decode(spaced);
}

// From `type; name=value; name="value"`.
std::string_view header_parameter(std::string_view header, std::string_view name) {
    take_until(header, ";");
    while (!header.empty()) {
        const std::string_view key = trim(take_until(header, "="));
        std::string_view value;
        if (header.starts_with('"')) {
            header.remove_prefix(1);
            value = take_until(header, "\"");
            take_until(header, ";");
        } else {
            value = trim(take_until(header, ";"));
        }
        if (equals_ignoring_case(key, name)) {
            return value;
        }
    }
    return {};
}

std::string_view part_name(std::string_view headers) {
    while (!headers.empty()) {
        std::string_view line = take_until(headers, "\r\n");
        if (equals_ignoring_case(take_until(line, ":"), "content-disposition")) {
            return header_parameter(line, "name");
        }
    }
    return {};
}

Problem too_many_fields() {
    return {Error::invalid_request, concat("the form has more than ", most_form_fields, " fields")};
}

Result<Form> parse_multipart(std::string_view boundary, std::string_view body) {
    if (boundary.empty() || boundary.size() > 70) {
        return Problem{Error::invalid_request, "the multipart Content-Type needs a boundary of 1 to 70 characters"};
    }
    const std::string delimiter = concat("\r\n--", boundary);
    take_until(body, std::string_view(delimiter).substr(2));
    Form form;
    while (!body.starts_with("--")) {
        std::string_view part = take_until(body, delimiter);
        if (body.empty()) {
            return Problem{Error::invalid_request, "the multipart body ends before its closing boundary"};
        }
        const std::string_view name = part_name(take_until(part, "\r\n\r\n"));
        if (name.empty()) {
            return Problem{Error::invalid_request, "a part of the multipart body has no name"};
        }
        if (form.size() == most_form_fields) {
            return too_many_fields();
        }
        form.push_back({std::string(name), std::string(part)});
    }
    return form;
}

}  // namespace

Result<Form> parse_query(std::string_view query) {
    Form form;
    while (!query.empty()) {
        std::string_view pair = take_until(query, "&");
        if (pair.empty()) {
            continue;
        }
        if (form.size() == most_form_fields) {
            return too_many_fields();
        }
        const std::string_view name = take_until(pair, "=");
        form.push_back({decode_form_text(name), decode_form_text(pair)});
    }
    return form;
}

Result<Form> parse_form(std::string_view content_type, std::string_view body) {
    if (ascii_lower(content_type).starts_with("multipart/form-data")) {
        return parse_multipart(header_parameter(content_type, "boundary"), body);
    }
    return parse_query(body);
}

std::optional<std::string_view> find_field(const Form& form, std::string_view name) {
    const auto found = std::find_if(form.rbegin(), form.rend(), [&](const FormField& f) { return f.name == name; });
    if (found == form.rend()) {
        return std::nullopt;
    }
    return found->value;
}

}  // namespace shortlink
