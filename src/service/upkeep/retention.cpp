#include "service/upkeep/retention.hpp"

#include <algorithm>

#include "core/base/log.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "service/fleet/node_identity.hpp"

namespace shortlink {
namespace {

constexpr std::chrono::milliseconds retention_tick{200};
// A node's choice is announced in the change log. This is for rows that were deleted by hand.
constexpr std::chrono::minutes retention_refresh_pause{1};
constexpr std::chrono::seconds retention_retry_pause{2};

PurgeAges longest_ages(PurgeAges longest, const PurgeChoices& choices) {
    for (const auto& [node, ages] : choices) {
        for (const PurgeOption& option : purge_options) {
            // An empty age is less than any other.
            longest.*option.age = std::max(longest.*option.age, ages.*option.age);
        }
    }
    return longest;
}

std::string describe_age(PurgeAge age) {
    if (!age) {
        return {};
    }
    return deletes(age) ? concat(age->count(), "s") : "off";
}

std::size_t fingerprint_of(const PurgeAges& ages) {
    std::string text;
    for (const PurgeOption& option : purge_options) {
        text += describe_age(ages.*option.age) + " ";
    }
    return std::hash<std::string>()(text);
}

}  // namespace

void Retention::start(Threads& threads) {
    zone_.purge_notes().newest_choice = fingerprint_of(settings_.purge);
    threads.repeat("sl-retention", retention_tick, [this] {
        const Freshness& freshness = zone_.freshness();
        const bool is_due = freshness.access_version() != refreshed_for_ || current_instant() >= next_refresh_;
        if (is_due && leads() && freshness.contact() == Contact::following && !is_replaced()) {
            refresh();
        }
        return false;
    });
}

PurgeAges Retention::ages_in_force(Connection& db) const {
    if (is_replaced()) {
        return {for_ever, for_ever, for_ever, for_ever, for_ever};
    }
    return longest_ages(settings_.purge, load_purge_choices(db));
}

bool Retention::is_replaced() const { return zone_.purge_notes().newest_choice != fingerprint_of(settings_.purge); }

void Retention::refresh() {
    refreshed_for_ = zone_.freshness().access_version();
    next_refresh_ = current_instant() + retention_retry_pause;
    const PurgeChoices choices = store_.run(Purpose::general, load_purge_choices);
    const PurgeAges in_force = longest_ages(settings_.purge, choices);
    // An `off` may be withdrawn at any time, so visits are noted as long as any node wants idle links deleted.
    zone_.purge_notes().keeps_idle_links =
        !deletes(settings_.purge.idle) &&
        std::ranges::none_of(choices, [](const auto& choice) { return deletes(choice.second.idle); });
    if (!record_choice(choices) && std::exchange(logged_, in_force) != in_force) {
        log_longer_ages(in_force);
    }
    next_refresh_ = current_instant() + retention_refresh_pause;
}

bool Retention::record_choice(const PurgeChoices& recorded) {
    const PurgeAges& stated = settings_.purge;
    const std::string id = node_id(settings_);
    const auto found = recorded.find(id);
    if ((found == recorded.end() ? PurgeAges() : found->second) == stated) {
        return false;
    }
    committer_.commit([&](Transaction& transaction) {
        save_purge_choice(transaction.db, id, settings_.node_name, stated);
        transaction.announce({Change::Kind::access});
    });
    return true;
}

void Retention::log_longer_ages(const PurgeAges& in_force) const {
    for (const PurgeOption& option : purge_options) {
        const PurgeAge stated = settings_.purge.*option.age;
        if (stated && stated != in_force.*option.age) {
            log(Severity::warning,
                concat("another node states shortlink_purge ", option.name, "=", describe_age(in_force.*option.age),
                       ", which keeps more and so holds here too; the table shortlink_purge_choices names its host"));
        }
    }
}

}  // namespace shortlink
