// Origin::admit() on a database. Any thread but the event loop; throws StoreError.
#pragma once

#include "origin/origin.hpp"
#include "store/store.hpp"
#include "store/tables/log/transaction.hpp"

namespace shortlink {

// Runs its argument in a transaction that writes to the change log, and returns when that has committed.
using Commit = std::function<void(const std::function<void(Transaction&)>&)>;

// The name of the user whose API key it is.
using Identify = std::function<Result<std::string>(std::string_view key, std::string_view client)>;

Admitted find_viewer(Store& store, const Identify& identify, const Admission& admission);

Admitted check_link_password(Store& store, const Identify& identify, const Admission& admission);

// A spend whose outcome is unknown throws, and is never repeated: a click may be lost, but none is won.
Admitted spend_click(Store& store, const Identify& identify, const Commit& commit, const Admission& admission);

}  // namespace shortlink
