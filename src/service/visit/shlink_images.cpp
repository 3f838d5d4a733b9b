#include "service/visit/shlink_images.hpp"

#include <utility>

#include "service/visit/link_search.hpp"
#include "service/visit/quota_gate.hpp"

namespace shortlink {
namespace {

bool finds_no_link(const Visit& visit, const Problem& problem) {
    return !visit.has_link && (problem.error == Error::not_found || problem.error == Error::invalid_code);
}

// Loading a pixel must not use up a link, or pass for a visit that a password, viewers or a button have let through.
bool counts_pixels(const Record& link) {
    return !link.click_limited && !link.has_password && link.viewers.empty() && !link.confirm;
}

}  // namespace

std::optional<ImageRequest> image_instead(const Visit& visit, const Problem& refusal) {
    VisitRequest& request = visit.request;
    if (!request.policy->shlink_images || request.mode != VisitMode::answer || !finds_no_link(visit, refusal) ||
        (request.method != Method::get && request.method != Method::head)) {
        return std::nullopt;
    }
    const std::string_view code = request.code();
    const std::size_t slash = code.rfind('/');
    const std::string_view ending = slash == std::string_view::npos ? std::string_view() : code.substr(slash);
    if (ending != "/track" && ending != "/qr-code") {
        return std::nullopt;
    }
    return ImageRequest{ending == "/track" ? Image::pixel : Image::qr_code, code.substr(0, slash)};
}

std::variant<Decision, ImageAnswer> decide_image(Visit& visit, Image image, const VisitContext& node) {
    if (visit.failure) {
        return *visit.failure;
    }
    // A page or a mail must not show a broken image where the pixel of a dead link is.
    const bool is_pixel = image == Image::pixel;
    if (std::optional<Decision> held = find_link(visit, node)) {
        const auto* problem = std::get_if<Problem>(&*held);
        if (is_pixel && problem != nullptr && finds_no_link(visit, *problem)) {
            return ImageAnswer{Outcome::not_found};
        }
        return std::move(*held);
    }
    const Record& link = visit.record;
    const bool is_blocked = node.blocks.blocks_user(link.owner) || node.blocks.blocks_url(link.url);
    const Availability availability = availability_of(link, whole_seconds(node.time), {is_blocked, false});
    visit.availability = availability;
    const Outcome served = visit.stale ? Outcome::stale : Outcome::ok;
    if (is_pixel && availability != Availability::live) {
        return ImageAnswer{availability == Availability::scheduled ? Outcome::not_found : Outcome::gone};
    }
    if (is_pixel) {
        return ImageAnswer{served, counts_pixels(link) && !take_from_quota(visit, node)};
    }
    switch (availability) {
        case Availability::scheduled: return no_such_link(visit);
        case Availability::deleted: return link_was_removed();
        default: return ImageAnswer{served};
    }
}

}  // namespace shortlink
