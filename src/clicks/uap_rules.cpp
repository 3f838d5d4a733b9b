#include "clicks/uap_rules.hpp"

#include <re2/filtered_re2.h>
#include <yaml.h>

#include <array>
#include <span>
#include <stdexcept>

#include "core/embedded_file.hpp"
#include "core/text.hpp"

namespace shortlink {

std::span<const EmbeddedFile> uap_files();

namespace {

constexpr std::size_t shortest_atom = 3;
constexpr std::size_t atom_buckets = 4096;

std::size_t atom_bucket(std::string_view text) {
    const auto byte = [&](std::size_t index) { return std::size_t{static_cast<unsigned char>(text[index])}; };
    return (byte(0) * 1089 + byte(1) * 33 + byte(2)) % atom_buckets;
}

// Calls `take` with the type and the text of each event.
template <typename Take>
void for_each_yaml_event(std::string_view yaml, Take take) {
    yaml_parser_t parser;
    if (yaml_parser_initialize(&parser) == 0) {
        throw std::bad_alloc();
    }
    const std::unique_ptr<yaml_parser_t, void (*)(yaml_parser_t*)> owned_parser(&parser, yaml_parser_delete);
    yaml_parser_set_input_string(&parser, reinterpret_cast<const unsigned char*>(yaml.data()), yaml.size());
    for (bool ended = false; !ended;) {
        yaml_event_t event;
        if (yaml_parser_parse(&parser, &event) == 0) {
            throw std::runtime_error("uap-core's regexes.yaml is not YAML");
        }
        const std::unique_ptr<yaml_event_t, void (*)(yaml_event_t*)> owned_event(&event, yaml_event_delete);
        ended = event.type == YAML_STREAM_END_EVENT;
        take(event.type,
             event.type == YAML_SCALAR_EVENT
                 ? std::string_view(reinterpret_cast<char*>(event.data.scalar.value), event.data.scalar.length)
                 : std::string_view());
    }
}

}  // namespace

std::vector<UapRule> load_uap_rules(std::string_view section, std::string_view family) {
    std::vector<UapRule> rules;
    int depth = 0;
    bool wanted = false;
    std::string key;
    for_each_yaml_event(uap_files().front().bytes, [&](yaml_event_type_t type, std::string_view text) {
        depth += (type == YAML_MAPPING_START_EVENT ? 1 : 0) - (type == YAML_MAPPING_END_EVENT ? 1 : 0);
        if (type == YAML_SCALAR_EVENT && depth == 1) {
            wanted = text == section;
        } else if (type == YAML_MAPPING_START_EVENT && wanted) {
            rules.emplace_back();
        } else if (type == YAML_SCALAR_EVENT && wanted && key.empty()) {
            key = text;
        } else if (type == YAML_SCALAR_EVENT && wanted) {
            if (key == "regex") {
                rules.back().regex = text;
            } else if (key == "regex_flag") {
                rules.back().ignores_case = text == "i";
            } else if (key == family) {
                rules.back().family = text;
            }
            key.clear();
        }
    });
    return rules;
}

UapMatcher::UapMatcher(std::vector<UapRule> rules)
    : filter_(std::make_unique<re2::FilteredRE2>(static_cast<int>(shortest_atom))), atoms_by_start_(atom_buckets) {
    RE2::Options options(RE2::Latin1);
    options.set_log_errors(false);
    // RE2 would otherwise let each rule's cache of states grow to 8 MB.
    options.set_max_mem(std::int64_t{512} << 10U);
    for (UapRule& rule : rules) {
        options.set_case_sensitive(!rule.ignores_case);
        if (int id = 0; filter_->Add(rule.regex, options, &id) == RE2::NoError) {
            families_.push_back(rule.family.empty() ? "$1" : std::move(rule.family));
        }
    }
    filter_->Compile(&atoms_);
    for (int id = 0; const std::string& atom : atoms_) {
        atoms_by_start_[atom_bucket(atom)].push_back(id++);
    }
}

UapMatcher::~UapMatcher() = default;

std::vector<int> UapMatcher::atoms_in(std::string_view user_agent) const {
    std::vector<int> found;
    const std::string lower = ascii_lower(user_agent);
    for (std::string_view rest = lower; rest.size() >= shortest_atom; rest.remove_prefix(1)) {
        for (const int id : atoms_by_start_[atom_bucket(rest)]) {
            if (rest.starts_with(atoms_[static_cast<std::size_t>(id)])) {
                found.push_back(id);
            }
        }
    }
    return found;
}

std::optional<std::string> UapMatcher::family_of(std::string_view user_agent) const {
    const re2::StringPiece text(user_agent.data(), user_agent.size());
    const int id = filter_->FirstMatch(text, atoms_in(user_agent));
    if (id < 0) {
        return std::nullopt;
    }
    std::string family = families_[static_cast<std::size_t>(id)];
    if (const std::size_t at = family.find("$1"); at != std::string::npos) {
        std::array<re2::StringPiece, 2> groups;
        filter_->GetRE2(id).Match(text, 0, text.size(), RE2::UNANCHORED, groups.data(), 2);
        family.replace(at, 2, std::string_view(groups[1].data(), groups[1].size()));
    }
    return std::string(trim(family));
}

}  // namespace shortlink
