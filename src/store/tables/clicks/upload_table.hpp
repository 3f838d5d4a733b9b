// Clicks that are stored but not folded yet, as packed rows in the order of their commits. Not on the event loop.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "clicks/summary/click_set.hpp"
#include "store/tables/clicks/stats_head.hpp"

namespace shortlink {

struct StoredUpload : UploadPlace {
    Position previous = 0;  // By which a reader knows that it has missed none.
    std::string clicks;

    // Logs it if they are damaged.
    void unpack_into(ClickSet& set) const;
};

// Inside the transaction that has locked `head`. The parts are those of ClickSet::pack(). Webhooks hear of them too.
void append_uploads(Connection& db, UploadHead head, std::span<const std::string> parts);

// The next few.
std::vector<StoredUpload> load_uploads_after(Connection& db, Position after);

std::optional<Position> oldest_upload(Connection& db);
void delete_uploads_up_to(Connection& db, Position last);

}  // namespace shortlink
