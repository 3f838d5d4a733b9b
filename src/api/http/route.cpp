#include "api/http/route.hpp"

#include <nlohmann/json.hpp>

#include "core/text/utf8.hpp"

namespace shortlink {

Result<Json> Call::json() const {
    if (trim(request.body).empty()) {
        return Problem{Error::invalid_request, "the body is empty; send a JSON object"};
    }
    return parse_json(request.body);
}

Result<Form> Call::query(std::initializer_list<std::string_view> known) const {
    Result<Form> form = parse_query(request.query);
    return form.ok() ? check_query(std::move(*form), {known.begin(), known.size()}, "is not a known query parameter")
                     : form;
}

}  // namespace shortlink
