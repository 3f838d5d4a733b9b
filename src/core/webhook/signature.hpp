// Secrets and signatures, as the Standard Webhooks specification has them. Any thread.
#pragma once

#include <string>
#include <string_view>

#include "core/base/time.hpp"

namespace shortlink {

std::string new_webhook_key();

// The key as a receiver's library takes it.
std::string webhook_secret(std::string_view key);

// The value of the header `webhook-signature`.
std::string webhook_signature(std::string_view key, std::string_view message_id, Time sent_at, std::string_view body);

}  // namespace shortlink
