// The two images that Shlink serves beside a link: /CODE/track, a pixel that counts a click, and /CODE/qr-code.
// Event loop only.
#pragma once

#include <optional>
#include <string_view>
#include <variant>

#include "service/visit/decision.hpp"

namespace shortlink {

enum class Image { pixel, qr_code };

struct ImageRequest {
    Image image;
    std::string_view code;  // Without the ending.
};

struct ImageAnswer {
    Outcome outcome;
    bool is_click = false;
};

// What a visit that has been refused asks for instead. So a link whose own code has such an ending keeps its address.
std::optional<ImageRequest> image_instead(const Visit& visit, const Problem& refusal);

// As decide_visit(), for a new visit with the code of an ImageRequest. Its client has been admitted already.
std::variant<Decision, ImageAnswer> decide_image(Visit& visit, Image image, const VisitContext& node);

}  // namespace shortlink
