#include "core/visitor/query_merge.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

std::string name_of_parameter(std::string_view parameter) {
    std::string name(parameter.substr(0, parameter.find('=')));
    std::ranges::replace(name, '+', ' ');
    return percent_decode(name);
}

std::vector<std::string_view> parameters_in(std::string_view query) {
    std::vector<std::string_view> parameters = split(query, '&');
    std::erase(parameters, std::string_view());
    return parameters;
}

}  // namespace

std::string with_merged_query(std::string_view url, std::string_view query) {
    const std::string_view head = url.substr(0, url.find('#'));
    const std::string_view path = head.substr(0, head.find('?'));
    const std::vector<std::string_view> sent = parameters_in(query);
    std::map<std::string, std::string> sent_by_name;
    for (const std::string_view parameter : sent) {
        sent_by_name[name_of_parameter(parameter)].append("&").append(parameter);
    }

    std::string merged;
    std::set<std::string> replaced;
    for (const std::string_view stored : parameters_in(head.substr(std::min(path.size() + 1, head.size())))) {
        const auto rival = sent_by_name.find(name_of_parameter(stored));
        if (rival == sent_by_name.end()) {
            merged.append("&").append(stored);
        } else if (replaced.insert(rival->first).second) {
            merged += rival->second;
        }
    }
    for (const std::string_view parameter : sent) {
        if (!replaced.contains(name_of_parameter(parameter))) {
            merged.append("&").append(parameter);
        }
    }
    if (!merged.empty()) {
        merged.front() = '?';
    }
    return concat(path, merged, url.substr(head.size()));
}

}  // namespace shortlink
