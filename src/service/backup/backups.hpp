// Backups of the whole store, and the way back. On an API thread; throws StoreError.
#pragma once

#include <memory>
#include <string>

#include "cache/freshness.hpp"
#include "core/base/growing_file.hpp"
#include "core/base/problem.hpp"
#include "core/settings/settings.hpp"
#include "runtime/lane.hpp"
#include "store/store.hpp"

namespace shortlink {

enum class RestoreStage {
    emptying,  // Rows of an interrupted restore are left. The first block has to come again.
    loading,
    done,
};

class Backups {
public:
    Backups(const Settings& settings, Store& store, const Freshness& freshness, Threads& threads);

    // On the event loop.
    void stop() { lane_.close(); }

    // Takes a snapshot, which a thread then writes to a file in the state path, so that a slow reader does not keep the
    // snapshot open. The thread gives up once nobody holds the file.
    Result<std::shared_ptr<const GrowingFile>> start();

    // Takes the bytes of a backup's next block. After the last one, returns when this node serves the store again.
    Result<RestoreStage> restore(std::string_view block_bytes);

private:
    const Settings& settings_;
    Store& store_;
    const Freshness& freshness_;
    Threads& threads_;
    Lane lane_;
};

}  // namespace shortlink
