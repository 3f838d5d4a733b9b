// Hands the spool's files to the origin, and deletes those that it has stored. On a thread of its own.
//
// Every worker runs one, and the spool's lock lets one work at a time. The origin stores no file twice, so a file that
// outlives its upload does no harm.
#pragma once

#include <exception>
#include <span>
#include <vector>

#include "cache/zone.hpp"
#include "clicks/spool/spool.hpp"
#include "core/base/log.hpp"
#include "origin/origin.hpp"
#include "runtime/threads.hpp"

namespace shortlink {

class ClickUploader {
public:
    ClickUploader(const ClickSpool& spool, VisitorSeal& seal, Zone& zone, Threads& threads, Origin& origin)
        : spool_(spool), seal_(seal), zone_(zone), threads_(threads), origin_(origin) {}

    // Returns when the worker stops, after a last try.
    void run();

private:
    enum class Progress { done, more, locked, failed };

    // Never throws.
    void renew_seal();
    bool claim_turn();
    // Never throws.
    Progress take_turn();
    SpoolListing take_stock();
    Progress upload(std::span<const SpoolFile> files);
    // False for a file that is damaged or cannot be read now.
    bool read(const SpoolFile& file, std::string& entries);
    // Deletes the file or sets it aside, as its fate says. False if that failed.
    bool settle(const SpoolFile& file, FileFate fate);
    void remove(const SpoolFile& file);
    void set_aside(const SpoolFile& file);
    void report(const std::exception& error);

    static constexpr std::size_t most_files = 2048;

    const ClickSpool& spool_;
    VisitorSeal& seal_;
    Zone& zone_;
    Threads& threads_;
    Origin& origin_;
    std::size_t file_limit_ = most_files;  // Falls after a failure, in case the size was the cause.
    bool last_turn_ = false;
    bool has_failed_ = false;  // On some file of this turn.
    Instant renew_seal_at_;
    Position renewed_for_ = 0;  // The latest reset of the log, by which a node learns that its store was replaced.
    std::vector<std::string> removed_;  // Since the last upload that stored a file.
    ThrottledLog complain_of_damage_;
};

}  // namespace shortlink
