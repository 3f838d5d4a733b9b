// The entries of many spool files, read into what one upload stores. One thread at a time.
//
// Files come from edges too, so nothing in them is trusted, and a file can take only a bounded amount of memory.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "clicks/headers/agents.hpp"
#include "clicks/spool/visitor_seal.hpp"
#include "clicks/summary/click_set.hpp"
#include "core/visitor/logged_click.hpp"

namespace shortlink {

// What the store says of the link that has a code now.
struct LinkCheck {
    // A link is `gone` if it was erased or renamed, and only its code is still taken.
    enum class Presence { absent, gone, deleted, live };

    Presence presence = Presence::absent;
    std::uint32_t stamp = 0;
    PreciseTime counts_from{};  // When its statistics were last erased.
    std::string tags{};         // As tag_digests() makes them.
    std::string owner{};
    PreciseTime created_at{};

    // The links that had the code before they were renamed. Only those have a `new_key`.
    std::vector<LinkCheck> renamed{};
    std::string new_key{};
};

class ClickBatch {
public:
    // Redirects by key id and minute.
    using Usage = std::map<std::pair<std::int64_t, Time>, std::int64_t>;

    struct Upload {
        std::vector<std::string> parts;  // Of ClickSet::pack().
        std::vector<const LoggedClick*> log;
    };

    // No click is dated later than `now`.
    ClickBatch(AgentParser& agents, std::uint64_t store_secret, Time now = latest_time);

    // The entries of the spool file `name`. False if they are damaged, and then the batch is of no further use.
    bool add(std::string_view name, std::string_view entries);

    // Whether it has taken as much memory as one upload should.
    bool is_full() const;

    const Numbering& links() const { return clicks_.links(); }
    const Usage& usage() const { return usage_; }
    PreciseTime oldest_click() const { return oldest_click_; }
    // Whether some click came from a record of 1.0.0, which has neither a stamp nor tags.
    bool lacks_stamps() const { return lacks_stamps_; }

    // With one check for each of links(), it leaves out the clicks that were erased, and those of a link that is lost.
    // Those of a renamed link go under its new key.
    Upload pack(std::span<const LinkCheck> checks = {});

private:
    class FileReader;

    // What is needed of a hit only until it is packed.
    struct HitDetail {
        std::uint32_t stamp = 0;
        std::uint32_t microseconds = 0;
    };

    AgentParser& agents_;
    std::uint64_t store_secret_;
    SealOpener opener_;
    Time now_;
    ClickSet clicks_;
    std::deque<HitDetail> details_;
    std::map<std::size_t, LoggedClick> log_;  // By the place of its hit.
    std::size_t log_bytes_ = 0;
    Usage usage_;
    PreciseTime oldest_click_ = latest_time;
    bool lacks_stamps_ = false;
};

}  // namespace shortlink
