// The table of a link's fields, from which its JSON, CSV, SQL columns, OpenAPI schemas and CLI flags follow.
// docs/adding-a-field.md walks through adding a row. Any thread.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/base/json.hpp"
#include "core/link/availability.hpp"
#include "core/link/draft.hpp"

namespace shortlink {

// The highest whole number that JavaScript holds exactly.
inline constexpr std::int64_t highest_count = (std::int64_t{1} << 53) - 1;

// How a value is written and checked, in JSON, in a form, in a cell and on the command line.
enum class FieldType {
    name,        // A code, a URL or a user. Its rules depend on the location, so the service checks it.
    line,        // Text without control characters.
    text,        // May also hold line breaks and tabs.
    list,        // Of lines.
    count,       // A whole number from 0.
    limit,       // A whole number from 1. Zero in a member or a cell means "not set".
    time,        // RFC 3339.
    yes_or_no,   // A boolean.
    secret,      // Text that the CLI reads from a file.
    has_secret,  // A boolean. Other shorteners' files hold the secret itself in that column.
    nested,      // A JSON object, or a list of them.
};

enum class Settable { never, always, on_creation, on_creation_by_admin };

// What is shown `in_replies` is in exports too.
enum class Shown { never, in_replies, only_in_replies, in_exports };

// A member that has a structure of its own. The store keeps its JSON, and calls neither conversion while it is not set.
struct NestedMember {
    bool (*is_set)(const Link&);
    Json (*to_json)(const Link&);
    Refusal (*from_json)(const Json&, Link&);  // Null clears it.
};

// Where a Link holds a field's value. It is std::monostate for a field that only steers a create or is computed.
using LinkMember = std::variant<std::monostate, std::string Link::*, std::vector<std::string> Link::*, bool Link::*,
                                int Link::*, std::int64_t Link::*, std::optional<Time> Link::*, Time Link::*,
                                PreciseTime Link::*, LinkState Link::*, NestedMember>;

// What a link's visitors get at this moment.
struct Standing {
    Availability state = Availability::live;
    Reason cause{};  // Where the link's own fields do not tell it.
};

// What a reply says about a link that the link itself does not know.
struct LinkContext {
    std::string short_url;
    Standing standing{};
};

struct LinkField {
    // A column of shortlink_links.
    struct Column {
        std::string_view name{};
        bool not_null = false;  // Other columns hold NULL for empty text.
        // A yes or no is one bit of its column, so a further one needs no migration.
        unsigned bit = 0;
    };

    struct Csv {
        std::size_t position = 0;  // In our own export, from 1. It never changes once it is released.
        // What other shorteners call it, in lower case without spaces or punctuation. The first that a file has wins.
        std::string_view other_headings{};
    };

    // An option of `shortlinkctl create` and, if the field can be changed, of `edit`.
    struct Flag {
        std::string_view names{};  // As CLI11 takes them.
        std::string_view value_name{};
        std::string_view help{};
    };

    struct OpenApi {
        bool required = false;           // In a reply.
        std::string_view description{};  // In a request.
        std::string_view schema{};       // JSON, in place of the schema that follows from the type and the limits.
    };

    std::string_view name;  // In JSON, in forms, and as the heading in our own CSV.
    FieldType type;
    LinkMember member{};
    Settable settable = Settable::always;
    Shown shown = Shown::in_replies;
    std::size_t longest = 0;  // In characters, of a line, a text or a list's item.
    std::size_t most = 0;     // Items in a list.
    // The members of an object of texts, between spaces. Forms and the CLI can give each by itself.
    std::string_view parts{};

    // A field that leaves one of these out has no such column or flag.
    Column column{};
    Csv csv{};
    Flag flag{};

    OpenApi openapi{};

    // Only for a field whose JSON does not follow from its type and its member.
    Refusal (*read)(const Json& value, std::string_view name, Draft&) = nullptr;
    Json (*write)(const Link&, const LinkContext&) = nullptr;

    // Whether the owner chooses it, can change it and can read it back.
    bool is_option() const { return settable == Settable::always && shown == Shown::in_replies && name != "owner"; }
    // A new code renames the link.
    bool is_editable() const { return settable == Settable::always || name == "code"; }
    bool is_in_replies() const { return shown == Shown::in_replies || shown == Shown::only_in_replies; }
};

std::span<const LinkField> link_fields();

// Null if there is no such field.
const LinkField* find_link_field(std::string_view name);

}  // namespace shortlink
