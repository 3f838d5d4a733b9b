// Turns a file's rows into links, a batch at a time, and decides what happens to a row whose code is taken.
// On an API thread; throws StoreError.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "api/formats/archived_link.hpp"
#include "api/http/route.hpp"
#include "api/import/import_report.hpp"

namespace shortlink {

class Importer {
public:
    struct Mode {
        bool dry_run = false;
        bool overwrite = false;
        // For a dry run that is sent in parts. This many lines at the start repeat rows of earlier parts, and only set
        // the scene for the rest.
        std::optional<std::int64_t> replayed_lines{};
        // These three go on from the part before.
        std::int64_t pretended_creates = 0;
        std::optional<PreciseTime> last_creation_time{};
        std::optional<bool> keeps_spellings{};

        // Takes the `resume` of that part's report.
        Refusal resume(std::string_view text);
    };

    Importer(const Call& call, Mode mode);

    void add(std::int64_t line, Result<Json> fields);

    // Takes the last batch, and gives the report.
    Json finish(std::vector<std::string> notes);

private:
    using Outcome = ImportReport::Outcome;

    struct Entry {
        std::int64_t line;
        ArchivedLink archived;
        Draft draft;
    };

    void end_replay();
    void weigh_blocks(ArchivedLink& archived);
    void impose_blocks();
    Result<Draft> make_draft(const ArchivedLink& archived);
    std::string derived_code(const ArchivedLink& archived, const Link& link) const;
    Result<Outcome> settle(const Entry& entry, const Result<Created>& outcome);
    void adopt_stored_spellings();
    // Takes out the rows whose external id belongs to an earlier row that has yet to get its code.
    std::vector<Entry> adopt_identified_codes();
    void flush();
    void store_batch();
    Result<Outcome> reconcile(const Entry& entry);
    Result<Link> merged(const ArchivedLink& archived, const Link& existing) const;

    const Call& call_;
    Mode mode_;
    LinkImport links_;
    std::optional<ImportReport> report_;  // Starts anew after the replayed lines.
    bool is_replaying_;
    // An admin's export goes into an empty namespace with its codes as they are, even where case is ignored. Links
    // from before that was turned on may differ only in case.
    bool keeps_spellings_;
    PreciseTime last_creation_time_;
    std::map<std::int64_t, bool> blocks_in_force_;  // By id, for those that the file has named so far.
    std::vector<Entry> batch_;
};

}  // namespace shortlink
