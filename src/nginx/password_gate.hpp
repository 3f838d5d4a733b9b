// Links with a password. Event loop only.
#pragma once

#include "nginx/visit.hpp"

namespace shortlink {

// Sends the form, or checks the password that it has posted and then follows the link again.
ngx_int_t demand_password(Visit& visit);

inline Verdict password_gate(Visit& visit) {
    return visit.record.has_password && !visit.knows_password && !visit.link_has_ended ? demand_password(visit)
                                                                                       : Verdict();
}

}  // namespace shortlink
