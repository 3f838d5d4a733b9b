#include "api/yourls/reply.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/text/clean_text.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"

namespace shortlink::yourls {
namespace {

std::string as_json(const Fields& fields) { return fields.dump(-1, ' ', false, Fields::error_handler_t::replace); }

// What XML cannot hold, even escaped, becomes U+FFFD.
std::string as_xml_text(std::string_view text) {
    const auto is_unfit = [](std::int32_t point) { return point < 0x20 || point == 0xfffe || point == 0xffff; };
    return escape_html(replace_characters(text, is_unfit));
}

std::string as_xml(const Fields& fields) {
    std::string xml;
    for (const auto& [name, value] : fields.get_ref<const Fields::object_t&>()) {
        xml += concat('<', name, '>');
        if (value.is_object()) {
            xml += as_xml(value);
        } else {
            xml += value.is_string() ? as_xml_text(value.get_ref<const std::string&>()) : as_json(value);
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
        answer.fields["callback"] = *callback;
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
