// How far clicks have been uploaded, and how far they have been folded. Not on the event loop.
//
// Each of the two has a row, which its writers lock, so an upload never waits for a fold. Who takes both takes the
// fold's first.
#pragma once

#include <string>

#include "core/link/link.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

// The end of an upload, in the order of their commits.
struct UploadPlace {
    Position position = 0;
    std::uint64_t bytes = 0;  // Of all uploads up to here.
};

struct UploadHead : UploadPlace {
    // Statistics were erased or moved shortly before this time, so an upload with an earlier click has to look its
    // links up.
    PreciseTime doubted_until;
    std::uint64_t secret = 0;  // All nodes hash visitors with it, or their sketches could not be merged.
};

// Of the statistics that 1.0.0 stored. The numbers are stored.
enum class Conversion { not_begun = 0, totals = 1, summaries = 2, imported_clicks = 3, done = 4 };

struct FoldHead : UploadPlace {
    std::uint64_t version = 0;  // Changes with every transaction that writes folded statistics.
    PreciseTime claimed_at;     // By the worker that is folding.
    Conversion conversion = Conversion::done;
    std::string converted_to;  // The last link key of the conversion's walk.
};

struct StatsHead {
    UploadHead uploaded;
    FoldHead folded;

    std::uint64_t unfolded_bytes() const { return uploaded.bytes - folded.bytes; }
};

StatsHead read_stats_head(Connection& db);

// Inside a transaction.
UploadHead lock_upload_head(Connection& db);
FoldHead lock_fold_head(Connection& db);
void save_upload_head(Connection& db, const UploadHead& head);
// Gives it a new version, and renews the claim.
void save_fold_head(Connection& db, const FoldHead& head);

// False if another worker has changed the claim since `seen` was read. A claim only spares needless work.
bool change_fold_claim(Connection& db, const FoldHead& seen, PreciseTime claimed_at);

}  // namespace shortlink
