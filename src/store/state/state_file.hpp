// SavedState in an SQLite file under shortlink_state_path. Any thread.
//
// The file is only a memory of the store: one that cannot take an edit or a block is thrown away.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>

#include "cache/saved_state.hpp"
#include "core/base/log.hpp"
#include "core/settings/settings.hpp"
#include "store/engines/sqlite_file.hpp"
#include "store/state/state_tables.hpp"

namespace shortlink {

class StateFile final : public SavedState {
public:
    // Opens nothing yet.
    explicit StateFile(const Settings& settings);

    LogKnowledge recall_log() override;
    void save_log(const LogNews& news) override;
    std::optional<BlockNews> recall_blocks(const std::optional<BlockEdition>& held) override;
    void save_blocks(const BlockNews& news) override;
    bool lacks_blocks() const override { return lacks_blocks_; }
    bool is_misleading() const override { return is_misleading_; }
    bool discard() override;
    QuotaUses recall_quota_uses() override;
    void save_quota_uses(const QuotaUses& uses) override;

    // The MySQL address that the node used last.
    std::string recall_server();
    void save_server(const std::string& address);

private:
    enum class Flush { no, yes };
    // Whether a file that misses this save would let a restarted node serve what it must not.
    enum class Stakes { none, knowledge };

    void read(const std::function<void(Connection&, const StateFacts&)>& work);
    // Runs `work` in a transaction, and saves what it leaves in the facts.
    void update(Stakes stakes, Flush flush, const std::function<void(Connection&, StateFacts&)>& work);
    // Handles every failure.
    void with_file(Stakes stakes, const std::function<void(Connection&)>& work);
    void open();

    const std::string path_;
    std::atomic<bool> lacks_blocks_{false};
    std::atomic<bool> is_misleading_{false};

    std::mutex mutex_;  // For all below.
    std::optional<SqliteFile> file_;
    std::unique_ptr<Connection> db_;
    Flush flush_ = Flush::yes;
    // After a failure, this worker has learnt of blocks and of edits that the file may lack.
    bool may_lack_blocks_ = false;
    bool may_lack_edits_ = false;
    std::int64_t edits_until_pruning_ = 0;
    ThrottledLog complain_;
};

}  // namespace shortlink
