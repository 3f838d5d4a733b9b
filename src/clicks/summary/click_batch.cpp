#include "clicks/summary/click_batch.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cstring>
#include <limits>

#include "clicks/spool/spool.hpp"
#include "core/base/store_clock.hpp"
#include "core/link/link.hpp"
#include "core/text/clean_text.hpp"
#include "core/visitor/header_values.hpp"

namespace shortlink {
namespace {

constexpr std::size_t most_log_bytes = std::size_t{16} << 20U;
constexpr std::size_t most_usage_rows = 100'000;

// The store's columns hold no more.
constexpr std::size_t longest_spooled_name = 255;
constexpr std::size_t longest_spooled_code = 1020;
constexpr Time latest_click = from_unix(std::numeric_limits<std::uint32_t>::max());

bool is_link_key(std::string_view key) {
    return key.find('/') <= longest_spooled_name && code_of(key).size() <= longest_spooled_code;
}

// A click without a stamp is known to be another link's only if it is older than this one, and had another owner.
bool is_of_link(const LinkCheck& link, std::uint32_t stamp, PreciseTime time, std::string_view labels) {
    using enum LinkCheck::Presence;
    if (link.presence == gone) {
        return false;
    }
    if (stamp == 0) {
        return time >= link.created_at || ClickLabels::decode(labels).owner == link.owner;
    }
    return link.stamp == stamp || (link.presence == deleted && link.stamp == 0);
}

// Null if the click must not count. A click without a stamp is from before any rename.
const LinkCheck* link_of_click(const LinkCheck& holder, std::uint32_t stamp, PreciseTime time,
                               std::string_view labels) {
    const auto is_its = [&](const LinkCheck& link) { return is_of_link(link, stamp, time, labels); };
    const auto renamed = std::ranges::find_if(holder.renamed, is_its);
    const LinkCheck& link = renamed == holder.renamed.end() ? holder : *renamed;
    return is_its(link) && time >= link.counts_from ? &link : nullptr;
}

}  // namespace

class ClickBatch::FileReader {
public:
    // The ids of logged clicks count up from a hash of the file's name, so clicks of one instant keep their order.
    FileReader(ClickBatch& batch, std::string_view name, std::string_view entries)
        : batch_(batch),
          clicks_(batch.clicks_),
          in_(entries),
          next_id_(static_cast<std::int64_t>(XXH3_64bits(name.data(), name.size()) >> 2U)) {}

    bool read() {
        bool sound = true;
        while (sound && !in_.at_end()) {
            switch (const auto kind = static_cast<ClickEntry>(std::min<std::uint64_t>(in_.number(), 255))) {
                case ClickEntry::time: sound = read_time({}); break;
                case ClickEntry::machine_time: sound = read_time(clock_skew()); break;
                case ClickEntry::seal: sound = read_seal(); break;
                case ClickEntry::visit: sound = read_visit(); break;
                case ClickEntry::agent: read_agent(); break;
                case ClickEntry::context: read_context(); break;
                case ClickEntry::click:
                case ClickEntry::logged_click:
                case ClickEntry::plain_click:
                case ClickEntry::plain_logged_click: sound = read_click(kind); break;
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

    struct FileContext {
        std::uint32_t trait;
        std::int64_t key_id;  // Zero for a preview, which uses no quota.
    };

    std::string_view read_text(std::size_t longest) { return in_.text().substr(0, longest); }

    bool next_is(ClickEntry kind) {
        const bool is_next = in_.rest().starts_with(static_cast<char>(kind));
        if (is_next) {
            in_.number();
        }
        return is_next;
    }

    // The clock that wrote the time was ahead by `skew`.
    bool read_time(std::chrono::microseconds skew) {
        const std::uint64_t seconds = in_.number();
        if (seconds > static_cast<std::uint64_t>(to_unix(latest_time))) {
            return false;
        }
        const Time written = from_unix(static_cast<std::int64_t>(seconds));
        time_ = std::clamp(written - std::chrono::round<std::chrono::seconds>(skew), Time(), batch_.now_);
        used_key_ = 0;
        return true;
    }

    // If the seal does not open, a key of zeros leaves the hashes random, and each click counts as a new visitor.
    bool read_seal() {
        if (pad_) {
            return false;
        }
        const std::optional<PadKey> key = batch_.opener_.open(in_.text());
        is_seal_open_ = key.has_value();
        pad_.emplace(key.value_or(PadKey()), in_.number());
        return true;
    }

    void add_hit(std::string_view key, std::uint32_t agent, std::uint32_t context, std::uint64_t visitor,
                 HitDetail detail) {
        XXH64_canonical_t bytes;
        XXH64_canonicalFromHash(&bytes, visitor);
        clicks_.add({clicks_.add_link(key), static_cast<std::uint32_t>(to_unix(time_)), agent, context,
                     Visitors::mark_of(XXH3_64bits_withSeed(&bytes, sizeof bytes, batch_.store_secret_))});
        batch_.details_.push_back(detail);
    }

    bool read_visit() {
        const std::string_view key = in_.text();
        if (!is_link_key(key)) {
            return false;
        }
        if (!visit_trait_) {
            visit_trait_ = clicks_.add_trait(TraitWriter(HitKind::visit).bytes());
        }
        add_hit(key, *visit_trait_, *visit_trait_, 0, {});
        return true;
    }

    // User-Agents with the same browser, system and device share one trait.
    void read_agent() {
        const std::string_view text = read_text(spooled_size::agent);
        const Agent& agent = batch_.agents_.parse(text);
        TraitWriter trait(agent.is_bot ? HitKind::bot_click : HitKind::click);
        for (const DimensionInfo& dimension : dimensions) {
            if (dimension.from_agent != nullptr) {
                trait.add(dimension.number, agent.*dimension.from_agent);
            }
        }
        agents_.push_back({text, clicks_.add_trait(trait.bytes())});
    }

    void read_context() {
        const Click click = read_context_fields();
        const std::string campaign = clean_text(click.campaign);
        const std::string channel = clean_text(click.channel);
        TraitWriter trait(click.preview ? HitKind::bot_click : HitKind::click,
                          {click.owner, campaign, channel, click.tags});
        for (const DimensionInfo& dimension : dimensions) {
            if (dimension.from_click != nullptr) {
                trait.add(dimension.number, dimension.tidy(click.*dimension.from_click));
            }
        }
        if (!campaign.empty()) {
            trait.add(Dimension::campaign, campaign_cell(campaign, channel));
        }
        contexts_.push_back({clicks_.add_trait(trait.bytes()), click.preview ? 0 : click.key_id});
    }

    // The members of a Click that a context holds. Of the referrer, it holds only the host and the port.
    Click read_context_fields() {
        Click click{};
        click.key_id = static_cast<std::int64_t>(in_.number());
        click.preview = in_.number() != 0;
        for (std::string_view* field :
             {&click.owner, &click.campaign, &click.channel, &click.country, &click.language, &click.referrer}) {
            *field = read_text(spooled_size::label);
        }
        click.destination = read_text(spooled_size::url);
        if (next_is(ClickEntry::context_tags)) {
            click.tags = read_text(spooled_size::tags);
        }
        while (next_is(ClickEntry::context_value)) {
            const std::uint64_t number = in_.number();
            const std::string_view value = read_text(spooled_size::header);
            // During an upgrade, a newer worker may have written the file. Its clicks still count.
            if (number < dimension_count && dimensions[number].from_click != nullptr) {
                click.*dimensions[number].from_click = value;
            }
        }
        if (pad_ && next_is(ClickEntry::hidden_destination)) {
            revealed_ = pad_->apply(read_text(spooled_size::url));
            click.destination = is_seal_open_ ? revealed_ : std::string_view();
        }
        return click;
    }

    bool read_click(ClickEntry kind) {
        const bool is_sealed = kind == ClickEntry::click || kind == ClickEntry::logged_click;
        const std::string_view key = in_.text();
        const std::uint64_t agent = in_.number();
        const std::uint64_t context = in_.number();
        const std::string_view visitor = in_.text();
        XXH64_canonical_t bytes;
        if (!is_link_key(key) || agent >= agents_.size() || context >= contexts_.size() ||
            visitor.size() != sizeof bytes || is_sealed != pad_.has_value()) {
            return false;
        }
        std::memcpy(&bytes, visitor.data(), sizeof bytes);
        const std::uint64_t hash = XXH64_hashFromCanonical(&bytes);
        HitDetail detail;
        detail.stamp = is_sealed ? static_cast<std::uint32_t>(in_.number()) : 0;
        detail.microseconds =
            kind == ClickEntry::plain_click ? 0 : static_cast<std::uint32_t>(in_.number() % 1'000'000);
        add_hit(key, agents_[agent].trait, contexts_[context].trait, is_sealed ? pad_->apply(hash) : hash, detail);

        const PreciseTime time = time_ + std::chrono::microseconds(detail.microseconds);
        batch_.oldest_click_ = std::min(batch_.oldest_click_, time);
        batch_.lacks_stamps_ |= detail.stamp == 0;
        count_use(contexts_[context].key_id);
        if (kind == ClickEntry::logged_click || kind == ClickEntry::plain_logged_click) {
            read_log_row(key, time, agents_[agent].text);
        }
        return true;
    }

    void read_log_row(std::string_view key, PreciseTime time, std::string_view user_agent) {
        const std::string_view address = in_.text();
        // A file of format 1 may hold a referrer's password.
        const std::string_view referrer = read_text(spooled_size::url);
        // A braced list is evaluated in order.
        LoggedClick row{{time, next_id_++},
                        std::string(key),
                        format_address_start(address),
                        clean_text(mask_referrer_secrets(referrer).value_or(std::string(referrer))),
                        clean_text(user_agent),
                        clean_text(read_text(spooled_size::header)),
                        clean_text(read_text(spooled_size::header))};
        if (clicks_.kind_of(clicks_.hits().back()) == HitKind::click) {
            batch_.log_bytes_ += sizeof row + row.key.size() + row.referrer.size() + row.user_agent.size() +
                                 row.language.size() + row.accept.size();
            batch_.log_.emplace_hint(batch_.log_.end(), clicks_.hits().size() - 1, std::move(row));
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
    ClickSet& clicks_;
    ByteReader in_;
    std::int64_t next_id_;
    Time time_{};
    std::optional<VisitorPad> pad_;
    bool is_seal_open_ = false;
    std::string revealed_;  // The latest hidden destination.
    std::optional<std::uint32_t> visit_trait_;
    std::vector<FileAgent> agents_;
    std::vector<FileContext> contexts_;
    std::int64_t used_key_ = 0;
    std::int64_t* uses_ = nullptr;
};

ClickBatch::ClickBatch(AgentParser& agents, std::uint64_t store_secret, Time now)
    : agents_(agents), store_secret_(store_secret), opener_(store_secret), now_(std::min(now, latest_click)) {}

bool ClickBatch::add(std::string_view name, std::string_view entries) {
    return name.size() <= longest_spooled_name && entries.size() <= largest_spool_file &&
           FileReader(*this, name, entries).read();
}

bool ClickBatch::is_full() const {
    return clicks_.is_full() || log_bytes_ >= most_log_bytes || usage_.size() >= most_usage_rows;
}

ClickBatch::Upload ClickBatch::pack(std::span<const LinkCheck> checks) {
    Upload upload;
    std::deque<ClickSet::Hit> kept;
    auto logged = log_.begin();
    for (std::size_t place = 0; place < details_.size(); ++place) {
        ClickSet::Hit hit = clicks_.hits()[place];
        LoggedClick* row = logged != log_.end() && logged->first == place ? &(logged++)->second : nullptr;
        if (!checks.empty() && clicks_.kind_of(hit) != HitKind::visit) {
            const auto [stamp, microseconds] = details_[place];
            const PreciseTime time = hit.time() + std::chrono::microseconds(microseconds);
            const std::string_view labels = clicks_.labels().text(clicks_.traits()[hit.context].labels);
            const LinkCheck* link = link_of_click(checks[hit.link], stamp, time, labels);
            if (link == nullptr) {
                continue;
            }
            if (stamp == 0 && !link->tags.empty()) {
                hit.context = clicks_.add_tagged_trait(hit.context, link->tags);
            }
            if (!link->new_key.empty()) {
                hit.link = clicks_.add_link(link->new_key);
            }
        }
        kept.push_back(hit);
        if (row != nullptr) {
            row->key = clicks_.links().text(hit.link);
            upload.log.push_back(row);
        }
    }
    upload.parts = clicks_.pack(kept);
    return upload;
}

}  // namespace shortlink
