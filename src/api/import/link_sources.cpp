#include "api/import/link_sources.hpp"

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "api/formats/archived_link.hpp"
#include "api/formats/link_json.hpp"
#include "core/account/user.hpp"
#include "core/code/code.hpp"
#include "core/fields/link_fields.hpp"
#include "core/link/link_checks.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/visitor/cycles.hpp"
#include "transfer/links/link_file.hpp"

namespace shortlink {
namespace {

constexpr std::size_t most_source_faults = 20;

// Configured links hold in every namespace, so the search for cycles may use any.
constexpr std::string_view stand_in_space = "default";

Result<Link> link_of_directive(const Form& form, const Caller& author) {
    for (const auto& [name, value] : form) {
        const LinkField* field = find_link_field(name.substr(0, name.find_first_of(".[")));
        if (name == "expires_in") {
            return field_problem(name, "would start anew with each reload; use expires_at");
        }
        if (field == nullptr || name == "owner" || (field->settable != Settable::always && name != "code")) {
            return field_problem(name, "is not a field that a link in the configuration can have");
        }
    }
    const Result<Json> fields = form_to_json(form);
    Result<Draft> draft = fields.ok() ? read_draft(*fields, author) : fields.problem();
    return draft.ok() ? Result<Link>(std::move(draft->link)) : draft.problem();
}

// Empty if the link has no such field.
std::string_view field_that_needs_store(const Link& link) {
    if (!link.password_hash.empty()) {
        return "password";
    }
    if (!link.viewers.empty()) {
        return "viewers";
    }
    return link.max_clicks > 0 ? "max_clicks" : "";
}

class SourceReader {
public:
    SourceReader(std::span<const LinkSource> sources, const SourceRules& rules,
                 const std::shared_ptr<ConfiguredLinks>& links, const SourceReport& report)
        : sources_(sources), rules_(rules), links_(links), report_(report), code_rules_(rules.policy) {
        // The table keeps a code as it is written, and finds it in any case where that is asked for.
        code_rules_.ignore_case = false;
    }

    bool read_all() {
        for (std::uint32_t source = 0; source < sources_.size(); ++source) {
            if (const Form* form = std::get_if<Form>(&sources_[source].content)) {
                take({source, static_cast<std::uint32_t>(sources_[source].line)}, link_of_directive(*form, author_));
            } else {
                read_file(source);
            }
        }
        links_->index([&](std::size_t earlier, std::size_t later, std::string_view code) {
            fail(places_[later], concat("the code ", quote(code), " is taken by the link in ", name(places_[earlier]),
                                        "; keep one of the two"));
        });
        if (faults_ == 0) {
            look_for_cycles();
        }
        if (faults_ > most_source_faults) {
            report_.fault(concat(faults_ - most_source_faults, " more links have faults"));
        }
        return faults_ == 0;
    }

private:
    struct Place {
        std::uint32_t source;
        std::uint32_t line;  // Zero for a whole file.
    };

    std::string name(Place place) const {
        const std::string& path = sources_[place.source].path;
        return place.line == 0 ? path : concat(path, ":", place.line);
    }

    void fail(Place place, std::string_view cause) {
        if (++faults_ <= most_source_faults) {
            report_.fault(concat(cause, " in ", name(place)));
        }
    }

    void read_file(std::uint32_t source) {
        const Place whole{source, 0};
        std::ifstream in(sources_[source].path, std::ios::binary);
        Result<LinkFile> file = LinkFile::survey(in, std::get<ReadOptions>(sources_[source].content));
        if (!file.ok()) {
            return fail(whole, file.problem().detail);
        }
        DroppedFields dropped;
        withheld_ = 0;
        file->read([&](std::int64_t line, Result<Json> fields) {
            take({source, static_cast<std::uint32_t>(line)},
                 fields.ok() ? link_of_row(std::move(*fields), dropped) : fields.problem());
        });
        std::vector<std::string> notes = file->notes();
        if (!dropped.unknown.empty()) {
            notes.push_back("these fields are not read: " +
                            join({dropped.unknown.begin(), dropped.unknown.end()}, ", "));
        }
        if (withheld_ > 0) {
            notes.push_back(
                concat("links that were blocked, or whose password is not given, are disabled: ", withheld_));
        }
        for (const std::string& note : notes) {
            report_.note(concat(note, " in ", name(whole)));
        }
    }

    Result<Link> link_of_row(Json fields, DroppedFields& dropped) {
        Result<ArchivedLink> row = read_archived_link(std::move(fields), author_, dropped);
        if (!row.ok()) {
            return row.problem();
        }
        Link link;
        link.code = std::move(row->code);
        if (row->deleted) {
            link.state = LinkState::deleted;
            return link;
        }
        row->lacks_block = std::ranges::any_of(
            row->blocks, [](const Block& block) { return block.kind != Block::Kind::deleted_user; });
        if (Refusal refusal = row->apply_to(link, author_)) {
            return *refusal;
        }
        link.spent_clicks = row->spent_clicks.value_or(0);
        withheld_ += row->lacks_block || (row->lacks_password && link.password_hash.empty()) ? 1U : 0U;
        return link;
    }

    Refusal check(Link& link) const {
        if (link.code.empty()) {
            return Problem{Error::invalid_code, "the link has no code, and only the API can generate one"};
        }
        if (Refusal refusal = assign(link.code, canonical_code(code_from_file(link.code, code_rules_), code_rules_))) {
            return refusal;
        }
        if (const std::string_view field = field_that_needs_store(link); !field.empty() && !rules_.has_store) {
            return field_problem(field,
                                 R"(needs a store; add "shortlink_sqlite" or "shortlink_mysql" to the http block)");
        }
        return link.state == LinkState::deleted ? Refusal() : check_options(link, {}, rules_.policy);
    }

    void take(Place place, Result<Link> link) {
        if (const Refusal refusal = link.ok() ? check(*link) : link.problem()) {
            return fail(place, refusal->detail);
        }
        links_->add(*link);
        places_.push_back(place);
    }

    void look_for_cycles() {
        std::vector<OwnPrefix> prefixes;
        for (const std::string& url : rules_.own_prefixes) {
            prefixes.push_back({url, std::string(stand_in_space)});
        }
        const ConfiguredTables tables{links_};
        const OwnSite site{prefixes, rules_.policy, &tables};
        const LinkFinder no_others{[](const std::string& /*key*/) { return std::optional<Link>(); }};
        const auto is_link = [&](const std::string& key) {
            return links_->find(code_of(key), rules_.policy).has_value();
        };
        const Time now = current_time();
        links_->for_each([&](std::size_t number, const ConfiguredLink& configured) {
            const Link link = configured.to_link(stand_in_space);
            // Most links lead to no other, and a walk would be wasted on them.
            if (faults_ >= most_source_faults || std::ranges::none_of(first_keys_reached(link, site), is_link)) {
                return;
            }
            if (const Refusal refusal = check_cycles(link, site, no_others, now)) {
                fail(places_[number], refusal->detail);
            }
        });
    }

    std::span<const LinkSource> sources_;
    const SourceRules& rules_;
    std::shared_ptr<ConfiguredLinks> links_;
    const SourceReport& report_;
    Policy code_rules_;
    const Caller author_{std::string(admin_name), true};
    std::vector<Place> places_;  // Of each link in the table.
    std::size_t faults_ = 0;
    std::size_t withheld_ = 0;  // Of the file that is being read.
};

}  // namespace

bool read_link_sources(std::span<const LinkSource> sources, const SourceRules& rules,
                       const std::shared_ptr<ConfiguredLinks>& links, const SourceReport& report) {
    return SourceReader(sources, rules, links, report).read_all();
}

}  // namespace shortlink
