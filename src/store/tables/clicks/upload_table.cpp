#include "store/tables/clicks/upload_table.hpp"

#include <utility>

#include "core/base/log.hpp"
#include "store/sql/row_inserter.hpp"
#include "store/tables/clicks/click_notices.hpp"
#include "store/tables/log/change_log.hpp"

namespace shortlink {
namespace {

constexpr std::size_t uploads_in_one_read = 32;

}  // namespace

void StoredUpload::unpack_into(ClickSet& set) const {
    if (!set.unpack(clicks)) {
        log(Severity::error, "a row of shortlink_uploads is damaged; some of its clicks are left out");
    }
}

void append_uploads(Connection& db, UploadHead head, std::span<const std::string> parts) {
    if (parts.empty()) {
        return;
    }
    RowInserter rows(db, "INSERT INTO shortlink_uploads (position, bytes, previous, clicks)");
    for (const std::string& part : parts) {
        const Position previous = std::exchange(head.position, next_position(head.position));
        head.bytes += part.size();
        rows.add(head.position, head.bytes, previous, Blob{part});
    }
    rows.finish();
    save_upload_head(db, head);
    queue_click_messages(db, head.position, parts);
}

std::vector<StoredUpload> load_uploads_after(Connection& db, Position after) {
    std::vector<StoredUpload> uploads;
    for (Row& row : db.query(Sql("SELECT position, bytes, previous, clicks FROM shortlink_uploads WHERE position > ?"
                                 " ORDER BY position LIMIT ?",
                                 after, uploads_in_one_read))) {
        uploads.push_back({{row.natural(), row.natural()}, row.natural(), row.text()});
    }
    return uploads;
}

std::optional<Position> oldest_upload(Connection& db) {
    return db.query(Sql("SELECT MIN(position) FROM shortlink_uploads")).at(0).optional_integer();
}

void delete_uploads_up_to(Connection& db, Position last) {
    db.execute(Sql("DELETE FROM shortlink_uploads WHERE position <= ?", last));
}

}  // namespace shortlink
