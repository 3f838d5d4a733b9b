// All that a redirecting node asks of the truth. Nothing above this interface knows whether a database answers it.
//
// Every call blocks, so none is for the event loop. Several threads may call at once, except that uploads come one at
// a time. A call that fails throws, apart from lookup().
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/account/block.hpp"
#include "core/account/quota.hpp"
#include "core/base/problem.hpp"
#include "core/link/change.hpp"

namespace shortlink {

// Thrown by changes() when no answer came. Any other exception means that the origin answered with a failure.
class OriginUnreachable : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// Thrown by changes() for a place that is hearsay, and lies in the store's future.
class EdgeIsAhead : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

enum class Presence { found, absent, unknown };

struct LinkRead {
    Presence presence = Presence::unknown;
    std::string record{};
    Position as_of = 0;
    bool stale = false;  // From a copy that the change log cannot vouch for right now.
};

// A link for a copy. Its record is sealed, as core/link/sealing.hpp describes.
struct ListedLink {
    std::string key;
    Presence presence = Presence::unknown;  // `unknown` for a link that exists, and comes without its record.
    std::string record{};
};

struct ScanWanted {
    std::string after;  // Empty at first, and then the last key of the page before.
    std::size_t limit;
    bool records = false;
};

// Where a node stands in the change log.
struct LogPlace {
    std::uint64_t store_id = 0;
    Position applied = 0;  // Zero for a node that starts, and joins the log at its end.
    Position newest = 0;   // The newest position that the node knows to have been committed.
    Position doubted = 0;  // A position from an earlier time, which a restore may have undone.
    // Not the store's own node says so. If the log lacks the place, only the asker is told to start again.
    bool is_hearsay = false;
};

// Each part is optional, and its answer is the member of Changes in the same place.
struct ChangesWanted {
    std::optional<LogPlace> log_after{};
    std::optional<Position> edits_up_to{};
    std::optional<BlockCursor> blocks_after{};
    bool quota_uses = false;
    bool records = false;   // Asks for the `links` of the page of `log_after`.
    bool may_wait = false;  // The origin may hold the call for some seconds, until the log has news.
};

struct LogPage {
    std::vector<LogEntry> entries{};
    Position end = 0;  // Where the next read goes on.
    std::uint64_t store_id = 0;
    bool has_gap = false;       // Entries that the node never saw have been pruned, and a reset stands in for them.
    bool was_restored = false;  // The same for a place that is hearsay, and that the log has never had or has lost.
    std::vector<ListedLink> links{};  // One for each key in the entries, as it was after the last of them or later.
};

struct Changes {
    LogPage log{};         // Oldest first. After a restore of the store, it holds a reset.
    LogPage past_edits{};  // Newest first, without the entries that only created links.
    BlockPage blocks{};    // Oldest change first, lifted blocks included.
    QuotaUses quota_uses{};
    std::optional<PreciseTime> time{};  // With `log`: the origin's clock, at some moment during the call.
    bool has_more = false;              // Some part did not reach its end.
};

// What a visit needs that no cache can give.
struct Admission {
    enum class Kind {
        viewer,    // Find the user who is `viewer`, if the link lists that name, or else whose key is `viewer_key`.
        password,  // Check `secret` against the link's password.
        click,     // Spend one of the link's max_clicks. One whose outcome is unknown is never tried again.
    };

    Kind kind;
    std::string key;  // A link_key().
    std::string secret{};
    std::string client{};      // The visitor's IP address, against which a wrong API key counts.
    std::string viewer{};      // A name for which the node vouches, and on further lines that user's teams.
    std::string viewer_key{};  // The visitor's API key, for a link with viewers.
    // The store has no row for a link from the configuration. The node knows its viewers and checks its password, so
    // the origin only says who the visitor is, or counts a click and refuses once that many have been counted.
    bool is_configured = false;
    std::int64_t clicks_allowed = 0;
};

struct Admitted {
    Refusal refusal{};   // The key or the password is wrong.
    std::string user{};  // For a link from the configuration, with the visitor's teams on further lines.
    // The link as it is now, unless there is a refusal or a click was spent. What the visitor has not been admitted to
    // is sealed.
    std::string record{};
};

// Spool files, oldest first.
struct ClickUpload {
    std::span<const std::string> names;
    // The entries of the file at that place, valid until the next call. Empty for a file that is to be passed over.
    std::function<std::optional<std::string_view>(std::size_t)> read;
    // Asked between files. If it says so, nothing is stored.
    std::function<bool()> is_called_off;
    std::size_t most_files;
    // Files of earlier uploads that have since been deleted, so that the origin may forget them.
    std::span<const std::string> deleted;
};

enum class FileFate { left, stored, stored_earlier, damaged };

class Origin {
public:
    virtual ~Origin() = default;

    // One read for each link_key() or any_case_key(). The record of a link that the latter finds as the only spelling
    // of its code names that code. An `absent` is true of some moment after the call began.
    virtual std::vector<LinkRead> lookup(std::span<const std::string> keys) = 0;

    virtual Changes changes(const ChangesWanted& wanted) = 0;

    // The next links in the origin's order, deleted ones too, as they were at some moment after the call began. A page
    // may be shorter than its limit, and is empty at the end.
    virtual std::vector<ListedLink> scan(const ScanWanted& wanted) = 0;

    virtual Admitted admit(const Admission& admission) = 0;

    // Stores as many files as suit one transaction, and never one twice. Returns a fate for each file that it got to.
    virtual std::vector<FileFate> upload(const ClickUpload& files) = 0;

    // The public key to which the visitors in spool files are sealed. It changes only with the store.
    virtual std::string sealing_key() = 0;
};

}  // namespace shortlink
