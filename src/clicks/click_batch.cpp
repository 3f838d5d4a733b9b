#include "clicks/click_batch.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "clicks/click_buffer.hpp"
#include "clicks/header_values.hpp"
#include "core/text.hpp"

namespace shortlink {
namespace {

constexpr std::size_t most_groups = 150'000;
constexpr std::size_t most_value_bytes = std::size_t{16} << 20U;
constexpr std::size_t most_log_bytes = std::size_t{16} << 20U;

}  // namespace

class ClickBatch::FileReader {
public:
    // A row's id is the file's random start plus its place, so rows of one instant keep their order.
    FileReader(ClickBatch& batch, std::string_view name, std::string_view entries)
        : batch_(batch),
          in_(entries),
          next_id_(static_cast<std::int64_t>(XXH3_64bits(name.data(), name.size()) >> 2U)) {}

    bool read() {
        bool sound = true;
        while (sound && !in_.at_end()) {
            switch (static_cast<ClickEntry>(std::min<std::uint64_t>(in_.number(), 255))) {
                case ClickEntry::time: sound = read_time(); break;
                case ClickEntry::agent: read_agent(); break;
                case ClickEntry::context: read_context(); break;
                case ClickEntry::click: sound = read_click(false); break;
                case ClickEntry::logged_click: sound = read_click(true); break;
                case ClickEntry::use: count_use(static_cast<std::int64_t>(in_.number())); break;
                default: sound = false;
            }
        }
        return sound && in_.ok();
    }

private:
    struct FileAgent {
        std::string_view text;
        std::uint32_t trait;
    };

    bool read_time() {
        const std::uint64_t seconds = in_.number();
        if (seconds > static_cast<std::uint64_t>(to_unix(latest_time))) {
            return false;
        }
        time_ = from_unix(static_cast<std::int64_t>(seconds));
        hour_ = static_cast<std::uint32_t>(seconds / 3600);
        second_ = static_cast<std::uint32_t>(seconds % 3600);
        used_key_ = 0;
        return true;
    }

    // Many User-Agents come to one trait.
    void read_agent() {
        const std::string_view text = in_.text();
        const Agent& agent = batch_.agents_.parse(text);
        const Values values{batch_.value_number(Dimension::browser, agent.browser),
                            batch_.value_number(Dimension::system, agent.system),
                            batch_.value_number(Dimension::device, agent.device)};
        const auto found = batch_.trait_numbers_.find({reinterpret_cast<const char*>(&values), sizeof values}, 0);
        if (found.is_new) {
            batch_.traits_.push_back({values, agent.is_bot});
        }
        agents_.push_back({text, found.number});
    }

    void read_context() {
        const std::string_view before = in_.rest();
        const auto key_id = static_cast<std::int64_t>(in_.number());
        const bool preview = in_.number() != 0;
        std::array<std::string_view, 7> texts;
        for (std::string_view& text : texts) {
            text = in_.text();
        }
        const auto found = batch_.trait_numbers_.find(before.substr(0, before.size() - in_.rest().size()), 1);
        contexts_.push_back(found.number);
        if (!found.is_new) {
            return;
        }
        const auto& [owner, campaign, raw_channel, country, language, referrer, destination] = texts;
        const std::string channel = clean_text(raw_channel);
        const Values values{
            batch_.value_number(Dimension::referrer, host_of_authority(referrer)),
            batch_.value_number(Dimension::language, favourite_language(language)),
            batch_.value_number(Dimension::country, country_name(country)),
            batch_.value_number(Dimension::channel, channel),
            batch_.value_number(Dimension::destination, clean_text(destination)),
            campaign.empty() ? 0
                             : batch_.value_number(Dimension::campaign, campaign_cell(clean_text(campaign), channel))};
        batch_.traits_.push_back({values, preview, batch_.values_.find(owner, dimension_count).number, key_id});
    }

    bool read_click(bool logged) {
        const std::string_view key = in_.text();
        const std::uint64_t agent = in_.number();
        const std::uint64_t context = in_.number();
        const std::string_view visitor = in_.text();
        if (agent >= agents_.size() || context >= contexts_.size() || visitor.size() != 8) {
            return false;
        }
        const Hit hit{agents_[agent].trait, contexts_[context],
                      Visitors::mark_of(XXH3_64bits_withSeed(visitor.data(), 8, batch_.visitor_key_))};
        const Trait& trait = batch_.traits_[hit.context];
        const auto found = batch_.links_.find(key, hour_);
        if (found.is_new) {
            batch_.groups_.push_back({.owner = trait.owner});
        }
        Group& group = batch_.groups_[found.number];
        const bool is_bot = trait.is_bot || batch_.traits_[hit.agent].is_bot;
        if (is_bot) {
            ++group.bot_clicks;
        } else {
            ++group.clicks;
            group.last_second = std::max(group.last_second, second_);
            batch_.hits_.push_back({found.number, hit});
        }
        count_use(trait.is_bot ? 0 : trait.key_id);
        if (logged) {
            read_log_row(key, agents_[agent].text, !is_bot);
        }
        return true;
    }

    void read_log_row(std::string_view key, std::string_view user_agent, bool keep) {
        // A braced list is evaluated in order.
        LoggedClick row{{time_ + std::chrono::microseconds(in_.number() % 1'000'000), next_id_++},
                        std::string(key),
                        format_address_start(in_.text()),
                        clean_text(in_.text()),
                        clean_text(user_agent),
                        clean_text(in_.text()),
                        clean_text(in_.text())};
        if (keep) {
            batch_.log_bytes_ += sizeof row + row.key.size() + row.referrer.size() + row.user_agent.size() +
                                 row.language.size() + row.accept.size();
            batch_.log_.push_back(std::move(row));
        }
    }

    void count_use(std::int64_t key_id) {
        if (key_id == 0) {
            return;
        }
        if (std::exchange(used_key_, key_id) != key_id) {
            uses_ = &batch_.usage_[{key_id, std::chrono::floor<std::chrono::minutes>(time_)}];
        }
        ++*uses_;
    }

    ClickBatch& batch_;
    ByteReader in_;
    std::int64_t next_id_;
    Time time_{};
    std::uint32_t hour_ = 0;
    std::uint32_t second_ = 0;
    std::vector<FileAgent> agents_;
    std::vector<std::uint32_t> contexts_;
    std::int64_t used_key_ = 0;
    std::int64_t* uses_ = nullptr;
};

ClickBatch::ClickBatch(AgentParser& agents, std::uint64_t visitor_key) : agents_(agents), visitor_key_(visitor_key) {
    values_.find({});
}

std::uint32_t ClickBatch::value_number(Dimension dimension, std::string_view value) {
    return value.empty() ? 0 : values_.find(value, static_cast<std::uint32_t>(dimension)).number;
}

bool ClickBatch::add(std::string_view name, std::string_view entries) {
    return FileReader(*this, name, entries).read();
}

bool ClickBatch::is_full() const {
    return hits_.size() >= most_clicks || groups_.size() >= most_groups || log_bytes_ >= most_log_bytes ||
           values_.memory() + trait_numbers_.memory() >= most_value_bytes;
}

// A counting sort.
std::vector<ClickBatch::Hit> ClickBatch::take_hits() {
    std::vector<std::uint32_t> next;
    for (std::uint32_t start = 0; const Group& group : groups_) {
        next.push_back(std::exchange(start, start + group.clicks));
    }
    std::vector<Hit> sorted(hits_.size());
    for (const GroupHit& hit : hits_) {
        sorted[next[hit.group]++] = hit.hit;
    }
    hits_.clear();
    return sorted;
}

}  // namespace shortlink
