// The sum of any number of encoded summaries. One thread at a time.
//
// Lists are cut as in Space-Saving. A value's clicks are those that it had while it was listed. Its slack is the most
// that it may have had while it was not listed, and a list's floor is the most that an unlisted value may have had.
// The clicks that a list has lost in this way are its rest, which is exact.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "clicks/summary/summary_format.hpp"
#include "clicks/summary/visitors.hpp"

namespace shortlink {

class Summary {
public:
    struct Form {
        std::size_t list_scale = 1;  // A list keeps this many times its dimension's most_values.
        std::uint64_t labels = 0;
        bool is_removal = false;
    };

    // These return false if some of the bytes are damaged. What could be read is added all the same.
    bool merge(std::string_view summary);
    bool merge_run(std::string_view run);

    void add(Dimension dimension, std::string_view value, std::int64_t clicks);
    void forget(Dimension dimension) { tally_of(dimension) = {}; }
    // Without its visitors and its lists.
    Summary counts_alone() const;

    // A run of one summary, with its lists cut. It is empty if no click is left.
    std::string encode_run(const Form& form);

    // Only the quarter hours that have clicks.
    ClickCounts counts() const;
    ClickCount total() const;
    std::uint64_t visitors() const { return visitors_.estimate(); }

    // Most clicks first, and then by value.
    std::vector<ValueCount> ranking(Dimension dimension, std::size_t limit) const;
    // The clicks that have any value, listed or not.
    std::uint64_t clicks_with_value(Dimension dimension) const;

private:
    struct Tally {
        struct Entry {
            std::int64_t clicks = 0;
            std::int64_t slack_above_floor = 0;  // Kept relative, so that raising the floor changes no entry.

            std::int64_t score() const { return clicks + slack_above_floor; }
        };
        struct Hash : std::hash<std::string_view> {
            using is_transparent = void;
        };

        Entry& add(std::string_view value, std::int64_t clicks);
        void keep_best(std::size_t count);

        std::unordered_map<std::string, Entry, Hash, std::equal_to<>> entries;
        std::int64_t floor = 0;
        std::int64_t total = 0;
    };

    Tally& tally_of(Dimension dimension) { return tallies_.at(static_cast<std::size_t>(dimension)); }
    bool merge_entries(ByteReader& in, const SummaryHead& head, std::int64_t clicks);
    void write_list(ByteWriter& out, const SummaryHead& head, Dimension dimension, std::size_t most);

    ClickCounts counts_;
    Visitors visitors_;
    std::array<Tally, dimension_count> tallies_;
    bool is_uncut_ = false;
};

}  // namespace shortlink
