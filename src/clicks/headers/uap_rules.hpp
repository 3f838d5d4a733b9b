// A list of uap-core's rules, of which the first that matches names a family. One thread at a time.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class FilteredRE2;
}

namespace shortlink {

struct UapRule {
    std::string regex;
    std::string family;  // May hold `$1`. Empty stands for the first group.
    bool ignores_case = false;
};

// Reads the rules under `section` in the built-in regexes.yaml. `family` is the key under which each names its family.
std::vector<UapRule> load_uap_rules(std::string_view section, std::string_view family);

class UapMatcher {
public:
    // Compiling a whole section takes some tens of milliseconds.
    explicit UapMatcher(std::vector<UapRule> rules);
    ~UapMatcher();

    std::optional<std::string> family_of(std::string_view user_agent) const;

private:
    std::vector<int> atoms_in(std::string_view user_agent) const;

    std::vector<std::string> families_;
    // A rule is tried only if the text holds the words, or atoms, without which it cannot match.
    std::unique_ptr<re2::FilteredRE2> filter_;
    std::vector<std::string> atoms_;
    std::vector<std::vector<int>> atoms_by_start_;
};

}  // namespace shortlink
