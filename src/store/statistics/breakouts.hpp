// Files clicks under their campaigns and channels where only lists say which those were, as in what 1.0.0 stored.
// The selections get counts and those two lists, but no visitors and no other lists. Any thread.
#pragma once

#include <optional>
#include <string_view>

#include "store/tables/clicks/summary_tree.hpp"

namespace shortlink {

// `piece` holds one quarter hour of the owner's clicks, or without an owner of the whole namespace's.
void add_breakouts(const Summary& piece, std::string_view space, std::optional<std::string_view> owner, bool is_removal,
                   TreeAdditions& trees);

}  // namespace shortlink
