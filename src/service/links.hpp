// What one caller can do with links. Every API dialect and the importer go through here, so all meet the same
// checks. Any thread but the event loop; throws StoreError.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "service/creation.hpp"
#include "service/node.hpp"
#include "service/scope.hpp"
#include "store/link_search.hpp"

namespace shortlink {

class Links {
public:
    // Changes a link, or refuses. It runs inside a transaction, perhaps more than once, and must be quick.
    using Edit = std::function<Refusal(Link&)>;

    Links(Node& node, const Scope& scope, const Caller& caller) : node_(node), scope_(scope), caller_(caller) {}

    // One outcome for each draft, in order. A draft without an owner becomes the caller's.
    std::vector<Result<Created>> create(std::vector<Draft> drafts);
    Result<Created> create(Draft draft);

    // Makes all of create()'s checks that need no store, and brings the code and the URLs into canonical form.
    Refusal check(Draft& draft) const;

    // Another user's link is not_found, as is a deleted one.
    Result<Link> get(std::string_view code);
    Result<Link> edit(std::string_view code, const Edit& change);
    Refusal remove(std::string_view code);

    // The filter's namespace is set here, and so is its owner unless the caller is an admin.
    Result<LinkPage> list(LinkFilter filter, const std::optional<ListCursor>& after, std::size_t limit);

private:
    Refusal check_options(LinkOptions& options, const LinkOptions& before) const;
    Refusal check_destination(std::string& url, const std::string& field) const;
    Result<Link> load_own(Connection& db, std::string_view code) const;
    void create_all(std::vector<Creation*> pending);

    Node& node_;
    const Scope& scope_;
    const Caller& caller_;
};

}  // namespace shortlink
