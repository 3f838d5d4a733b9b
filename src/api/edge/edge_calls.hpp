// The requests to a shortlink_serve_edges location, and their responses. Any thread.
#pragma once

#include <span>
#include <string>
#include <variant>

#include "api/http/http.hpp"
#include "service/edges/edge_service.hpp"

namespace shortlink {

using EdgeCall = std::variant<wire::Lookup, wire::Poll, wire::Scan, wire::Admit, wire::Upload, wire::AskKey>;

// Comes before the body is read.
Refusal check_edge_key(std::span<const std::string> keys, std::string_view given);

// `path` follows the location's prefix.
Result<EdgeCall> read_edge_call(std::string_view path, std::string_view body);

template <typename Reply>
Response edge_response(const Reply& reply) {
    return {200, std::string(wire::content_type), wire::encode(reply)};
}

// Blocks. A fault is logged, and becomes a problem.
Result<Response> answer_edge_call(EdgeService& service, const EdgeCall& call, const EdgeCaller& edge);

}  // namespace shortlink
