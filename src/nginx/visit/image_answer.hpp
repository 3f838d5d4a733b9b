// Counts and sends the images of service/visit/shlink_images.hpp. Event loop only.
#pragma once

#include "nginx/visit/nginx_visit.hpp"
#include "service/visit/shlink_images.hpp"

namespace shortlink {

// Returns what a content handler returns.
ngx_int_t send_image(NginxVisit& request, const ImageAnswer& image);

}  // namespace shortlink
