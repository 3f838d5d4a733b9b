#include "api/api.hpp"

namespace shortlink {

const Protocol yourls_protocol{
    [](Node& /*node*/, const Request& request) {
        return problem_response({Error::not_found, "this dialect has no routes"}, request.id);
    },
    [](const Request& request, const Problem& problem) { return problem_response(problem, request.id); }};

}  // namespace shortlink
