#include "clicks/headers/uap_rules.hpp"

#include <re2/filtered_re2.h>
#include <yaml.h>

#include <array>
#include <span>
#include <stdexcept>

#include "core/base/embedded_file.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace shortlink {

std::span<const EmbeddedFile> uap_files();

namespace {

constexpr std::size_t shortest_atom = 3;
constexpr std::size_t atom_buckets = 4096;

std::size_t atom_bucket(std::string_view text) {
    const auto byte = [&](std::size_t index) { return std::size_t{static_cast<unsigned char>(text[index])}; };
    return (byte(0) * 1089 + byte(1) * 33 + byte(2)) % atom_buckets;
}

class YamlDocument {
public:
    explicit YamlDocument(std::string_view yaml) {
        yaml_parser_t parser;
        if (yaml_parser_initialize(&parser) == 0) {
            throw std::bad_alloc();
        }
        yaml_parser_set_input_string(&parser, reinterpret_cast<const unsigned char*>(yaml.data()), yaml.size());
        const bool loaded = yaml_parser_load(&parser, &document_) != 0;
        yaml_parser_delete(&parser);
        if (!loaded) {
            throw std::runtime_error("uap-core's regexes.yaml is not YAML");
        }
    }
    YamlDocument(const YamlDocument&) = delete;
    YamlDocument& operator=(const YamlDocument&) = delete;
    ~YamlDocument() { yaml_document_delete(&document_); }

    const yaml_node_t* root() { return yaml_document_get_root_node(&document_); }
    const yaml_node_t* node(int index) { return yaml_document_get_node(&document_, index); }

    // Null if there is no such key.
    const yaml_node_t* find(const yaml_node_t* mapping, std::string_view key) {
        if (mapping == nullptr || mapping->type != YAML_MAPPING_NODE) {
            return nullptr;
        }
        for (const yaml_node_pair_t& pair :
             std::span(mapping->data.mapping.pairs.start, mapping->data.mapping.pairs.top)) {
            if (text_of(node(pair.key)) == key) {
                return node(pair.value);
            }
        }
        return nullptr;
    }

    // Empty for anything but a scalar.
    static std::string text_of(const yaml_node_t* node) {
        if (node == nullptr || node->type != YAML_SCALAR_NODE) {
            return {};
        }
        return {reinterpret_cast<const char*>(node->data.scalar.value), node->data.scalar.length};
    }

private:
    yaml_document_t document_{};
};

}  // namespace

std::vector<UapRule> load_uap_rules(std::string_view section, std::string_view family) {
    YamlDocument yaml(uap_files().front().bytes);
    const yaml_node_t* list = yaml.find(yaml.root(), section);
    if (list == nullptr || list->type != YAML_SEQUENCE_NODE) {
        throw std::runtime_error(concat("uap-core's regexes.yaml has no list named ", section));
    }
    std::vector<UapRule> rules;
    for (const int item : std::span(list->data.sequence.items.start, list->data.sequence.items.top)) {
        const auto field = [&](std::string_view key) { return YamlDocument::text_of(yaml.find(yaml.node(item), key)); };
        rules.push_back({field("regex"), field(family), field("regex_flag") == "i"});
    }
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
