// The owner, the campaign and the external id, which together name one link of a namespace. Any thread.
#pragma once

#include <string>
#include <string_view>

#include "core/base/problem.hpp"
#include "core/link/link.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"

namespace shortlink {

// Empty without an external id. None of the parts can hold a line break.
inline std::string identity_of(const Link& link) {
    return link.external_id.empty() ? ""
                                    : concat(link.space, '\n', link.owner, '\n', link.campaign, '\n', link.external_id);
}

inline Problem identity_taken(const Link& wanted, std::string_view holder_code) {
    return field_problem("external_id",
                         concat("is ", quote(wanted.external_id), ", which in this campaign of this owner names ",
                                holder_code.empty() ? "another link" : "the link " + quote(holder_code)),
                         Error::conflict)
        .because("external_id_taken");
}

}  // namespace shortlink
