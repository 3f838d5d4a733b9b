// openapi.json, merged from the parts in openapi/.
#include <array>
#include <nlohmann/json.hpp>

#include "api/route.hpp"
#include "core/embedded_file.hpp"

namespace shortlink {

std::span<const EmbeddedFile> openapi_files();

namespace {

Result<Response> get_openapi(Call& call) {
    Json document = Json::object();
    for (const EmbeddedFile& file : openapi_files()) {
        document.update(Json::parse(file.bytes), true);
    }
    const std::string& prefix = call.request.prefix;
    document["info"]["version"] = SHORTLINK_VERSION;
    document["servers"][0]["url"] =
        prefix.size() > 1 && prefix.ends_with('/') ? prefix.substr(0, prefix.size() - 1) : prefix;
    return json_response(200, document);
}

}  // namespace

std::span<const Route> openapi_routes() {
    static constexpr std::array routes{Route{"GET", "v1/openapi.json", Needs::nothing, get_openapi}};
    return routes;
}

}  // namespace shortlink
