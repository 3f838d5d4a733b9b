#include "clicks/summary/visitors.hpp"

#include <endian.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace shortlink {
namespace {

constexpr unsigned register_shift = 17;
constexpr std::uint32_t rank_mask = 63;

// The correction for empty registers, from Ertl's "New cardinality estimation algorithms for HyperLogLog sketches".
double empty_register_weight(double empty_share) {
    double sum = empty_share;
    double power = empty_share;
    for (int doublings = 0; doublings < 40; ++doublings) {
        power *= power;
        sum += std::ldexp(power, doublings);
    }
    return sum;
}

void write_marks(ByteWriter& out, const std::vector<Visitors::Mark>& ascending) {
    out.number(ascending.size());
    for (Visitors::Mark last = 0; const Visitors::Mark mark : ascending) {
        out.number(mark - std::exchange(last, mark));
    }
}

}  // namespace

Visitors::Mark Visitors::mark_of(std::uint64_t hash) {
    const auto rank = static_cast<Mark>(std::countr_zero(hash | (std::uint64_t{1} << 38U)) + 1);
    return (static_cast<Mark>(hash >> 32U) & ~rank_mask) | rank;
}

void Visitors::write_mark(ByteWriter& out, Mark mark) {
    const Mark little_endian = htole32(mark);
    out.raw({reinterpret_cast<const char*>(&little_endian), sizeof little_endian});
}

std::optional<Visitors::Mark> Visitors::read_mark(ByteReader& in) {
    Mark mark = 0;
    const std::string_view rest = in.rest();
    if (rest.copy(reinterpret_cast<char*>(&mark), sizeof mark) != sizeof mark || (le32toh(mark) & rank_mask) == 0) {
        return std::nullopt;
    }
    in = ByteReader(rest.substr(sizeof mark));
    return le32toh(mark);
}

void Visitors::raise_register(Mark mark) {
    std::uint8_t& rank = registers_[mark >> register_shift];
    rank = std::max(rank, static_cast<std::uint8_t>(mark & rank_mask));
}

void Visitors::add(Mark mark) {
    if (!registers_.empty()) {
        raise_register(mark);
        return;
    }
    std::size_t slot = (mark >> 6U) % slots_.size();
    for (; slots_[slot] != 0; slot = (slot + 1) % slots_.size()) {
        if (slots_[slot] == mark) {
            return;
        }
    }
    slots_[slot] = mark;
    marks_.push_back(mark);
    if (marks_.size() > most_marks) {
        become_dense();
    }
}

void Visitors::become_dense() {
    registers_.resize(register_count);
    for (const Mark mark : marks_) {
        raise_register(mark);
    }
    forget_marks();
}

// Most sets hold few marks. Emptying only the slots around each mark is then faster than clearing all slots.
void Visitors::forget_marks() {
    for (const Mark mark : marks_) {
        for (std::size_t slot = (mark >> 6U) % slots_.size(); slots_[slot] != 0; slot = (slot + 1) % slots_.size()) {
            slots_[slot] = 0;
        }
    }
    marks_.clear();
}

void Visitors::clear() {
    forget_marks();
    registers_.clear();
}

std::uint64_t Visitors::estimate() const {
    if (registers_.empty()) {
        return marks_.size();
    }
    std::array<std::uint32_t, 256> with_rank{};
    for (const std::uint8_t rank : registers_) {
        ++with_rank[rank];
    }
    constexpr double size = register_count;
    double sum = size * empty_register_weight(with_rank[0] / size);
    for (int rank = 1; rank < 256; ++rank) {
        sum += std::ldexp(with_rank[static_cast<std::size_t>(rank)], -rank);
    }
    return static_cast<std::uint64_t>(std::min(std::round(size * size / (2 * std::numbers::ln2 * sum)), 1e18));
}

// A set is written as an empty text and its marks. Registers are written as four bits each, counted from the lowest
// rank, which follows them. A rank that is too high for four bits is then written as a mark.
void Visitors::encode(ByteWriter& out) {
    if (registers_.empty()) {
        std::sort(marks_.begin(), marks_.end());
        write_marks(out.text({}), marks_);
        return;
    }
    const std::uint8_t lowest = *std::min_element(registers_.begin(), registers_.end());
    std::string packed(register_count / 2, '\0');
    std::vector<Mark> high;
    for (Mark index = 0; index < register_count; ++index) {
        const unsigned above = registers_[index] - lowest;
        char& pair = packed[index % packed.size()];
        pair =
            static_cast<char>(static_cast<unsigned>(pair) | std::min(above, 15U) << (index < packed.size() ? 0U : 4U));
        if (above > 15) {
            high.push_back(index << register_shift | registers_[index]);
        }
    }
    write_marks(out.text(packed).number(lowest), high);
}

bool Visitors::merge(ByteReader& in) {
    constexpr std::size_t half = register_count / 2;
    if (const std::string_view packed = in.text(); !packed.empty()) {
        const std::uint64_t lowest = in.number();
        if (packed.size() != half || lowest > rank_mask) {
            return false;
        }
        become_dense();
        // Compilers turn this loop into vector code only if it works on a local copy of a fixed size.
        std::array<std::uint8_t, 64> block{};
        for (std::size_t start = 0; start < register_count; start += block.size()) {
            packed.copy(reinterpret_cast<char*>(block.data()), block.size(), start % half);
            std::uint8_t* const ranks = &registers_[start];
            const auto base = static_cast<std::uint8_t>(lowest);
            const bool upper = start >= half;
            for (std::size_t i = 0; i < 64; ++i) {
                const auto rank = static_cast<std::uint8_t>(base + (upper ? block[i] >> 4U : block[i] & 15U));
                ranks[i] = ranks[i] > rank ? ranks[i] : rank;
            }
        }
    }
    Mark mark = 0;
    for (std::uint64_t left = in.number(); left > 0; --left) {
        mark += static_cast<Mark>(in.number());
        if (!in.ok() || (mark & rank_mask) == 0) {
            return false;
        }
        add(mark);
    }
    return in.ok();
}

}  // namespace shortlink
