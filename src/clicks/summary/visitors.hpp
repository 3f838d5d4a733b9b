// Counts distinct visitors in little space: a HyperLogLog that starts out as a set. One thread at a time.
//
// Up to 4,096 visitors are counted almost exactly. Beyond that, 32,768 registers give a standard error of 0.57%.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/text/bytes.hpp"

namespace shortlink {

class Visitors {
public:
    // What is kept of a visitor's hash: 15 bits that choose a register, 11 more, and a rank in 6.
    using Mark = std::uint32_t;
    static Mark mark_of(std::uint64_t hash);

    // One mark by itself, in four bytes. Reading gives nothing for damaged ones.
    static void write_mark(ByteWriter& out, Mark mark);
    static std::optional<Mark> read_mark(ByteReader& in);

    void add(Mark mark);
    std::uint64_t estimate() const;
    void clear();

    void encode(ByteWriter& out);
    static void encode_none(ByteWriter& out) { out.text({}).number(0); }
    // Adds what encode() wrote. False if that is damaged.
    bool merge(ByteReader& in);

private:
    static constexpr std::size_t register_count = 32768;
    static constexpr std::size_t most_marks = 4096;

    void raise_register(Mark mark);
    void become_dense();
    void forget_marks();

    std::vector<Mark> marks_;
    std::array<Mark, most_marks * 4> slots_{};  // The same marks, by hash. No mark is zero.
    std::vector<std::uint8_t> registers_;       // Empty until the marks are too many.
};

}  // namespace shortlink
