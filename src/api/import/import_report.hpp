// What became of each row of an imported file. One thread.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "api/formats/archived_link.hpp"

namespace shortlink {

class ImportReport {
public:
    enum class Outcome { created, unchanged, overwritten };

    ImportReport(const Scope& scope, bool dry_run) : scope_(scope), dry_run_(dry_run) {}

    // `link` is what the row now stands for in the store.
    void count(Outcome outcome, std::int64_t line, const ArchivedLink& row, const Link& link);
    void refuse(std::int64_t line, const Problem& problem);
    // For an unchanged link that has more clicks in the file than here.
    void note_lower_clicks() { kept_lower_clicks_ = true; }

    void note_block(const Block& block);
    // Tells a caller who sends a file in parts what the row is about, and whether it would change the store.
    void add_subject(std::int64_t line, const std::string& subject, bool stored);

    DroppedFields& dropped_fields() { return dropped_; }

    // An ImportReport of openapi/transfer.json, without its format and `resume`. Its notes start with `notes`.
    Json finish(std::vector<std::string> notes);

private:
    const Scope& scope_;
    bool dry_run_;
    DroppedFields dropped_;
    std::array<std::int64_t, 3> counts_{};  // By Outcome.
    bool disabled_some_ = false;
    bool kept_lower_clicks_ = false;
    bool disabled_blocked_ = false;
    std::vector<std::string> blocks_;  // The first few.
    Json subjects_ = Json::array();
    Json problems_ = Json::array();
    Json generated_ = Json::array();
};

}  // namespace shortlink
