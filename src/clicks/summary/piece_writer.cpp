#include "clicks/summary/piece_writer.hpp"

#include <algorithm>
#include <span>

#include "clicks/summary/summary.hpp"
#include "core/link/link.hpp"

namespace shortlink {
namespace {

constexpr std::size_t shortest_list = std::ranges::min(dimensions, {}, &DimensionInfo::most_values).most_values;

}  // namespace

void PieceWriter::SparseCounts::add(std::uint32_t number, std::uint32_t clicks) {
    if (places_[number] == 0) {
        counts_.push_back({number, 0});
        places_[number] = static_cast<std::uint32_t>(counts_.size());
    }
    counts_[places_[number] - 1].clicks += clicks;
}

void PieceWriter::SparseCounts::clear() {
    for (const Count& count : counts_) {
        places_[count.number] = 0;
    }
    counts_.clear();
}

PieceWriter::PieceWriter(const ClickSet& clicks)
    : clicks_(clicks),
      traits_(clicks.traits().size()),
      values_(clicks.values().size()),
      links_(clicks.links().size()) {}

void PieceWriter::add(const ClickSet::Hit& hit) {
    if (clicks_.kind_of(hit) == HitKind::bot_click) {
        ++count_.bot_clicks;
        return;
    }
    ++count_.clicks;
    traits_.add(hit.agent, 1);
    traits_.add(hit.context, 1);
    links_.add(hit.link, 1);
    visitors_.add(last_visitor_ = hit.visitor);
}

std::string PieceWriter::finish(Time quarter, DimensionReach reach, std::uint64_t labels) {
    const SummaryHead head{.is_single = count_.clicks == 1 && count_.bot_clicks == 0, .labels = labels};
    ByteWriter out;
    summary_format::write_head(out, head, 1);
    summary_format::write_count(out, head, Time(), quarter, std::exchange(count_, {}));
    if (head.is_single) {
        Visitors::write_mark(out, last_visitor_);
    } else {
        visitors_.encode(out);
    }
    write_values(out, head, reach);
    if (reach == DimensionReach::across_links) {
        write_top_links(out, head);
    }
    const bool may_need_cutting = values_.counts().size() > shortest_list;
    visitors_.clear();
    traits_.clear();
    values_.clear();
    links_.clear();
    if (!may_need_cutting) {
        return as_run(out.bytes());
    }
    Summary summary;
    summary.merge(out.bytes());
    return summary.encode_run({.labels = labels});
}

void PieceWriter::write_values(ByteWriter& out, const SummaryHead& head, DimensionReach reach) {
    for (const auto& [trait, clicks] : traits_.counts()) {
        for (const std::uint32_t value : clicks_.traits()[trait].values) {
            if (value == 0) {
                break;
            }
            values_.add(value, clicks);
        }
    }
    for (const auto& [value, clicks] : values_.counts()) {
        const DimensionInfo& dimension = dimensions[clicks_.values().tag(value)];
        if (dimension.reach == DimensionReach::both || dimension.reach == reach) {
            summary_format::write_entry(
                out, head, {dimension.number, SummaryEntry::Kind::value, clicks_.values().text(value), clicks});
        }
    }
}

// This list has no rest, since every click has a link.
void PieceWriter::write_top_links(ByteWriter& out, const SummaryHead& head) {
    std::span<SparseCounts::Count> links = links_.counts();
    if (constexpr std::size_t most = most_values(Dimension::link); links.size() > most) {
        std::ranges::nth_element(links, links.begin() + most, std::greater(), &SparseCounts::Count::clicks);
        summary_format::write_entry(out, head, {Dimension::link, SummaryEntry::Kind::floor, {}, links[most].clicks});
        links = links.first(most);
    }
    for (const auto& [link, clicks] : links) {
        summary_format::write_entry(
            out, head, {Dimension::link, SummaryEntry::Kind::value, code_of(clicks_.links().text(link)), clicks});
    }
}

}  // namespace shortlink
