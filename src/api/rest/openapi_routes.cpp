// openapi.json, merged from the parts in openapi/ and the schemas of a link.
#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "api/formats/link_schemas.hpp"
#include "api/formats/stats_json.hpp"
#include "api/rest/routes.hpp"
#include "cache/condition_table.hpp"
#include "core/base/embedded_file.hpp"

namespace shortlink {

std::span<const EmbeddedFile> openapi_files();

namespace {

void add_once(Json& list, const Json& value) {
    if (std::find(list.begin(), list.end(), value) == list.end()) {
        list.push_back(value);
    }
}

void describe_conditions(Json& node) {
    Json names = Json::array();
    for (const ConditionRow& row : condition_table) {
        if (!row.part.empty()) {
            names.push_back(row.name);
            add_once(node["properties"][row.part]["properties"]["status"]["enum"], row.word);
        }
    }
    node["properties"]["conditions"] = {{"type", "array"}, {"items", {{"enum", names}}}};
    node["required"].push_back("conditions");
}

void offer_namespace(Json& paths) {
    for (Json& path : paths) {
        path["parameters"].push_back({{"$ref", "#/components/parameters/Namespace"}});
    }
}

// Without a format, generators for typed languages take 32 bits, which neither ids nor counts fit.
void widen_integers(Json& part) {
    if (part.is_object() && part.contains("type") && !part.contains("maximum")) {
        const Json& type = part["type"];
        if (type == "integer" || (type.is_array() && type.front() == "integer")) {
            part["format"] = "int64";
        }
    }
    if (part.is_structured()) {
        std::for_each(part.begin(), part.end(), widen_integers);
    }
}

Result<Response> get_openapi(Call& call) {
    Json document = Json::object();
    for (const EmbeddedFile& file : openapi_files()) {
        document.update(Json::parse(file.bytes), true);
    }
    describe_dimensions(document);
    document["components"]["schemas"].update(link_schemas());
    describe_conditions(document["components"]["schemas"]["Node"]);
    offer_namespace(document["paths"]);
    widen_integers(document);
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
