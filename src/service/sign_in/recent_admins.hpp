// The admins who have lately called this node, so that they can still see its state while the store cannot say who they
// are. In shared memory; any thread of any worker.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "cache/zone.hpp"
#include "core/base/problem.hpp"
#include "service/access/scope.hpp"

namespace shortlink {

class RecentAdmins {
public:
    explicit RecentAdmins(Zone& zone) : zone_(zone) {}

    // Calls `check` for the caller who has signed in with `proof`, and notes an admin. If that throws StoreError, an
    // admin who was noted comes back with `may_recall`, as one who can only read.
    Result<Caller> watch(std::string_view proof, bool may_recall, const std::function<Result<Caller>()>& check);

    void forget(std::string_view proof);

private:
    void note(std::string_view proof, const Caller& admin, Position version);
    std::optional<Caller> recall(std::string_view proof) const;

    Zone& zone_;
};

}  // namespace shortlink
