// What one commit to the change log has to tell the webhooks. One thread, inside Committer.
//
// While no webhook wants a topic, its changes cost neither a message nor a statement.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/history/event.hpp"
#include "core/webhook/webhook.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

class Outbox {
public:
    Outbox(Topics wanted, PreciseTime now) : wanted_(wanted), now_(now) {}

    void tell_of_creation(const Link& link, std::string_view base_url);
    void tell_of_change(const Link& before, const Link& after, const Event& event, std::string_view base_url);
    // Also drops the link's messages that still wait.
    void tell_of_erasure(const Link& link, const std::string& actor);

    void save(Connection& db, Position position) const;

private:
    Topics wanted_;
    PreciseTime now_;
    std::vector<Message> messages_;
    // These hold values of Message::link.
    std::vector<std::pair<std::int64_t, std::int64_t>> renamed_;
    std::vector<std::int64_t> erased_;
};

}  // namespace shortlink
