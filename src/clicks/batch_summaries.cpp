#include "clicks/batch_summaries.hpp"

#include <algorithm>
#include <span>

#include "clicks/summary.hpp"
#include "core/link.hpp"

namespace shortlink {
namespace {

// Counts for small numbers, which cost as much to walk and clear as were touched.
class SparseCounts {
public:
    explicit SparseCounts(std::size_t size) : counts_(size) {}

    void add(std::uint32_t number, std::uint32_t count) {
        if (counts_[number] == 0) {
            touched_.push_back(number);
        }
        counts_[number] += count;
    }

    std::size_t size() const { return touched_.size(); }

    // Calls `take` with each number and its count, and leaves none.
    template <typename Take>
    void drain(Take take) {
        for (const std::uint32_t number : touched_) {
            take(number, std::exchange(counts_[number], 0));
        }
        touched_.clear();
    }

private:
    std::vector<std::uint32_t> counts_;
    std::vector<std::uint32_t> touched_;
};

class Summariser {
public:
    explicit Summariser(ClickBatch& batch)
        : batch_(batch), hits_(batch.take_hits()), traits_(batch.traits().size()), values_(batch.values().size()) {
        for (std::uint32_t start = 0; const ClickBatch::Group& group : batch.groups()) {
            starts_.push_back(std::exchange(start, start + group.clicks));
        }
    }

    SubjectSummary of_link(std::uint32_t group) {
        SubjectSummary summary = start({&group, 1}, Dimension::campaign);
        summary.subject = code_of(batch_.links().text(group));
        summary.last_clicked_at = summary.hour + std::chrono::seconds(batch_.groups()[group].last_second);
        summary.run = finish();
        return summary;
    }

    // The groups are of one namespace and hour.
    SubjectSummary across(std::vector<std::uint32_t>& groups, const std::string& subject) {
        SubjectSummary summary = start(groups, Dimension::destination);
        summary.subject = subject;
        write_top_links(groups);
        summary.run = finish();
        return summary;
    }

private:
    SubjectSummary start(std::span<const std::uint32_t> groups, Dimension left_out) {
        HourCount count;
        for (const std::uint32_t number : groups) {
            const ClickBatch::Group& group = batch_.groups()[number];
            count.clicks += group.clicks;
            count.bot_clicks += group.bot_clicks;
            for (const ClickBatch::Hit& hit : std::span(hits_).subspan(starts_[number], group.clicks)) {
                traits_.add(hit.agent, 1);
                traits_.add(hit.context, 1);
                visitors_.add(hit.visitor);
            }
        }
        const Time hour{std::chrono::hours(batch_.links().tag(groups.front()))};
        summary_format::start(out_, 1);
        summary_format::hour(out_, hour, count);
        visitors_.encode(out_);
        visitors_.clear();
        write_values(left_out);
        return {space_of(batch_.links().text(groups.front())), {}, hour, {}, count.clicks};
    }

    void write_values(Dimension left_out) {
        traits_.drain([&](std::uint32_t trait, std::uint32_t clicks) {
            for (const std::uint32_t value : batch_.traits()[trait].values) {
                if (value != 0) {
                    values_.add(value, clicks);
                }
            }
        });
        needs_cap_ = values_.size() > most_values(Dimension::referrer);
        values_.drain([&](std::uint32_t value, std::uint32_t clicks) {
            if (const auto dimension = static_cast<Dimension>(batch_.values().tag(value)); dimension != left_out) {
                summary_format::value(out_, dimension, batch_.values().text(value), clicks);
            }
        });
    }

    void write_top_links(std::vector<std::uint32_t>& groups) {
        const auto clicks = [&](std::uint32_t group) { return batch_.groups()[group].clicks; };
        if (constexpr std::size_t most = most_values(Dimension::link); groups.size() > most) {
            std::nth_element(groups.begin(), groups.begin() + most, groups.end(),
                             [&](std::uint32_t a, std::uint32_t b) { return clicks(a) > clicks(b); });
            summary_format::floor(out_, Dimension::link, clicks(groups[most]));
            groups.resize(most);
        }
        for (const std::uint32_t group : groups) {
            if (clicks(group) > 0) {
                summary_format::value(out_, Dimension::link, code_of(batch_.links().text(group)), clicks(group));
            }
        }
    }

    std::string finish() {
        std::string run;
        if (needs_cap_) {
            Summary capped;
            capped.merge(out_.bytes());
            run = capped.encode_run();
        } else {
            run = ByteWriter().text(out_.bytes()).take();
        }
        out_ = {};
        return run;
    }

    const ClickBatch& batch_;
    std::vector<ClickBatch::Hit> hits_;
    std::vector<std::uint32_t> starts_;  // Of each group's hits.
    SparseCounts traits_;
    SparseCounts values_;
    Visitors visitors_;
    ByteWriter out_;
    bool needs_cap_ = false;
};

// By key and hour. Most comparisons end at the first bytes of the code, which lie beside the number.
std::vector<std::uint32_t> groups_in_order(const Numbering& links) {
    struct Place {
        std::uint64_t code_start;
        std::uint32_t group;
    };
    std::map<std::string_view, std::vector<Place>> spaces;
    for (std::uint32_t group = 0; group < links.size(); ++group) {
        const std::string_view code = code_of(links.text(group));
        std::uint64_t start = 0;
        for (std::size_t i = 0; i < sizeof start; ++i) {
            start = start << 8U | (i < code.size() ? static_cast<unsigned char>(code[i]) : 0U);
        }
        spaces[space_of(links.text(group))].push_back({start, group});
    }
    std::vector<std::uint32_t> order;
    for (auto& [space, places] : spaces) {
        std::sort(places.begin(), places.end(), [&](const Place& a, const Place& b) {
            return a.code_start != b.code_start ? a.code_start < b.code_start
                                                : std::pair(links.text(a.group), links.tag(a.group)) <
                                                      std::pair(links.text(b.group), links.tag(b.group));
        });
        for (const Place& place : places) {
            order.push_back(place.group);
        }
    }
    return order;
}

}  // namespace

BatchSummaries summarise(ClickBatch& batch) {
    Summariser summariser(batch);
    BatchSummaries summaries;
    summaries.links.reserve(batch.groups().size());
    for (const std::uint32_t group : groups_in_order(batch.links())) {
        summaries.links.push_back(summariser.of_link(group));
    }

    // By namespace, owner and hour. No owner has the number zero, which here stands for all of them.
    std::map<std::tuple<std::string_view, std::uint32_t, std::uint32_t>, std::vector<std::uint32_t>> sets;
    for (std::uint32_t group = 0; group < batch.groups().size(); ++group) {
        for (const std::uint32_t owner : {0U, batch.groups()[group].owner}) {
            sets[{space_of(batch.links().text(group)), owner, batch.links().tag(group)}].push_back(group);
        }
    }
    for (auto& [set, groups] : sets) {
        const std::uint32_t owner = std::get<1>(set);
        summaries.across_links.push_back(summariser.across(
            groups, owner == 0 ? std::string(namespace_subject) : owner_subject(batch.values().text(owner))));
    }
    std::sort(summaries.across_links.begin(), summaries.across_links.end(), [](const auto& a, const auto& b) {
        return std::tie(a.space, a.subject, a.hour) < std::tie(b.space, b.subject, b.hour);
    });
    return summaries;
}

}  // namespace shortlink
