// A link's short URL as a QR code.
#include <array>

#include "api/formats/qr_code.hpp"
#include "api/rest/routes.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

constexpr std::int64_t usual_qr_size = 512;
constexpr std::int64_t smallest_qr_size = 64;
constexpr std::int64_t largest_qr_size = 2048;

// Readers fail on less.
constexpr std::size_t fewest_pixels_per_module = 2;

Result<Response> draw_svg(const QrCode& code, std::size_t size) {
    return Response{200, "image/svg+xml", code.svg({size})};
}

Result<Response> draw_png(const QrCode& code, std::size_t size) {
    if (const std::size_t least = code.modules() * fewest_pixels_per_module; size < least) {
        return field_problem("size", concat("must be at least ", least, " for this link to be readable"));
    }
    return Response{200, "image/png", code.png({size})};
}

template <Result<Response> (*Draw)(const QrCode&, std::size_t)>
Result<Response> get_qr_code(Call& call) {
    const Result<Form> query = call.query({"size"});
    const Result<std::int64_t> size =
        query.ok() ? integer_parameter(*query, "size", usual_qr_size, smallest_qr_size, largest_qr_size)
                   : query.problem();
    const Result<Link> link = size.ok() ? call.links().get(call.arguments[0]) : size.problem();
    if (!link.ok()) {
        return link.problem();
    }
    const std::optional<QrCode> code = QrCode::of(call.request.scope.short_url(link->code));
    if (!code) {
        return field_problem("code", "makes a short URL that is too long for a QR code");
    }
    return Draw(*code, static_cast<std::size_t>(*size));
}

}  // namespace

std::span<const Route> qr_routes() {
    static constexpr std::array routes{
        Route{"GET", "v1/links/{code}/qr.svg", Needs::read, get_qr_code<draw_svg>},
        Route{"GET", "v1/links/{code}/qr.png", Needs::read, get_qr_code<draw_png>},
    };
    return routes;
}

}  // namespace shortlink
