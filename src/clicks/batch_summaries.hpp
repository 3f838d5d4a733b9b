// Turns a batch into one summary for each link, owner and namespace in each hour. One thread at a time.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "clicks/click_batch.hpp"

namespace shortlink {

// Stats are kept by namespace and subject. A link's subject is its code; no code is like the other two.
inline constexpr std::string_view namespace_subject = "@";
inline std::string owner_subject(std::string_view owner) { return std::string("@/").append(owner); }

struct SubjectSummary {
    std::string_view space;  // A view into the batch.
    std::string subject;
    Time hour;
    std::string run;  // Of one summary.
    std::uint64_t clicks = 0;
    Time last_clicked_at{};  // Only for a link.
};

// Each list is sorted the same way on every node, so that uploads take their locks in one order.
struct BatchSummaries {
    std::vector<SubjectSummary> links;
    std::vector<SubjectSummary> across_links;
};

BatchSummaries summarise(ClickBatch& batch);

}  // namespace shortlink
