#include "clicks/summary/click_labels.hpp"

#include <algorithm>
#include <set>

#include "core/base/crypto.hpp"
#include "core/link/record.hpp"
#include "core/text/bytes.hpp"
#include "core/text/escapes.hpp"

namespace shortlink {
namespace {

using Choices = std::set<std::string_view>;

// With the empty text, which stands for any.
Choices tag_choices(std::string_view digests) {
    Choices tags{std::string_view()};
    for (; digests.size() >= tag_digest_size; digests.remove_prefix(tag_digest_size)) {
        tags.insert(digests.substr(0, tag_digest_size));
    }
    return tags;
}

}  // namespace

std::string ClickLabels::encode() const {
    return ByteWriter().text(owner).text(campaign).text(channel).text(tags).take();
}

ClickLabels ClickLabels::decode(std::string_view bytes) {
    ByteReader in(bytes);
    return {in.text(), in.text(), in.text(), in.text()};
}

bool Selection::holds(const ClickLabels& labels) const {
    return (!owner || *owner == labels.owner) && (campaign.empty() || campaign == labels.campaign) &&
           (channel.empty() || channel == labels.channel) && (tag.empty() || tag_choices(labels.tags).contains(tag));
}

Subject Selection::subject_in(std::string_view space) const {
    return {std::string(space), Subject::Kind::selection,
            to_hex(digest({owner ? "owner" : "all", owner.value_or(""), campaign, channel, tag}))};
}

std::vector<Selection> selections_of(const ClickLabels& labels) {
    std::vector<Selection> selections;
    for (const std::string_view tag : tag_choices(labels.tags)) {
        for (const std::string_view campaign : Choices{std::string_view(), labels.campaign}) {
            for (const std::string_view channel : Choices{std::string_view(), labels.channel}) {
                selections.push_back({std::nullopt, campaign, channel, tag});
                selections.push_back({labels.owner, campaign, channel, tag});
            }
        }
    }
    return selections;
}

}  // namespace shortlink
