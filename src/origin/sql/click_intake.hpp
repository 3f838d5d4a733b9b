// Origin::upload() on a database. Any thread but the event loop; throws StoreError.
//
// A file's name is inserted as a receipt in the transaction that adds its clicks, so no file can count twice.
#pragma once

#include <mutex>
#include <vector>

#include "cache/freshness.hpp"
#include "clicks/summary/click_batch.hpp"
#include "origin/origin.hpp"
#include "store/store.hpp"
#include "store/tables/clicks/stats_head.hpp"

namespace shortlink {

class ClickIntake {
public:
    ClickIntake(Store& store, const Freshness& freshness) : store_(store), freshness_(freshness) {}

    std::vector<FileFate> take(const ClickUpload& files);
    std::string sealing_key();

private:
    // Adds files to `batch` until it is large enough. False if the batch must not be stored.
    bool gather(const ClickUpload& files, ClickBatch& batch, std::vector<FileFate>& fates);
    void commit(ClickBatch& batch, std::span<const std::string> names, std::span<const std::string> deleted);
    bool is_in_doubt(const ClickBatch& batch, const UploadHead& head) const;

    Store& store_;
    const Freshness& freshness_;
    std::mutex one_at_a_time_;
    AgentParser agents_;
};

}  // namespace shortlink
