// The columns of campaigns: the card that a link shows to crawlers, and its external id.
#include "store/migrations/schema.hpp"

namespace shortlink {

void migrate_previews(Connection& db) {
    add_column(db, "shortlink_links", "preview {text}");
    add_column(db, "shortlink_links", "external_id {text}");
}

}  // namespace shortlink
