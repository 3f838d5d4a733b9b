// Takes clicks along their real way, from a worker's buffer to the parts of an upload.
#pragma once

#include <memory>
#include <span>

#include "clicks/spool/click_buffer.hpp"
#include "clicks/summary/click_batch.hpp"
#include "unit.hpp"

namespace shortlink::unit {

inline constexpr std::uint64_t store_secret = 1;

struct SpooledClicks {
    SpooledClicks() { seal.address_to(SealOpener(store_secret).public_key()); }

    std::string_view entries() { return buffer->finish().entries(); }

    VisitorSeal seal;
    std::unique_ptr<ClickMemory> memory = std::make_unique<ClickMemory>();
    std::unique_ptr<ClickBuffer> buffer = std::make_unique<ClickBuffer>(*memory, seal);
};

inline std::vector<std::string> upload_parts(std::string_view entries, std::span<const LinkCheck> checks = {}) {
    static AgentParser agents;
    ClickBatch batch(agents, store_secret);
    EXPECT(batch.add("file", entries));
    return batch.pack(checks).parts;
}

inline ClickSet uploaded_set(std::string_view entries, std::span<const LinkCheck> checks = {}) {
    ClickSet set;
    for (const std::string& part : upload_parts(entries, checks)) {
        EXPECT(set.unpack(part));
    }
    return set;
}

}  // namespace shortlink::unit
