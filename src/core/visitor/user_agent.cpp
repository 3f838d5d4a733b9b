#include "core/visitor/user_agent.hpp"

#include "core/visitor/agent_text.hpp"

namespace shortlink {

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
    return agent.has_any({"mobi", "tablet", "opera mini", "blackberry", "kaios", "(phone;"}) ? Device::mobile
                                                                                             : Device::desktop;
}

}  // namespace shortlink
