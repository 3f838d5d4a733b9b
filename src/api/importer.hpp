// Takes a file's links into the store, a batch at a time, and reports what became of each.
// On an API thread; throws StoreError.
#pragma once

#include <vector>

#include "api/archived_link.hpp"
#include "api/route.hpp"
#include "store/link_table.hpp"

namespace shortlink {

class Importer {
public:
    struct Mode {
        bool dry_run = false;
        bool overwrite = false;
    };

    Importer(const Call& call, Mode mode);

    void add(std::int64_t line, Result<Json> fields);

    // An ImportReport of openapi/transfer.json, without its format.
    Json finish(std::vector<std::string> notes);

private:
    struct Entry {
        std::int64_t line;
        ArchivedLink archived;
        Draft draft;
    };

    Result<Draft> make_draft(const ArchivedLink& archived) const;
    void flush();
    void restart_idle_time() const;
    // These three return the entries whose code is taken.
    std::vector<Entry*> create_links();
    std::vector<Entry*> create_tombstones();
    std::vector<Entry*> pretend_to_create();
    void pretend_to_generate(const std::vector<Entry*>& entries);
    LinksByKey load_existing(const std::vector<Entry*>& entries) const;
    Refusal reconcile(const Entry& entry, Link& existing);
    Result<Link> merged(const ArchivedLink& archived, const Link& existing) const;
    void count(std::int64_t& counter, const Entry& entry, const Link& link);
    void refuse(std::int64_t line, const Problem& problem);

    const Call& call_;
    Mode mode_;
    Caller author_;  // Nameless for an admin, so that a link without an owner stays so.
    Links links_;
    std::vector<Entry> batch_;
    LinksByKey pretended_;  // What a dry run would have stored.
    std::set<std::string> pretended_reusable_;
    DroppedFields dropped_;
    std::int64_t created_ = 0;
    std::int64_t unchanged_ = 0;
    std::int64_t overwritten_ = 0;
    bool disabled_some_ = false;
    bool kept_lower_clicks_ = false;
    Json problems_ = Json::array();
    Json generated_ = Json::array();
};

}  // namespace shortlink
