// The store's side of an export: it walks through the links that a caller may reach, from a place that can be carried
// from one request to the next. One thread, and not the event loop; throws StoreError.
#pragma once

#include <string>
#include <vector>

#include "core/account/block.hpp"
#include "service/links/links.hpp"

namespace shortlink {

struct ExportPlace {
    // The live links, newest first; the deleted ones, by code; and those that were deleted behind the walk.
    enum class Stage { live, deleted, deleted_meanwhile, done };

    Stage stage = Stage::live;
    std::optional<ListCursor> after_live{};
    std::string after_deleted{};
    Position log_position = 0;     // Deletions up to here are known to the walk.
    std::size_t changes_seen = 0;  // Of the log's next entry.
    EventId last_event{};          // Renames and undeletions up to here are known to the walk. Zero if none are wanted.
};

class LinkExport {
public:
    LinkExport(const LinkParts& parts, const Scope& scope, const Caller& caller)
        : parts_(parts), scope_(scope), caller_(caller) {}

    ExportPlace start() const;

    // Quick, and false where only the walk can tell.
    bool surely_exceeds(LinkFilter filter, bool with_deleted, std::size_t count) const;

    // Up to `count` links, and moves the place on. There may be none although the walk is not done.
    Result<std::vector<Link>> next(const LinkFilter& filter, bool with_deleted, ExportPlace& place,
                                   std::size_t count) const;

    // The link as it is now, also if it is deleted. Nothing if the caller may not reach it.
    std::optional<Link> find(std::string_view code) const;

    // For each link, the blocks on its destinations' domains and, for an admin, on its owner and its viewers.
    std::vector<std::vector<Block>> blocks_on(const std::vector<Link>& links) const;

private:
    std::vector<Link> next_missed(const LinkFilter& filter, ExportPlace& place, std::size_t count) const;
    Result<std::vector<Link>> next_deleted_meanwhile(const LinkFilter& filter, ExportPlace& place,
                                                     std::size_t count) const;
    std::vector<Block> possible_blocks_on(const Link& link) const;

    LinkParts parts_;
    const Scope& scope_;
    const Caller& caller_;
};

}  // namespace shortlink
