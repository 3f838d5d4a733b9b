// The clicks of many spool files, decoded into numbers and ready to be summarised. One thread at a time.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <string_view>
#include <vector>

#include "clicks/agents.hpp"
#include "clicks/dimension.hpp"
#include "clicks/numbering.hpp"
#include "clicks/visitors.hpp"
#include "core/logged_click.hpp"

namespace shortlink {

class ClickBatch {
public:
    static constexpr std::uint64_t most_clicks = 2'500'000;

    // Numbers in values(). Zero is no value.
    using Values = std::array<std::uint32_t, 6>;

    // An agent or a context.
    struct Trait {
        Values values{};
        bool is_bot = false;
        std::uint32_t owner = 0;  // In values().
        std::int64_t key_id = 0;
    };

    struct Hit {
        std::uint32_t agent;  // In traits(), as is the context.
        std::uint32_t context;
        Visitors::Mark visitor;
    };

    // A link in one hour.
    struct Group {
        std::uint32_t clicks = 0;
        std::uint32_t bot_clicks = 0;
        std::uint32_t owner = 0;
        std::uint32_t last_second = 0;  // In the hour.
    };

    // Redirects by key id and minute.
    using Usage = std::map<std::pair<std::int64_t, Time>, std::int64_t>;

    ClickBatch(AgentParser& agents, std::uint64_t visitor_key);

    // The entries of the spool file `name`. False if they are damaged, and then the batch is of no further use.
    bool add(std::string_view name, std::string_view entries);

    // Whether it has taken as much memory, or will make as many rows, as one upload should.
    bool is_full() const;

    // A group's number here gives its link's key and, as its tag, its hour since 1970.
    const Numbering& links() const { return links_; }
    const std::vector<Group>& groups() const { return groups_; }
    // Tagged with their Dimension; owners with dimension_count.
    const Numbering& values() const { return values_; }
    const std::vector<Trait>& traits() const { return traits_; }
    const std::vector<LoggedClick>& log() const { return log_; }
    const Usage& usage() const { return usage_; }

    // Gives up all clicks but the bots', those of each group together and the groups in their order.
    std::vector<Hit> take_hits();

private:
    class FileReader;

    struct GroupHit {
        std::uint32_t group;
        Hit hit;
    };

    std::uint32_t value_number(Dimension dimension, std::string_view value);

    AgentParser& agents_;
    std::uint64_t visitor_key_;
    Numbering links_;
    Numbering values_;
    Numbering trait_numbers_;
    std::vector<Group> groups_;
    std::vector<Trait> traits_;
    std::deque<GroupHit> hits_;
    std::vector<LoggedClick> log_;
    std::size_t log_bytes_ = 0;
    Usage usage_;
};

}  // namespace shortlink
