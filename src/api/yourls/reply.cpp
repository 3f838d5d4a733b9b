#include "api/yourls/reply.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/text.hpp"

namespace shortlink::yourls {
namespace {

std::string as_json(const Fields& fields) {
    std::vector<std::string> members;
    for (const auto& [name, value] : fields) {
        std::string& member = members.emplace_back(concat('"', name, "\":"));
        if (const auto* text = std::get_if<std::string>(&value)) {
            member += dump_json(*text);
        } else if (const auto* number = std::get_if<std::int64_t>(&value)) {
            append(member, *number);
        } else {
            member += as_json(std::get<Fields>(value));
        }
    }
    return concat('{', join(members, ","), '}');
}

// What XML cannot hold, even escaped, becomes U+FFFD.
std::string as_xml_text(std::string_view text) {
    std::string clean;
    while (!text.empty()) {
        const std::string_view before = text;
        const std::int32_t character = take_code_point(text);
        const bool allowed = character >= 0x20 && character != 0xfffe && character != 0xffff;
        clean += allowed ? before.substr(0, before.size() - text.size()) : "\uFFFD";
    }
    return escape_html(clean);
}

std::string as_xml(const Fields& fields) {
    std::string xml;
    for (const auto& [name, value] : fields) {
        xml += concat('<', name, '>');
        if (const auto* text = std::get_if<std::string>(&value)) {
            xml += as_xml_text(*text);
        } else if (const auto* number = std::get_if<std::int64_t>(&value)) {
            append(xml, *number);
        } else {
            xml += as_xml(std::get<Fields>(value));
        }
        xml += concat("</", name, '>');
    }
    return xml;
}

std::optional<std::string_view> callback_of(const Form& parameters) {
    const std::optional<std::string_view> callback = find_field(parameters, "callback");
    return callback ? callback : find_field(parameters, "jsonp");
}

}  // namespace

Answer failure(int status, const std::string& message) {
    return {status, {{"errorCode", concat(status)}, {"message", message}}, message, message};
}

bool has_sound_callback(const Form& parameters) {
    const std::string_view name = callback_of(parameters).value_or("");
    return find_field(parameters, "format") != "jsonp" || std::all_of(name.begin(), name.end(), [](char c) {
               return is_alphanumeric(c) || c == '_' || c == '$' || c == '.';
           });
}

Response render(Answer answer, const Form& parameters) {
    const std::string_view format = find_field(parameters, "format").value_or("xml");
    const std::optional<std::string_view> callback = callback_of(parameters);
    const bool sound = has_sound_callback(parameters);
    if (callback && sound) {
        answer.fields.push_back({"callback", std::string(*callback)});
    }
    Response response{
        answer.status, "text/plain; charset=utf-8", std::move(answer.simple), {}, std::move(answer.cause)};
    if (format == "xml") {
        response.content_type = "application/xml; charset=utf-8";
        response.body =
            concat("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<root>", as_xml(answer.fields), "</root>\n");
    } else if (format == "jsonp" && sound) {
        response.content_type = "application/javascript; charset=utf-8";
        response.body = concat(callback.value_or(""), '(', as_json(answer.fields), ')');
    } else if (format == "json" || format == "jsonp") {
        response.content_type = "application/json; charset=utf-8";
        response.body = as_json(answer.fields);
    }
    return response;
}

}  // namespace shortlink::yourls
