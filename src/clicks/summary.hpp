// What is stored of the clicks of some hours, in a form that merges. One thread at a time.
//
// An encoded summary is a format number, its hours, its visitors, and entries up to its end. Summaries are stored
// as runs of ByteWriter::text(), so that the database can add one by concatenation.
//
// Lists are capped as in Space-Saving. A value's clicks are those that it had while it was listed. Its slack is
// what it may have had besides, and a list's floor is the most that an unlisted value may have had.
#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "clicks/dimension.hpp"
#include "clicks/visitors.hpp"
#include "core/bytes.hpp"
#include "core/time.hpp"

namespace shortlink {

struct HourCount {
    std::uint64_t clicks = 0;
    std::uint64_t bot_clicks = 0;
};

// The pieces of an encoded summary, in their order. The visitors come after the hours; a floor before its values.
namespace summary_format {
void start(ByteWriter& out, std::size_t hours);
void hour(ByteWriter& out, Time hour, HourCount count);
void floor(ByteWriter& out, Dimension dimension, std::uint64_t floor);
void value(ByteWriter& out, Dimension dimension, std::string_view value, std::uint64_t clicks, std::uint64_t slack = 0);
}  // namespace summary_format

// The start of an encoded summary's first hour.
Time first_hour_of(std::string_view summary);

class Summary {
public:
    // These are false if some of the bytes are damaged. What could be read is added all the same.
    bool merge(std::string_view summary);
    bool merge_run(std::string_view run);

    // A run of one summary, with its lists capped.
    std::string encode_run();

    const std::map<Time, HourCount>& hours() const { return hours_; }
    std::uint64_t visitors() const { return visitors_.estimate(); }
    // Most clicks first, and then by value.
    std::vector<ValueCount> ranking(Dimension dimension, std::size_t limit) const;

private:
    struct Tally {
        struct Entry {
            std::uint64_t clicks = 0;
            std::int64_t slack_above_floor = 0;  // So that a new floor need not visit every entry.

            std::int64_t score() const { return static_cast<std::int64_t>(clicks) + slack_above_floor; }
        };
        struct Hash : std::hash<std::string_view> {
            using is_transparent = void;
        };

        void keep_best(std::size_t count);

        std::unordered_map<std::string, Entry, Hash, std::equal_to<>> entries;
        std::int64_t floor = 0;
    };

    bool merge_entries(ByteReader& in);

    std::map<Time, HourCount> hours_;
    Visitors visitors_;
    std::array<Tally, dimension_count> tallies_;
};

}  // namespace shortlink
