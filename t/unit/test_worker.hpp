// What nginx gives a worker: settings, a state folder and formatted shared memory.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <memory>

#include "cache/zone.hpp"
#include "core/base/crypto.hpp"

namespace shortlink::unit {

class TestWorker {
public:
    explicit TestWorker(const StoreSettings& store = {}) {
        settings.store = store;
        settings.zone_size = smallest_zone;
        settings.poll_interval = std::chrono::milliseconds(5);
        settings.state_path = std::filesystem::temp_directory_path() / ("shortlink-" + random_text(12));
        std::filesystem::create_directory(settings.state_path);
        std::fill_n(memory_.get(), smallest_zone, std::byte{});
        Zone(memory(), settings, 0).format();
    }
    TestWorker(const TestWorker&) = delete;
    TestWorker& operator=(const TestWorker&) = delete;
    ~TestWorker() { std::filesystem::remove_all(settings.state_path); }

    std::span<std::byte> memory() const { return {memory_.get(), smallest_zone}; }

    Settings settings;

private:
    std::unique_ptr<std::byte, decltype(&std::free)> memory_{
        static_cast<std::byte*>(std::aligned_alloc(4096, smallest_zone)), std::free};
};

}  // namespace shortlink::unit
