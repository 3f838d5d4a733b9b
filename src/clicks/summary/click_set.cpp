// A packed part is a format number and its hits. A hit is its link, its two traits, the seconds since the hit before,
// and its visitor. A link or a trait is written out where it first occurs, and is then referred to by its place.
#include "clicks/summary/click_set.hpp"

#include <utility>

#include "core/link/record.hpp"

namespace shortlink {
namespace {

constexpr std::uint64_t pack_format = 1;
constexpr std::size_t packed_part_size = 400'000;

// Each selection is a row for a fold to write, and visitors make new ones by naming channels.
constexpr std::size_t most_selections = 150'000;
constexpr std::size_t selections_in_one_part = 50'000;

constexpr std::size_t most_hits = 1'000'000;
constexpr std::size_t most_links = 100'000;
constexpr std::size_t most_trait_bytes = std::size_t{16} << 20U;

std::size_t most_selections_of(std::string_view labels) {
    return 8 * (1 + ClickLabels::decode(labels).tags.size() / tag_digest_size);
}

// Writes the numbers of one Numbering into a part. A new text leaves out the start that it shares with the one before.
class TextPacker {
public:
    explicit TextPacker(const Numbering& texts) : texts_(texts), places_(texts.size()) {}

    // True if the part did not have it yet.
    bool write(ByteWriter& out, std::uint32_t number) {
        out.number(places_[number]);
        const bool is_new = places_[number] == 0;
        if (is_new) {
            places_[number] = ++count_;
            const std::string_view text = texts_.text(number);
            const auto shared = static_cast<std::size_t>(std::ranges::mismatch(text, last_).in1 - text.begin());
            out.number(shared).text(text.substr(shared));
            last_ = text;
        }
        return is_new;
    }

private:
    const Numbering& texts_;
    std::vector<std::uint32_t> places_;  // From 1. Zero for a text that the part does not have yet.
    std::uint32_t count_ = 0;
    std::string_view last_;
};

class TextUnpacker {
public:
    using Add = std::uint32_t (ClickSet::*)(std::string_view);

    TextUnpacker(ClickSet& set, Add add) : set_(set), add_(add) {}

    std::optional<std::uint32_t> read(ByteReader& in) {
        if (const std::uint64_t place = in.number(); place != 0) {
            return place <= numbers_.size() ? std::optional(numbers_[place - 1]) : std::nullopt;
        }
        last_.resize(std::min<std::uint64_t>(in.number(), last_.size()));
        last_ += in.text();
        return in.ok() ? std::optional(numbers_.emplace_back((set_.*add_)(last_))) : std::nullopt;
    }

private:
    ClickSet& set_;
    Add add_;
    std::vector<std::uint32_t> numbers_;
    std::string last_;
};

}  // namespace

void LinkTotals::add(const LinkTotals& more) {
    clicks += more.clicks;
    if (more.first_clicked_at) {
        first_clicked_at = std::min(first_clicked_at.value_or(latest_time), *more.first_clicked_at);
    }
    last_clicked_at = std::max(last_clicked_at, more.last_clicked_at);
    used_at = std::max(used_at, more.used_at);
}

TraitWriter::TraitWriter(HitKind kind, const ClickLabels& labels) {
    out_.number(static_cast<std::uint64_t>(kind)).text(labels.encode());
}

void TraitWriter::add(Dimension dimension, std::string_view value) {
    if (!value.empty()) {
        out_.number(static_cast<std::uint64_t>(dimension)).text(value);
    }
}

// No value may have the number zero, so the empty text takes it.
ClickSet::ClickSet() { values_.find({}); }

std::uint32_t ClickSet::add_link(std::string_view key) {
    const Numbering::Found found = links_.find(key);
    if (found.is_new) {
        totals_.emplace_back();
    }
    return found.number;
}

std::uint32_t ClickSet::add_trait(std::string_view bytes) {
    const Numbering::Found found = trait_numbers_.find(bytes);
    if (found.is_new) {
        ByteReader in(bytes);
        Trait& trait = traits_.emplace_back();
        trait.kind = static_cast<HitKind>(std::min(in.number(), static_cast<std::uint64_t>(HitKind::visit)));
        const Numbering::Found labels = labels_.find(in.text());
        trait.labels = labels.number;
        selections_ += labels.is_new ? most_selections_of(labels_.text(labels.number)) : 0;
        for (std::size_t count = 0; count < trait.values.size() && !in.at_end();) {
            const std::uint64_t dimension = in.number();
            const std::string_view value = in.text();
            if (dimension < dimension_count && !value.empty()) {
                trait.values[count++] = values_.find(value, static_cast<std::uint32_t>(dimension)).number;
            }
        }
    }
    return found.number;
}

std::uint32_t ClickSet::add_tagged_trait(std::uint32_t trait, std::string_view tags) {
    ByteReader in(trait_numbers_.text(trait));
    in.number();
    ClickLabels labels = ClickLabels::decode(in.text());
    labels.tags = tags;
    return add_trait(std::string(TraitWriter(traits_[trait].kind, labels).bytes()).append(in.rest()));
}

void ClickSet::add(const Hit& hit) {
    hits_.push_back(hit);
    const Time time = hit.time();
    totals_[hit.link].add(kind_of(hit) == HitKind::click ? LinkTotals{1, time, time, time}
                                                         : LinkTotals{.used_at = time});
}

bool ClickSet::is_full() const {
    return hits_.size() >= most_hits || links_.size() >= most_links || selections_ >= most_selections ||
           trait_numbers_.memory() + values_.memory() + labels_.memory() >= most_trait_bytes;
}

std::vector<std::string> ClickSet::pack(const std::deque<Hit>& hits) const {
    std::vector<std::string> parts;
    for (auto hit = hits.begin(); hit != hits.end();) {
        TextPacker links(links_);
        TextPacker traits(trait_numbers_);
        ByteWriter out;
        out.number(pack_format);
        std::size_t selections = 0;
        const auto has_room = [&] {
            return out.bytes().size() < packed_part_size && selections < selections_in_one_part;
        };
        for (std::uint32_t seconds = 0; hit != hits.end() && has_room(); ++hit) {
            links.write(out, hit->link);
            traits.write(out, hit->agent);
            if (traits.write(out, hit->context)) {
                selections += most_selections_of(labels_.text(traits_[hit->context].labels));
            }
            // A step back in time wraps around.
            out.number(hit->seconds - std::exchange(seconds, hit->seconds));
            Visitors::write_mark(out, hit->visitor);
        }
        parts.push_back(out.take());
    }
    return parts;
}

bool ClickSet::unpack(std::string_view part) {
    ByteReader in(part);
    if (in.number() != pack_format) {
        return false;
    }
    TextUnpacker links(*this, &ClickSet::add_link);
    TextUnpacker traits(*this, &ClickSet::add_trait);
    for (std::uint32_t seconds = 0; !in.at_end();) {
        const std::optional<std::uint32_t> link = links.read(in);
        const std::optional<std::uint32_t> agent = traits.read(in);
        const std::optional<std::uint32_t> context = traits.read(in);
        seconds += static_cast<std::uint32_t>(in.number());
        const std::optional<Visitors::Mark> visitor = Visitors::read_mark(in);
        if (!link || !agent || !context || !visitor) {
            return false;
        }
        add({*link, seconds, *agent, *context, *visitor});
    }
    return true;
}

}  // namespace shortlink
