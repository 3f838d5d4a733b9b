// Moves the spool's files into the store, each exactly once. On a thread of its own.
//
// Every worker runs one, and the spool's lock lets one work at a time. A file's name is inserted in the transaction
// that adds its clicks, and the file is deleted afterwards. A file whose name is found in the store is only deleted.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "clicks/agents.hpp"
#include "clicks/spool.hpp"
#include "core/log.hpp"
#include "service/node.hpp"

namespace shortlink {

class ClickBatch;

class ClickUploader {
public:
    ClickUploader(Node& node, const ClickSpool& spool) : node_(node), spool_(spool) {}

    // Returns when the worker stops, after a last try.
    void run();

private:
    enum class Progress { done, more, locked, failed };

    bool claim_turn();
    // Never throws.
    Progress take_turn();
    SpoolListing take_stock();
    bool should_wait(const SpoolListing& listing) const;
    Progress upload(std::span<const SpoolFile> files);
    // Whether the batch may be stored.
    bool gather(std::span<const SpoolFile> files, ClickBatch& batch, std::vector<SpoolFile>& taken);
    void commit(ClickBatch& batch, std::span<const SpoolFile> files);
    void remove(const SpoolFile& file);
    void set_aside(const SpoolFile& file);

    static constexpr std::size_t most_files = 2048;

    Node& node_;
    const ClickSpool& spool_;
    AgentParser agents_;
    std::size_t file_limit_ = most_files;  // Falls after a failure, in case the size was the cause.
    bool last_turn_ = false;
    std::vector<std::string> removed_;  // Since the last commit.
    ThrottledLog complain_;
    ThrottledLog complain_of_damage_;
};

}  // namespace shortlink
