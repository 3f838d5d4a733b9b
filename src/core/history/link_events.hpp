// The events of links, by the table of link fields. Any thread.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/history/event.hpp"

namespace shortlink {

// An edit, a rename, a deletion or its undoing. Nothing if the two are the same in all that history holds.
std::optional<Event> link_event(const Link& before, const Link& after, const std::string& actor);

// Works out what a link was when it was made.
class FirstVersion {
public:
    explicit FirstVersion(const Link& link);
    ~FirstVersion();

    // For each of the link's events, from the newest to the oldest.
    void undo(const Event& event);
    Event creation() const;

private:
    const Link& link_;
    std::unique_ptr<Json> fields_;
};

}  // namespace shortlink
