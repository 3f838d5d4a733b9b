#include "service/visit/destination.hpp"

#include <tuple>

#include "core/code/path_code.hpp"
#include "core/link/path_rest.hpp"
#include "core/visitor/query_merge.hpp"
#include "core/visitor/routing.hpp"
#include "core/visitor/user_agent.hpp"

namespace shortlink {
namespace {

std::string_view with_rest_of_path(const Visit& visit) {
    const std::string_view code = code_of(visit.key);
    const std::optional<AroundStar> star = is_prefix_code(code) ? split_at_star(visit.destination) : std::nullopt;
    if (!star) {
        return visit.destination;
    }
    VisitRequest& request = visit.request;
    const std::string_view rest = rest_of_path(request.code(), code);
    const std::span<char> room(request.allocate(3 * rest.size()), 3 * rest.size());
    const std::string_view sent_path = request.sent_uri.substr(0, request.sent_uri.find('?'));
    return request.keep(star->before, escape_rest(rest, sent_path, room), star->after);
}

}  // namespace

std::string_view choose_destination(const Visit& visit) {
    if (visit.record.rules.empty()) {
        return visit.record.url;
    }
    VisitRequest& request = visit.request;
    const std::string_view agent = request.header("user-agent");
    const Visitor visitor{device_of(agent), preferred_language(request.header("accept-language")),
                          request.setting(Setting::country), draw_lot(visit.key, request.client, agent)};
    return apply_rules(visit.record.rules, visitor).value_or(visit.record.url);
}

std::string_view target_of(const Visit& visit) {
    const std::string_view url = with_rest_of_path(visit);
    std::string_view query = visit.request.query;
    if (!visit.record.forward_query || query.empty()) {
        return url;
    }
    if (!is_forwardable(query)) {
        query = visit.request.keep(make_forwardable(query));
    }
    if (visit.record.merge_query && url.find('?') != std::string_view::npos) {
        return visit.request.keep(with_merged_query(url, query));
    }
    return std::apply([&](auto... parts) { return visit.request.keep(parts...); }, with_query(url, query));
}

}  // namespace shortlink
