// Serves a request to any of the APIs: CORS, finding the route, checking the caller, and answering faults. A protocol
// gives only its routes and its words.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "api/http/route.hpp"
#include "api/http/router.hpp"
#include "service/faults.hpp"

namespace shortlink {

// True for a route that needs a key and does not end in a `{...}`.
bool names_no_item(const Route& route, const Request& request);

// What the head of a request says of its caller.
struct Screening {
    std::optional<Response> refusal{};
    std::string user{};  // Empty if the route is open, or finds the credentials itself.
};

// How a location speaks.
struct Protocol {
    std::string_view name;  // In the metrics.
    Routing routing;
    // The part of the request's path that the routes' patterns describe.
    std::vector<std::string> (*routed_path)(const Request&);
    // Says why no route was found. `allowed` lists the methods that the path takes, and is empty for an unknown path.
    std::string (*explain_miss)(const Request&, const std::string& allowed);
    Response (*render_problem)(const Request&, const Problem&);

    // Whether a call works on a whole collection, as a search, a report or an import does, and so may take long.
    bool (*is_bulk_route)(const Route&, const Request&) = names_no_item;
    // The domain that a request names in the API's own way, if there is one. Otherwise null.
    const Domain* (*named_domain)(const Call&) = [](const Call&) -> const Domain* { return nullptr; };

    // On any thread.
    bool is_bulk(const Request& request) const;
    // On an API thread, and without the body. Refuses what serve() would refuse before it looked at the body.
    Screening screen(const Services& services, const Request& request) const;
    // One blocking call on an API thread. A fault is answered with 500 or 503.
    Response serve(const Services& services, const Request& request) const;
    // On any thread. The request may lack its body.
    Response refuse(const Request& request, const Problem& problem) const;
    // The same for a call that was given up on, and may be under way or done.
    Response refuse_begun(const Request& request, Problem problem) const;

    // On any thread. They name the request's route, and repeat nothing else that the client sent.
    std::string metric_labels(const Request& request, int status) const;
};

// The routed_path of a location that is one URL. Its routes have the empty pattern.
std::vector<std::string> ignore_path(const Request& request);

extern const Protocol rest_protocol;
extern const Protocol create_protocol;
extern const Protocol yourls_protocol;
extern const Protocol shlink_protocol;

}  // namespace shortlink
