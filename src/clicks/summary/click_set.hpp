// Single clicks as numbers, between the spool and the summaries. One thread at a time.
//
// An upload packs a set into a few rows of the store. Folds and reports unpack those rows into one set again.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clicks/summary/click_labels.hpp"
#include "clicks/summary/numbering.hpp"
#include "clicks/summary/visitors.hpp"
#include "core/base/time.hpp"
#include "core/text/bytes.hpp"
#include "core/visitor/dimension.hpp"

namespace shortlink {

// What is known of a link without reading its summaries.
struct LinkTotals {
    std::int64_t clicks = 0;
    std::optional<Time> first_clicked_at{};
    std::optional<Time> last_clicked_at{};
    Time used_at{};  // Also by a bot, or by a visit that is no click.

    void add(const LinkTotals& more);
};

// The numbers are stored. A hit is of the higher kind of its two traits.
enum class HitKind : std::uint8_t { click = 0, bot_click = 1, visit = 2 };

// The bytes by which a ClickSet knows a trait.
class TraitWriter {
public:
    explicit TraitWriter(HitKind kind, const ClickLabels& labels = {});

    // Does nothing for an empty value.
    void add(Dimension dimension, std::string_view value);
    const std::string& bytes() const { return out_.bytes(); }

private:
    ByteWriter out_;
};

class ClickSet {
public:
    // What an agent or a context adds to the statistics. Many clicks share one.
    struct Trait {
        HitKind kind = HitKind::click;
        std::uint32_t labels = 0;                             // In labels(). An agent has none.
        std::array<std::uint32_t, dimension_count> values{};  // In values(). After them come only zeros.
    };

    struct Hit {
        std::uint32_t link;     // In links().
        std::uint32_t seconds;  // Since 1970.
        std::uint32_t agent;    // In traits(), as is the context.
        std::uint32_t context;
        Visitors::Mark visitor;

        Time time() const { return from_unix(seconds); }
    };

    ClickSet();

    // Each returns the number, whether it is new or not.
    std::uint32_t add_link(std::string_view key);
    std::uint32_t add_trait(std::string_view bytes);
    // The same trait, with these digests as its tags.
    std::uint32_t add_tagged_trait(std::uint32_t trait, std::string_view tags);

    void add(const Hit& hit);

    // Whether it has taken as much memory, or will make as many rows, as one transaction should.
    bool is_full() const;

    // Packs hits of this set into parts, each of which fits a statement and unpacks by itself.
    std::vector<std::string> pack(const std::deque<Hit>& hits) const;
    // Adds a part's clicks. False if it is damaged; those before the damage are added.
    bool unpack(std::string_view part);

    const Numbering& links() const { return links_; }
    const LinkTotals& totals(std::uint32_t link) const { return totals_[link]; }
    const std::vector<Trait>& traits() const { return traits_; }
    // A value's tag is its Dimension.
    const Numbering& values() const { return values_; }
    // The texts are those of ClickLabels::encode().
    const Numbering& labels() const { return labels_; }
    const std::deque<Hit>& hits() const { return hits_; }

    HitKind kind_of(const Hit& hit) const { return std::max(traits_[hit.agent].kind, traits_[hit.context].kind); }

private:
    Numbering links_;
    Numbering trait_numbers_;
    Numbering values_;
    Numbering labels_;
    std::vector<LinkTotals> totals_;
    std::vector<Trait> traits_;
    std::deque<Hit> hits_;
    std::size_t selections_ = 0;  // At most.
};

}  // namespace shortlink
