// The domains whose links this API reaches.
#include <array>
#include <nlohmann/json.hpp>

#include "api/rest/routes.hpp"

namespace shortlink {
namespace {

Result<Response> get_domains(Call& call) {
    if (const Result<Form> query = call.query({}); !query.ok()) {
        return query.problem();
    }
    Json list = Json::array();
    for (const Domain& domain : call.request.scope.domains) {
        list.push_back({{"namespace", domain.space}, {"base_url", domain.base_url}, {"default", list.empty()}});
    }
    return json_response(200, {{"domains", std::move(list)}});
}

}  // namespace

std::span<const Route> domain_routes() {
    static constexpr std::array routes{Route{"GET", "v1/domains", Needs::identity, get_domains}};
    return routes;
}

}  // namespace shortlink
