#include "core/user_agent.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>

#include "core/text.hpp"

namespace shortlink {
namespace {

// The start of a User-Agent, in lower case. Real ones are far shorter.
class AgentText {
public:
    explicit AgentText(std::string_view user_agent) : size_(std::min(user_agent.size(), buffer_.size())) {
        std::transform(user_agent.begin(), user_agent.begin() + size_, buffer_.begin(), to_lower);
    }

    std::string_view text() const { return {buffer_.data(), size_}; }

    bool has_any(std::initializer_list<std::string_view> words) const {
        return std::any_of(words.begin(), words.end(), [&](std::string_view word) { return contains(text(), word); });
    }

    bool starts_with_any(std::initializer_list<std::string_view> words) const {
        return std::any_of(words.begin(), words.end(), [&](std::string_view word) { return text().starts_with(word); });
    }

private:
    std::array<char, 512> buffer_{};
    std::size_t size_;
};

// A word that ends in "bot", other than the phone maker Cubot.
bool names_a_bot(std::string_view agent) {
    for (std::size_t at = 0; (at = agent.find("bot", at)) != std::string_view::npos; at += 3) {
        const bool ends_word = at + 3 == agent.size() || !is_letter(agent[at + 3]);
        if (ends_word && !agent.substr(0, at).ends_with("cu")) {
            return true;
        }
    }
    return false;
}

}  // namespace

bool is_preview(std::string_view user_agent) {
    const AgentText agent(user_agent);
    // Programs that fetch pages unasked tend to say so, or to give an address for complaints.
    const bool declared = names_a_bot(agent.text()) ||
                          agent.has_any({"crawl", "spider", "preview", "unfurl", "scraper", "+http", "slurp"});
    const bool social = agent.has_any({"facebookexternalhit", "facebookcatalog", "meta-external", "kakaotalk-scrap",
                                       "vkshare", "embedly", "iframely", "cardyb", "mastodon/", "slack-imgproxy"});
    const bool search =
        agent.has_any({"googlemessages", "google-pagerenderer", "googleimageproxy", "google-safety", "googleother",
                       "google-read-aloud", "google-inspectiontool", "mediapartners-google", "ia_archiver"});
    const bool mail = agent.has_any({"ms-office", "microsoft office", "yahoomailproxy", "barracuda", "proofpoint"});
    // The browsers inside these apps carry the same names, but further back.
    return declared || social || search || mail ||
           agent.starts_with_any({"whatsapp", "viber", "synapse", "pleroma", "akkoma", "misskey", "mattermost"});
}

Device device_of(std::string_view user_agent) {
    const AgentText agent(user_agent);
    // Windows Phone claims to be both of the others.
    if (agent.has_any({"windows phone"})) {
        return Device::mobile;
    }
    if (agent.has_any({"android"})) {
        return Device::android;
    }
    // An iPad calls itself a Macintosh; browsers other than Safari still give it away.
    if (agent.has_any({"iphone", "ipad", "ipod", "crios/", "fxios/", "edgios/"}) ||
        (agent.has_any({"macintosh"}) && agent.has_any({"mobile/"}))) {
        return Device::ios;
    }
    return agent.has_any({"mobi", "tablet", "opera mini", "blackberry", "kaios", "openharmony"}) ? Device::mobile
                                                                                                 : Device::desktop;
}

}  // namespace shortlink
