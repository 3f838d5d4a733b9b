// Builds and owns all that needs a database: the writers, the upkeep, and the origin that redirects ask.
#pragma once

#include "origin/sql/sql_origin.hpp"
#include "runtime/lane.hpp"
#include "service/access/authenticator.hpp"
#include "service/access/password_checker.hpp"
#include "service/backup/backups.hpp"
#include "service/commit/committer.hpp"
#include "service/links/code_generator.hpp"
#include "service/sign_in/single_sign_on.hpp"
#include "service/upkeep/retention.hpp"
#include "service/webhooks/dispatcher.hpp"
#include "store/search/search_index.hpp"
#include "store/state/state_file.hpp"

namespace shortlink {

class StoreParts {
public:
    StoreParts(const Settings& settings, Zone& zone, Threads& threads, StateFile& state, Committer::Hooks hooks);

    // Both on the event loop. stop() comes before the worker's threads are told to end.
    void start();
    void stop();

    Store store;
    SearchIndex index;
    Committer committer;
    Retention retention;
    CodeGenerator codes;
    Authenticator authenticator;
    PasswordChecker passwords;
    SingleSignOn single_sign_on;
    SqlOrigin origin;
    Dispatcher webhooks;
    Backups backups;
    Lane api_lane;
    Lane bulk_lane;  // For the API's calls on whole collections, and those with large bodies.

private:
    Result<std::string> user_of_key(std::string_view key, std::string_view client);

    const Settings& settings_;
    Zone& zone_;
    Threads& threads_;
};

}  // namespace shortlink
