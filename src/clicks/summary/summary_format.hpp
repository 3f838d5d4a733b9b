// The bytes of a summary: what is stored of some clicks, in a form that merges. Any thread.
//
// A summary is a head, its quarter hours, its visitors, and entries up to its end. Summaries are stored as runs of
// ByteWriter::text(), so that the database can add one by concatenation. A summary of one quarter hour is a piece.
//
// A link's first click makes a row of its own, so a piece of a single click leaves out all counts, and common values
// are written as one byte.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/time.hpp"
#include "core/text/bytes.hpp"
#include "core/visitor/dimension.hpp"

namespace shortlink {

// Every time zone in use is a whole number of these away from UTC.
using Quarters = std::chrono::duration<std::int64_t, std::ratio<900>>;

constexpr Time quarter_of(Time time) { return std::chrono::floor<Quarters>(time); }

struct ClickCount {
    std::int64_t clicks = 0;
    std::int64_t bot_clicks = 0;
};

// By the start of the quarter hour.
using ClickCounts = std::map<Time, ClickCount>;

struct SummaryHead {
    bool is_removal = false;  // Its counts are subtracted. It has no visitors.
    bool is_uncut = false;    // It holds what 1.0.0 stored, whose reports must not change, so its lists are not cut.
    bool is_single = false;   // One click of a person.
    bool is_of_format_1 = false;
    std::uint64_t labels = 0;  // In a link's piece: the id of its ClickLabels, or zero if they are not known.
};

struct SummaryEntry {
    // The numbers are stored.
    enum class Kind : std::uint8_t {
        value = 0,
        slack_value = 1,
        floor = 2,  // Comes before the values of its list.
        rest = 3,   // The clicks of the values that were cut from the list.
    };

    Dimension dimension;
    Kind kind;
    std::string_view value{};
    std::int64_t clicks = 0;
    std::int64_t slack = 0;
};

// The visitors come between the counts and the entries. The readers return nothing for damaged bytes.
namespace summary_format {

void write_head(ByteWriter& out, const SummaryHead& head, std::size_t quarters);
// `last` is the quarter that was written before, or else Time().
void write_count(ByteWriter& out, const SummaryHead& head, Time last, Time quarter, ClickCount count);
void write_entry(ByteWriter& out, const SummaryHead& head, const SummaryEntry& entry);

// Also reads the counts, in the order of their times.
std::optional<SummaryHead> read_head(ByteReader& in, std::vector<std::pair<Time, ClickCount>>& counts);
std::optional<SummaryEntry> read_entry(ByteReader& in, const SummaryHead& head);

}  // namespace summary_format

// What can be said of a summary without merging it.
struct SummaryOutline {
    Time first{};  // The starts of its first and last quarter hours.
    Time last{};
    std::uint64_t labels = 0;
    bool is_removal = false;
};

// Nothing if it is damaged, or has no counts.
std::optional<SummaryOutline> outline_of(std::string_view summary);

// Calls `take` with the bytes and the outline of each summary of a run. False if it passed over a damaged one.
template <typename Take>
bool for_each_summary(std::string_view run, Take take) {
    bool sound = true;
    for (ByteReader in(run); !in.at_end();) {
        const std::string_view summary = in.text();
        if (const std::optional<SummaryOutline> outline = outline_of(summary)) {
            take(summary, *outline);
        } else {
            sound = false;
        }
    }
    return sound;
}

inline std::string as_run(std::string_view summary) { return ByteWriter().text(summary).take(); }

}  // namespace shortlink
