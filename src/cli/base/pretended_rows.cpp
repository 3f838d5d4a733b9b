#include "cli/base/pretended_rows.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/json.hpp"

namespace shortlink::cli {
namespace {

// As on the server, a link keeps the fields that the later row lacks, and its counts never fall.
std::string overwritten_row(const std::string& earlier, const std::string& later) {
    const Json before = Json::parse(earlier);
    Json after = before;
    after.update(Json::parse(later));
    for (const char* name : {"clicks", "spent_clicks"}) {
        if (before.contains(name)) {
            after[name] = std::max(before[name], after[name]);
        }
    }
    return dump_json(after) + "\n";
}

}  // namespace

PretendedRows::PretendedRows() : file_(std::filesystem::temp_directory_path(), "a temporary file in TMPDIR") {}

void PretendedRows::add(const std::string& subject, const std::string& row) {
    Place& place = places_[subject];
    const std::string kept = place.length == 0 ? row : overwritten_row(file_.read(place.start, place.length), row);
    place = {file_.size(), kept.size()};
    file_.append(kept);
}

std::vector<std::string> PretendedRows::find(const std::set<std::string>& subjects) const {
    std::vector<std::string> rows;
    for (const std::string& subject : subjects) {
        if (const auto found = places_.find(subject); found != places_.end()) {
            rows.push_back(file_.read(found->second.start, found->second.length));
        }
    }
    return rows;
}

}  // namespace shortlink::cli
