#include "service/faults.hpp"

#include <new>

#include "core/text/text.hpp"
#include "origin/origin.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

Problem problem_of_fault(const std::exception& fault) {
    const auto* error = dynamic_cast<const StoreError*>(&fault);
    if (error != nullptr && error->kind() != StoreError::Kind::rejected) {
        const bool answers_reads = error->kind() == StoreError::Kind::unwritable;
        return {Error::unavailable, concat(answers_reads ? "the store takes no writes" : "the store is unavailable",
                                           error->reason().empty() ? "" : ": ", error->reason())};
    }
    if (dynamic_cast<const OriginUnreachable*>(&fault) != nullptr) {
        return {Error::unavailable, "the store is unavailable"};
    }
    if (dynamic_cast<const std::bad_alloc*>(&fault) != nullptr) {
        return {Error::unavailable, "the server is out of memory"};
    }
    return {Error::internal, "the server failed; its error log gives the cause under this request's id"};
}

bool leaves_write_in_doubt(const std::exception& fault) {
    const auto* error = dynamic_cast<const StoreError*>(&fault);
    return error == nullptr || error->kind() != StoreError::Kind::unwritable;
}

}  // namespace shortlink
