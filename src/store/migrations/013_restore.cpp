// The progress of a restore, which store/backup/restoring.hpp describes.
#include "store/migrations/schema.hpp"

namespace shortlink {

void migrate_restore(Connection& db) {
    create_table(
        db,
        {"shortlink_restore",
         "id INT NOT NULL, block_checksum {bytes} NOT NULL, head {blob} NOT NULL, row_start {blob} NOT NULL", "id"});
}

}  // namespace shortlink
