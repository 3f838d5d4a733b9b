#include "store/search/index_query.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "core/text/text.hpp"
#include "store/search/block_sieve.hpp"

namespace shortlink {
namespace {

// The blocks that may have links after the cursor, by the time of the first link that each can give. A group is sifted
// only when its turn comes, so a page that fills early costs the same in an index of any size.
class BlocksInOrder {
public:
    BlocksInOrder(IndexFile& file, const LinkFilter& filter, const SearchText& text,
                  const std::optional<ListCursor>& after)
        : file_(file),
          sieve_(file, filter, text),
          oldest_first_(filter.oldest_first),
          start_(after ? std::optional(after->created_at) : std::nullopt) {
        enqueue(file_.query(select_from("signed_groups")), true);
        enqueue_blocks(sieve_.changed_blocks());
    }

    // Nothing once no block can have a link that comes before `end`, or at that time.
    std::optional<BlockId> next(std::optional<PreciseTime> end) {
        while (!queue_.empty() && (!end || queue_.begin()->first <= turn_of(*end))) {
            const Waiting waiting = queue_.extract(queue_.begin()).mapped();
            if (!waiting.is_group) {
                return waiting.id;
            }
            enqueue_blocks(sieve_.sift(static_cast<std::size_t>(waiting.id)));
        }
        return std::nullopt;
    }

private:
    struct Waiting {
        std::int64_t id;
        bool is_group;
    };

    PreciseTime::duration turn_of(PreciseTime time) const { return time.time_since_epoch() * (oldest_first_ ? 1 : -1); }

    Sql select_from(std::string_view table) const {
        Sql sql(concat("SELECT id, ", oldest_first_ ? "oldest" : "newest", " FROM ", table, " WHERE oldest <= newest"));
        if (start_) {
            sql.add(oldest_first_ ? " AND newest >= ?" : " AND oldest <= ?", *start_);
        }
        return sql;
    }

    void enqueue_blocks(std::span<const BlockId> blocks) {
        for_each_chunk(blocks, blocks_in_group, [&](std::span<const BlockId> chunk) {
            enqueue(file_.query(select_from("blocks").add(" AND id IN ").add_list(chunk)), false);
        });
    }

    void enqueue(Rows rows, bool are_groups) {
        for (Row& row : rows) {
            const Waiting waiting{row.integer(), are_groups};
            queue_.emplace(turn_of(row.precise_time()), waiting);
        }
    }

    IndexFile& file_;
    BlockSieve sieve_;
    bool oldest_first_;
    std::optional<PreciseTime> start_;
    std::multimap<PreciseTime::duration, Waiting> queue_;
};

}  // namespace

std::vector<ListCursor> find_first_entries(IndexFile& file, const LinkFilter& filter,
                                           const std::optional<ListCursor>& after, std::size_t count) {
    const auto comes_before = [&](const auto& a, const auto& b) {
        const auto order =
            std::tuple(a.created_at, std::string_view(a.code)) <=> std::tuple(b.created_at, std::string_view(b.code));
        return filter.oldest_first ? order < 0 : order > 0;
    };
    const SearchText text(filter.text);
    BlocksInOrder blocks(file, filter, text, after);
    std::vector<ListCursor> found;
    while (const std::optional<BlockId> id =
               blocks.next(found.size() == count ? std::optional(found.back().created_at) : std::nullopt)) {
        const IndexBlock block = file.load_block(*id);
        for (const IndexEntry& entry : decode_index_entries(block.entries)) {
            if ((!after || comes_before(*after, entry)) &&
                (found.size() < count || comes_before(entry, found.back())) && entry.passes(filter, text)) {
                ListCursor place{entry.created_at, std::string(entry.code)};
                found.insert(std::ranges::upper_bound(found, place, comes_before), std::move(place));
                found.resize(std::min(found.size(), count));
            }
        }
    }
    return found;
}

void find_all_entries(IndexFile& file, const LinkFilter& filter, const std::function<bool(const IndexEntry&)>& take) {
    const SearchText text(filter.text);
    BlockSieve(file, filter, text).for_each_block([&](const IndexBlock& block) {
        return std::ranges::all_of(decode_index_entries(block.entries),
                                   [&](const IndexEntry& entry) { return !entry.passes(filter, text) || take(entry); });
    });
}

}  // namespace shortlink
