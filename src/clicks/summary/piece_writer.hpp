// Sums up hits of a ClickSet into the summary of one quarter hour, time after time. One thread at a time.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "clicks/summary/click_set.hpp"
#include "clicks/summary/summary_format.hpp"

namespace shortlink {

class PieceWriter {
public:
    // The set must not change meanwhile.
    explicit PieceWriter(const ClickSet& clicks);

    // A hit that is no visit.
    void add(const ClickSet::Hit& hit);

    // Returns a run of one piece, and starts the next. `reach` is one_link or across_links.
    std::string finish(Time quarter, DimensionReach reach, std::uint64_t labels = 0);

private:
    // A count for each number below a size. Reading and clearing them takes time only for those that were counted.
    class SparseCounts {
    public:
        struct Count {
            std::uint32_t number;
            std::uint32_t clicks;
        };

        explicit SparseCounts(std::size_t size) : places_(size) {}

        void add(std::uint32_t number, std::uint32_t clicks);
        // Only their order may be changed, and after that nothing added.
        std::vector<Count>& counts() { return counts_; }
        void clear();

    private:
        std::vector<std::uint32_t> places_;  // In counts_, from 1.
        std::vector<Count> counts_;
    };

    void write_values(ByteWriter& out, const SummaryHead& head, DimensionReach reach);
    void write_top_links(ByteWriter& out, const SummaryHead& head);

    const ClickSet& clicks_;
    ClickCount count_;
    Visitors visitors_;
    Visitors::Mark last_visitor_ = 0;
    SparseCounts traits_;
    SparseCounts values_;
    SparseCounts links_;
};

}  // namespace shortlink
