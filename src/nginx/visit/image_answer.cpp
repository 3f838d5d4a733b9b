#include "nginx/visit/image_answer.hpp"

#include "api/shlink/images.hpp"
#include "nginx/http/error_page.hpp"
#include "nginx/http/response.hpp"
#include "nginx/http/suspension.hpp"
#include "nginx/worker/worker.hpp"
#include "service/resolve/request_counters.hpp"
#include "service/visit/counting.hpp"

namespace shortlink {
namespace {

constexpr std::chrono::seconds drawing_timeout{10};

ngx_int_t send_qr_code(NginxVisit& request) {
    const auto draw = [short_url = read_request(request.r).scope.short_url(code_of(request.visit.key)),
                       query = std::string(request.query)]() -> Continuation {
        return [drawn = shlink::qr_code_response(short_url, query)](ngx_http_request_t* r) {
            return drawn.ok() ? send_response(r, *drawn) : send_error_page(r, drawn.problem());
        };
    };
    return run_job(request.r, this_worker->node.redirects.drawing_lane, {draw, send_error_page, drawing_timeout});
}

}  // namespace

ngx_int_t send_image(NginxVisit& request, const ImageAnswer& image) {
    Node& node = this_worker->node;
    Visit& visit = request.visit;
    visit.outcome = image.outcome;
    if (image.is_click) {
        count_visit(visit, node.zone.counters(), node.redirects.clicks, loop_time());
    } else {
        node.zone.counters().add(request_counter(static_cast<std::size_t>(visit.outcome), visit.source));
    }
    return request.image == Image::pixel ? send_response(request.r, shlink::pixel_response()) : send_qr_code(request);
}

}  // namespace shortlink
