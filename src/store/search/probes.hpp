// What the signature of a block holds, and the probes that ask for it. Any thread.
//
// A signature is a Bloom filter of the runs of bytes in a block's text, and of its links' keys, owners and labels.
// Short runs are always in it, and words and phrases for as long as there is room. Links that are much alike have few
// different runs and so get the longest, and they are the ones that short runs cannot tell apart.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace shortlink {

// A signature has 64,000 bits. One part of the signatures of a group of blocks fills a page of SQLite.
constexpr std::size_t parts_in_signature = 512;
constexpr std::size_t bits_in_part = 125;
// This part is no filter. It has a bit for each kind of run, which is set if the signature had no room for those.
constexpr std::size_t part_of_omissions = 0;

using Signature = std::array<std::array<bool, bits_in_part>, parts_in_signature>;

struct Probe {
    static constexpr unsigned most_bits = 6;

    std::uint64_t hash = 0;
    unsigned bits = 0;
    std::optional<unsigned> omission{};  // Its bit among the omissions, unless every signature holds it.
};

// Where the bits of a probe are. They are all in one part.
struct ProbePlace {
    std::uint64_t hash;

    std::size_t part() const { return 1 + (((hash & 1023U) * (parts_in_signature - 1)) >> 10U); }
    std::size_t bit(unsigned number) const { return (((hash >> (10 + 9 * number)) & 511U) * bits_in_part) >> 9U; }
};

// It is keyed, so the signatures answer no guess without the store. Each group of blocks has other places: otherwise
// a text whose bits happen to be those of a common one would pass every block of the index.
class ProbePlacer {
public:
    ProbePlacer(std::string_view key, std::size_t group);

    ProbePlace place(const Probe& probe) const;

private:
    std::uint64_t salt_ = 0;
};

enum class TermKind : char { key, space, owner, tag, campaign, channel, url };

std::array<Probe, 2> probes_of_term(TermKind kind, std::string_view space, std::string_view value);
std::vector<Probe> probes_of_text(std::string_view text);

Signature signature_of(std::string_view entries, const ProbePlacer& placer);

std::array<std::uint64_t, 2> murmur_of(std::string_view bytes, std::uint32_t seed = 0);

}  // namespace shortlink
