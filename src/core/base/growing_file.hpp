// A file without a name, to which one thread appends while another sends what is there. Any thread.
#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

#include "core/base/open_file.hpp"

namespace shortlink {

struct GrowingFile {
    enum class State { growing, whole, broken };

    explicit GrowingFile(OpenFile opened) : file(std::move(opened)) {}

    const OpenFile file;
    std::atomic<std::uint64_t> size{0};  // Final once the state has changed.
    std::atomic<State> state{State::growing};
};

}  // namespace shortlink
