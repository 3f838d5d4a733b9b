#include "service/link_survey.hpp"

#include <algorithm>

#include "service/node.hpp"
#include "store/stats_table.hpp"

namespace shortlink {
namespace {

constexpr std::size_t survey_step = 1000;

Problem survey_too_large() {
    return {Error::invalid_request,
            concat("this would have to read more than ", most_links_surveyed,
                   " links, which is not supported; the REST API's v1/links has no such limit")};
}

}  // namespace

std::uint64_t LinkSurvey::count() {
    const std::optional<std::string> owner = caller_.admin ? std::nullopt : std::optional(caller_.name);
    return node_.store.read(Purpose::general, [&](Connection& db) { return count_links(db, scope_.space, owner); });
}

Result<SurveyedLinks> LinkSurvey::select(const LinkQuestion& question, Window window) {
    SurveyedLinks found;
    std::vector<Link>& links = found.links;
    const auto keep_best = [&] {
        if (question.less) {
            std::stable_sort(links.begin(), links.end(), question.less);
        }
        links.resize(std::min(links.size(), window.end()));
    };
    const auto take = [&](Link& link) {
        if (!question.keeps || question.keeps(link)) {
            ++found.total;
            links.push_back(std::move(link));
        }
        if (links.size() > window.end() * 2 + survey_step) {
            keep_best();
        }
    };
    if (!question.tag.empty() || question.keeps || question.less) {
        if (Refusal refusal = for_each(question.tag, take)) {
            return *refusal;
        }
    } else {
        const std::uint64_t total = count();
        if (std::min<std::uint64_t>(total, window.end()) > most_links_surveyed) {
            return survey_too_large();
        }
        if (const Result<bool> walked = walk({}, window.end(), take); !walked) {
            return walked.problem();
        }
        found.total = total;
    }
    keep_best();
    links.erase(links.begin(), links.begin() + static_cast<std::ptrdiff_t>(std::min(window.skip, links.size())));
    return found;
}

Refusal LinkSurvey::for_each(const std::string& tag, const std::function<void(Link&)>& take) {
    bool complete = false;
    if (!tag.empty() || count() <= most_links_surveyed) {
        if (Refusal refusal = assign(complete, walk(tag, most_links_surveyed, take))) {
            return refusal;
        }
    }
    return complete ? Refusal() : survey_too_large();
}

Result<bool> LinkSurvey::walk(const std::string& tag, std::size_t most, const std::function<void(Link&)>& take) {
    LinkFilter filter;
    filter.tag = tag;
    std::optional<ListCursor> after;
    for (std::size_t seen = 0; seen < most;) {
        Result<LinkPage> page = Links(node_, scope_, caller_).list(filter, after, std::min(survey_step, most - seen));
        if (!page) {
            return page.problem();
        }
        std::for_each(page->links.begin(), page->links.end(), std::cref(take));
        if (!page->next) {
            return true;
        }
        seen += page->links.size();
        after = std::move(page->next);
    }
    return false;
}

}  // namespace shortlink
