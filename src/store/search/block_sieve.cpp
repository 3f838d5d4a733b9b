#include "store/search/block_sieve.hpp"

#include <algorithm>
#include <tuple>

#include "store/search/index_entry.hpp"

namespace shortlink {
namespace {

// Below that of a probe that works, and above that of one that has failed, so all get their turn.
constexpr double merit_of_untried_probe = 0.25;
// A probe costs a fraction of what reading a block does.
constexpr std::size_t vain_probes_for_block = 2;

}  // namespace

RankedProbes::RankedProbes(std::span<const Probe> probes) {
    for (const Probe& probe : probes) {
        heap_.push_back({probe, merit_of_untried_probe});
    }
    std::ranges::make_heap(heap_, is_worse);
}

// Among equals the order is as good as random, so the first probes are of all lengths, and from all over the text.
bool RankedProbes::is_worse(const Ranked& a, const Ranked& b) {
    return std::tie(a.merit, a.probe.hash) < std::tie(b.merit, b.probe.hash);
}

BlockSet RankedProbes::narrow(SignatureGroup& group, BlockSet left) {
    auto tried = heap_.end();
    for (std::size_t vain = 0, count = left.count(); tried != heap_.begin() && vain < count * vain_probes_for_block;) {
        std::pop_heap(heap_.begin(), tried--, is_worse);
        left &= group.that_pass(tried->probe);
        const std::size_t ruled_out = count - left.count();
        tried->merit = (tried->merit + static_cast<double>(ruled_out) / static_cast<double>(count)) / 2;
        vain = ruled_out == 0 ? vain + 1 : 0;
        count -= ruled_out;
    }
    while (tried != heap_.end()) {
        std::push_heap(heap_.begin(), ++tried, is_worse);
    }
    return left;
}

// The text comes last, since it has the most probes, and needs few of them where few blocks are left.
BlockSieve::BlockSieve(IndexFile& file, const LinkFilter& filter, const SearchText& text)
    : file_(file), changed_(unsigned_blocks(file)) {
    const std::string url_mark = mark_of_url(filter.url);
    for (const auto& [kind, value] :
         {std::pair(TermKind::tag, &filter.tag), std::pair(TermKind::campaign, &filter.campaign),
          std::pair(TermKind::channel, &filter.channel), std::pair(TermKind::url, &url_mark)}) {
        if (!value->empty()) {
            conditions_.emplace_back().emplace_back(probes_of_term(kind, filter.space, *value));
        }
    }
    AnyOf& owners = conditions_.emplace_back();
    for (const std::string& owner : filter.owners.names()) {
        owners.emplace_back(probes_of_term(TermKind::owner, filter.space, owner));
    }
    if (filter.owners.are_all()) {
        owners.emplace_back(probes_of_term(TermKind::space, filter.space, {}));
    }
    AnyOf& forms = conditions_.emplace_back();
    for (const std::string& form : text.forms()) {
        forms.emplace_back(probes_of_text(form));
    }
}

BlockSieve::BlockSieve(IndexFile& file, std::span<const std::string> keys)
    : file_(file), changed_(unsigned_blocks(file)), conditions_(1) {
    for (const std::string& key : keys) {
        conditions_.front().emplace_back(probes_of_term(TermKind::key, space_of(key), code_of(key)));
    }
}

std::vector<BlockId> BlockSieve::sift(std::size_t group) {
    SignatureGroup signatures(file_, group);
    BlockSet left = ~BlockSet();
    for (AnyOf& choices : conditions_) {
        BlockSet passed;
        for (RankedProbes& choice : choices) {
            passed |= choice.narrow(signatures, left & ~passed);
        }
        left = passed;
    }
    std::vector<BlockId> blocks;
    for (std::size_t column = 0; column < blocks_in_group; ++column) {
        const BlockId id = first_block_of(group) + static_cast<BlockId>(column);
        if (left[column] && !std::ranges::binary_search(changed_, id)) {
            blocks.push_back(id);
        }
    }
    return blocks;
}

void BlockSieve::for_each_block(const std::function<bool(IndexBlock)>& take) {
    const auto take_all = [&](const std::vector<BlockId>& blocks) {
        return std::ranges::all_of(blocks, [&](BlockId id) { return take(file_.load_block(id)); });
    };
    const std::size_t groups = count_signed_groups(file_);
    for (std::size_t group = 0; group < groups; ++group) {
        if (!take_all(sift(group))) {
            return;
        }
    }
    take_all(changed_);
}

}  // namespace shortlink
