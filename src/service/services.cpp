#include "service/services.hpp"

namespace shortlink {

bool Services::store_answers() const {
    try {
        parts_.store.ping();
        return true;
    } catch (const StoreError&) {
        return false;
    }
}

}  // namespace shortlink
