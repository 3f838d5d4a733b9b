// Commits a change to users, keys or blocks. Any thread but the event loop; throws StoreError.
#pragma once

#include "service/commit/committer.hpp"

namespace shortlink {

inline bool was_refused(const Refusal& refusal) { return refusal.has_value(); }

template <typename T>
bool was_refused(const Result<T>& result) {
    return !result.ok();
}

// `work` returns a Result or a Refusal, and refuses before it writes. Unless it refuses, all nodes hear of it.
template <typename Work>
auto commit_access_change(Committer& committer, Work work) {
    std::optional<std::invoke_result_t<Work, Transaction&>> outcome;
    committer.commit([&](Transaction& transaction) {
        outcome.emplace(work(transaction));
        if (!was_refused(*outcome)) {
            transaction.announce({Change::Kind::access});
        }
    });
    return std::move(*outcome);
}

}  // namespace shortlink
