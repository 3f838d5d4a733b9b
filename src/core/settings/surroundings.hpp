// What the rest of nginx's configuration means for a link. Read-only once nginx has read that, so any thread.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace shortlink {

class Surroundings {
public:
    // Each is true if it holds for some location that finds links.
    bool knows_countries = false;
    bool vouches_for_viewers = false;  // So a viewer need not be a user.
    bool redirects_permanently = false;
    bool logs_clicks = false;

    // The location that would take the requests for that code under `base_url`, in place of the one that finds links.
    // Empty also where the configuration does not show how that URL is served.
    virtual std::optional<std::string> location_shadowing(std::string_view base_url, std::string_view code) const = 0;

protected:
    ~Surroundings() = default;
};

}  // namespace shortlink
