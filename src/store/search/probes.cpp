#include "store/search/probes.hpp"

#include <murmurhash.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <span>

#include "core/text/text.hpp"
#include "store/search/index_entry.hpp"
#include "store/search/text_runs.hpp"

namespace shortlink {
namespace {

struct RunKind {
    RunShape shape;
    unsigned bits;
};
// In the order in which they are signed. Random ids would fill a signature with their runs, and are easy to tell apart
// with few bits. So the bits go to words and to phrases, where a single run may be all that a text has of its own.
constexpr std::array<RunKind, 16> run_kinds{{
    {{RunShape::any_bytes, 1}, 3},
    {{RunShape::any_bytes, 2}, 3},
    {{RunShape::any_bytes, 3}, 3},
    {{RunShape::any_bytes, 4}, 1},
    {{RunShape::letters, 5}, 3},
    {{RunShape::letters_and_digits, 7}, 2},
    {{RunShape::breaks, 2, 1}, 3},
    {{RunShape::letters, 4}, 2},
    {{RunShape::letters_and_digits, 10}, 2},
    {{RunShape::breaks, 1, 3}, 2},
    {{RunShape::breaks, 3, 2}, 3},
    {{RunShape::breaks, 2, 3}, 2},
    {{RunShape::breaks, 4, 2}, 3},
    {{RunShape::breaks, 5, 2}, 3},
    {{RunShape::breaks, 6, 2}, 3},
    {{RunShape::breaks, 8, 2}, 2},
}};
constexpr unsigned run_kinds_always_signed = 4;

// SplitMix64's finalizer.
std::uint64_t scrambled(std::uint64_t hash) {
    hash = (hash ^ hash >> 30U) * 0xbf58476d1ce4e5b9U;
    hash = (hash ^ hash >> 27U) * 0x94d049bb133111ebU;
    return hash ^ hash >> 31U;
}

template <typename Take>
void probe_runs(const TextRuns& runs, unsigned kind, Take take) {
    const unsigned bits = run_kinds.at(kind).bits;
    const std::optional<unsigned> omission = kind < run_kinds_always_signed ? std::nullopt : std::optional(kind);
    // Two kinds can have the same run, which then gets the bits of both.
    const std::uint64_t mark = scrambled(kind);
    runs.for_each_hash(run_kinds.at(kind).shape, [&](std::uint64_t hash) { take(Probe{hash ^ mark, bits, omission}); });
}

// The fuller a signature is, the more blocks pass a probe by chance. A sample of its parts tells well enough.
bool is_full(const Signature& signature) {
    constexpr std::size_t sample = 16;
    std::size_t bits_set = 0;
    for (const auto& part : std::span(signature).last<sample>()) {
        bits_set = std::accumulate(part.begin(), part.end(), bits_set);
    }
    return bits_set >= sample * bits_in_part * 3 / 8;
}

}  // namespace

ProbePlacer::ProbePlacer(std::string_view key, std::size_t group) {
    std::memcpy(&salt_, key.data(), std::min(key.size(), sizeof salt_));
    salt_ = scrambled(salt_ + group);
}

ProbePlace ProbePlacer::place(const Probe& probe) const { return {scrambled(probe.hash ^ salt_)}; }

std::array<Probe, 2> probes_of_term(TermKind kind, std::string_view space, std::string_view value) {
    const auto [first, second] = murmur_of(concat(static_cast<char>(kind), space, '/', value));
    return {{{first, Probe::most_bits}, {second, Probe::most_bits}}};
}

std::vector<Probe> probes_of_text(std::string_view text) {
    TextRuns runs;
    runs.add(text);
    std::vector<Probe> probes;
    for (unsigned kind = 0; kind < run_kinds.size(); ++kind) {
        probe_runs(runs, kind, [&](const Probe& probe) { probes.push_back(probe); });
    }
    return probes;
}

Signature signature_of(std::string_view entries, const ProbePlacer& placer) {
    Signature signature{};
    const auto set = [&signature, placer](const Probe& probe) {
        const ProbePlace place = placer.place(probe);
        // The constant bound lets the compiler unroll what is the index's hottest loop.
        for (unsigned number = 0; number < Probe::most_bits; ++number) {
            if (number < probe.bits) {
                signature[place.part()][place.bit(number)] = true;
            }
        }
    };
    TextRuns runs;
    std::optional<std::array<std::string_view, 4>> last_labels;  // Neighbours mostly share them.
    for (const IndexEntry& entry : decode_index_entries(entries)) {
        const auto set_term = [&](TermKind kind, std::string_view value) {
            for (const Probe& probe : probes_of_term(kind, entry.space, value)) {
                set(probe);
            }
        };
        set_term(TermKind::key, entry.code);
        if (const std::array labels{entry.space, entry.owner, entry.campaign, entry.channel}; labels != last_labels) {
            last_labels = labels;
            set_term(TermKind::space, {});
            set_term(TermKind::owner, entry.owner);
            set_term(TermKind::campaign, entry.campaign);
            set_term(TermKind::channel, entry.channel);
        }
        set_term(TermKind::url, entry.url_mark);
        for (const std::string_view tag : entry.each_tag()) {
            set_term(TermKind::tag, tag);
        }
        for (const std::string_view text : {entry.url, entry.title, entry.other_text}) {
            runs.add(text);
        }
    }
    for (unsigned kind = 0; kind < run_kinds.size(); ++kind) {
        if (kind < run_kinds_always_signed || !is_full(signature)) {
            probe_runs(runs, kind, set);
        } else {
            signature[part_of_omissions][kind] = true;
        }
    }
    return signature;
}

std::array<std::uint64_t, 2> murmur_of(std::string_view bytes, std::uint32_t seed) {
    std::array<std::uint64_t, 2> hashes{};
    lmmh_x64_128(bytes.data(), static_cast<unsigned>(bytes.size()), seed, hashes.data());
    return hashes;
}

}  // namespace shortlink
