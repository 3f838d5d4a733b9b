#include "clicks/summary/set_summaries.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <span>
#include <tuple>

#include "clicks/summary/piece_writer.hpp"
#include "core/link/link.hpp"

namespace shortlink {
namespace {

using Hit = ClickSet::Hit;

// Visitors choose channels, and each makes subjects of its own. So one fold files only this many for a link and a
// quarter hour. The others count everywhere but in a report on their channel.
constexpr std::uint32_t most_filed_channels = 1000;

constexpr std::uint32_t no_link = ~std::uint32_t{0};

// Five bytes, when written.
std::uint64_t id_of_labels(std::string_view labels, std::uint64_t secret) {
    return std::max<std::uint64_t>(XXH3_64bits_withSeed(labels.data(), labels.size(), secret) >> 29U, 1);
}

class Summariser {
public:
    Summariser(const ClickSet& clicks, std::uint64_t secret)
        : clicks_(clicks), secret_(secret), labels_(clicks.labels()), cells_(clicks.links().size()), writer_(clicks) {
        for (std::uint32_t number = 0; number < clicks.labels().size(); ++number) {
            ClickLabels labels = ClickLabels::decode(clicks.labels().text(number));
            labels.channel = {};
            without_channel_.push_back(labels_.find(labels.encode()).number);
        }
        sort_hits();
    }

    void write_links(SetSummaries& summaries) {
        summaries.links.resize(clicks_.links().size());
        std::vector<std::uint64_t> ids(labels_.size());
        for (const Cell& cell : cells_) {
            if (cell.size == 0) {
                continue;
            }
            std::uint64_t& id = ids[cell.labels];
            if (id == 0) {
                id = id_of_labels(labels_.text(cell.labels), secret_);
                summaries.labels.try_emplace(id, labels_.text(cell.labels));
            }
            add_hits(cell);
            summaries.links[cell.link] += writer_.finish(cell.quarter, DimensionReach::one_link, id);
        }
    }

    // Many selections have just the same clicks, such as a namespace and its only owner. They share the work.
    void write_selections(SetSummaries& summaries) {
        std::map<std::tuple<std::string_view, std::uint32_t, Time>, Cells> groups;
        for (const Cell& cell : cells_) {
            if (cell.size > 0) {
                groups[{space_of(clicks_.links().text(cell.link)), cell.labels, cell.quarter}].push_back(&cell);
            }
        }
        std::map<std::pair<Subject, Time>, std::vector<const Cells*>> sources;
        for (const auto& [group, cells] : groups) {
            const auto& [space, labels, quarter] = group;
            for (const Selection& selection : selections_of(ClickLabels::decode(labels_.text(labels)))) {
                sources[{selection.subject_in(space), quarter}].push_back(&cells);
            }
        }
        std::map<std::vector<const Cells*>, std::string> pieces;
        for (const auto& [place, source] : sources) {
            std::string& piece = pieces[source];
            if (piece.empty()) {
                piece = write_across(source, place.second);
            }
            summaries.selections[place.first] += piece;
        }
    }

private:
    // The hits of one link in one quarter hour, with the same labels.
    struct Cell {
        std::uint32_t link = no_link;
        std::uint32_t labels = 0;
        Time quarter{};
        std::uint32_t start = 0;  // In hits_.
        std::uint32_t size = 0;
        std::uint32_t filed_under = 0;  // Its own number, or that of the cell without a channel.
        std::uint32_t channels = 0;     // In the cell without a channel: how many others there are.
    };
    using Cells = std::vector<const Cell*>;

    // Most links have only one cell. A link's first has the link's own number, so finding it takes no hash.
    std::uint32_t number_of_cell(std::uint32_t link, std::uint32_t labels, Time quarter) {
        if (const Cell& first = cells_[link];
            first.link == no_link || (first.labels == labels && first.quarter == quarter)) {
            return link;
        }
        const std::array key{link, labels, static_cast<std::uint32_t>(to_unix(quarter))};
        const Numbering::Found found = further_cells_.find({reinterpret_cast<const char*>(&key), sizeof key});
        if (found.is_new) {
            cells_.emplace_back();
        }
        return static_cast<std::uint32_t>(clicks_.links().size()) + found.number;
    }

    Numbering::Found find_cell(const Hit& hit, std::uint32_t labels) {
        const Time quarter = quarter_of(hit.time());
        const std::uint32_t number = number_of_cell(hit.link, labels, quarter);
        const bool is_new = cells_[number].link == no_link;
        if (is_new) {
            cells_[number] = {.link = hit.link, .labels = labels, .quarter = quarter, .filed_under = number};
        }
        return {number, is_new};
    }

    std::uint32_t cell_of(const Hit& hit) {
        const std::uint32_t labels = clicks_.traits()[hit.context].labels;
        const Numbering::Found found = find_cell(hit, labels);
        if (found.is_new && labels != without_channel_[labels]) {
            const std::uint32_t plain = find_cell(hit, without_channel_[labels]).number;
            if (++cells_[plain].channels > most_filed_channels) {
                cells_[found.number].filed_under = plain;
            }
        }
        return cells_[found.number].filed_under;
    }

    // A counting sort: once each cell's size is known, so is the place where its hits start.
    void sort_hits() {
        std::vector<std::pair<std::uint32_t, const Hit*>> filed;
        filed.reserve(clicks_.hits().size());
        for (const Hit& hit : clicks_.hits()) {
            if (clicks_.kind_of(hit) != HitKind::visit) {
                const std::uint32_t cell = cell_of(hit);
                filed.emplace_back(cell, &hit);
                ++cells_[cell].size;
            }
        }
        for (std::uint32_t start = 0; Cell & cell : cells_) {
            cell.start = std::exchange(start, start + cell.size);
            cell.size = 0;
        }
        hits_.resize(filed.size());
        for (const auto& [cell, hit] : filed) {
            hits_[cells_[cell].start + cells_[cell].size++] = *hit;
        }
    }

    void add_hits(const Cell& cell) {
        for (const Hit& hit : std::span(hits_).subspan(cell.start, cell.size)) {
            writer_.add(hit);
        }
    }

    std::string write_across(const std::vector<const Cells*>& groups, Time quarter) {
        for (const Cells* cells : groups) {
            for (const Cell* cell : *cells) {
                add_hits(*cell);
            }
        }
        return writer_.finish(quarter, DimensionReach::across_links);
    }

    const ClickSet& clicks_;
    std::uint64_t secret_;
    Numbering labels_;
    std::vector<std::uint32_t> without_channel_;  // For each of the set's labels.
    Numbering further_cells_;
    std::vector<Cell> cells_;
    std::vector<Hit> hits_;
    PieceWriter writer_;
};

template <typename IsWanted>
std::string summarise_hits(const ClickSet& clicks, DimensionReach reach, Time from, Time to, IsWanted is_wanted) {
    std::map<Time, std::vector<const Hit*>> quarters;
    for (const Hit& hit : clicks.hits()) {
        if (is_wanted(hit) && hit.time() >= from && hit.time() < to && clicks.kind_of(hit) != HitKind::visit) {
            quarters[quarter_of(hit.time())].push_back(&hit);
        }
    }
    PieceWriter writer(clicks);
    std::string run;
    for (const auto& [quarter, hits] : quarters) {
        for (const Hit* hit : hits) {
            writer.add(*hit);
        }
        run += writer.finish(quarter, reach);
    }
    return run;
}

}  // namespace

SetSummaries summarise(const ClickSet& clicks, std::uint64_t store_secret) {
    Summariser summariser(clicks, store_secret);
    SetSummaries summaries;
    summariser.write_links(summaries);
    summariser.write_selections(summaries);
    return summaries;
}

std::string summarise_link(const ClickSet& clicks, std::string_view key, Time from, Time to) {
    const std::optional<std::uint32_t> link = clicks.links().look_up(key);
    const auto is_wanted = [&](const Hit& hit) { return hit.link == *link; };
    return link ? summarise_hits(clicks, DimensionReach::one_link, from, to, is_wanted) : std::string();
}

std::string summarise_selection(const ClickSet& clicks, std::string_view space,
                                const std::vector<Selection>& selections, Time from, Time to) {
    std::vector<bool> is_selected;
    for (std::uint32_t labels = 0; labels < clicks.labels().size(); ++labels) {
        const ClickLabels filed = ClickLabels::decode(clicks.labels().text(labels));
        is_selected.push_back(std::ranges::any_of(selections, [&](const Selection& one) { return one.holds(filed); }));
    }
    return summarise_hits(clicks, DimensionReach::across_links, from, to, [&](const Hit& hit) {
        return is_selected[clicks.traits()[hit.context].labels] && space_of(clicks.links().text(hit.link)) == space;
    });
}

}  // namespace shortlink
