#include "api/edge/edge_calls.hpp"

#include "core/base/crypto.hpp"
#include "core/base/log.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

// Tries the calls of the variant from that place on.
template <std::size_t Place = 0>
Result<EdgeCall> decode_edge_call(std::string_view path, std::string_view body) {
    if constexpr (Place == std::variant_size_v<EdgeCall>) {
        return Problem{Error::not_found,
                       concat("there is no call ", quote(path), "; this centre speaks ", wire::version,
                              " of the protocol, so give edges and centres the same release")};
    } else {
        using Asked = std::variant_alternative_t<Place, EdgeCall>;
        if (path != wire::path_of<Asked>()) {
            return decode_edge_call<Place + 1>(path, body);
        }
        std::optional<Asked> call = wire::decode<Asked>(body);
        if (!call) {
            return Problem{Error::invalid_request, concat("the body is no call of ", path, ", or is past its limits")};
        }
        return EdgeCall(std::move(*call));
    }
}

}  // namespace

Refusal check_edge_key(std::span<const std::string> keys, std::string_view given) {
    if (given.empty()) {
        return Problem{Error::missing_key,
                       "this location is for edges, which send their key as Authorization: Bearer KEY"};
    }
    bool is_known = false;
    for (const std::string& key : keys) {
        is_known = secrets_equal(key, given) || is_known;
    }
    return is_known ? Refusal() : Problem{Error::wrong_key, "the key is not in this centre's file of edge keys"};
}

Result<EdgeCall> read_edge_call(std::string_view path, std::string_view body) { return decode_edge_call(path, body); }

Result<Response> answer_edge_call(EdgeService& service, const EdgeCall& call, const EdgeCaller& edge) {
    const auto answer = [&](const auto& asked) -> Result<Response> {
        const auto reply = service.answer(asked, edge);
        return reply.ok() ? Result<Response>(edge_response(*reply)) : reply.problem();
    };
    try {
        return std::visit(answer, call);
    } catch (const EdgeIsAhead& error) {
        return Problem{Error::conflict, error.what()};
    } catch (const std::exception& error) {
        static ThrottledLog complain;
        complain(Severity::error, concat("cannot answer an edge: ", error.what()));
        return Problem{Error::unavailable, "this centre's store failed; its log says why"};
    }
}

}  // namespace shortlink
