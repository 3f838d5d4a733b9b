// Reads a create's Idempotency-Key, and digests the request that came with it. An API thread.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "api/http/route.hpp"
#include "core/base/json.hpp"
#include "core/link/draft.hpp"

namespace shortlink {

// The numbers go into stored digests.
enum class CreateRoute { links = 0, shorten = 1, batch = 2 };

class Idempotency {
public:
    // `links` has the fields of each link. Refuses a key that is known to belong to another request.
    // The transaction that stores the links has the last word on that.
    static Result<Idempotency> of(const Call& call, CreateRoute route, std::span<const Json> links);

    // Makes the draft of the link at that place repeatable, if the request has a key.
    void mark(Draft& draft, std::size_t place) const;

private:
    std::shared_ptr<const KeyedRequest> request_;
    std::vector<std::string> receipt_keys_;
};

}  // namespace shortlink
