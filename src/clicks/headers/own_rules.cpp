#include "clicks/headers/own_rules.hpp"

namespace shortlink {

std::vector<UapRule> own_browser_rules() {
    // An app that borrows another's engine names both, so it comes before that one.
    return {
        {R"(\bwxwork/)", "WeCom"},
        {R"(MicroMessenger/|\bWeChat/|WindowsWechat|MacWechat)", "WeChat"},
        {R"(DingTalk)", "DingTalk"},
        {R"(AlipayClient|AliApp\(AP/)", "Alipay"},
        {R"(AliApp\(TB/)", "Taobao"},
        {R"(\bLark/|Feishu)", "Lark"},
        {R"(__weibo__|\bWeibo[ /])", "Weibo"},
        {R"( QQ/\d)", "QQ"},
        {R"(\baweme)", "Douyin"},
        {R"(musical_ly|\btrill[_/]|\bTikTok)", "TikTok"},
        {R"(NewsArticle/)", "Toutiao"},
        {R"(\bKwai/|ksNebula/)", "Kuaishou"},
        {R"(xhsdiscover|\bdiscover/\d.*NetType/)", "Xiaohongshu"},
        {R"(BiliApp/)", "Bilibili"},
        {R"(ZhihuHybrid)", "Zhihu"},
        {R"(baiduboxapp/)", "Baidu App"},
        {R"(^jdapp;)", "JD"},
        {R"(KAKAOTALK)", "KakaoTalk"},
        {R"(NAVER\(inapp)", "Naver"},
        {R"(\bZalo)", "Zalo"},
        {R"(\bLine/\d)", "LINE"},
        {R"(\bBarcelona \d)", "Threads"},
        {R"(\bInstagram \d)", "Instagram"},
        {R"(FBAN/Messenger|FB_IAB/(?:MESSENGER|Orca))", "Facebook Messenger"},
        {R"(MetaIAB)", "Facebook"},
        {R"(\bWA4A/|\bWAiOS/|\bWhatsApp/)", "WhatsApp"},
        {R"(\bTelegram)", "Telegram"},
        {R"(\bViber/)", "Viber"},
        {R"(LinkedInApp)", "LinkedIn"},
        {R"(Snapchat)", "Snapchat"},
        {R"(Twitter for |TwitterAndroid)", "Twitter"},
        {R"(\bReddit/)", "Reddit"},
        {R"(\b[Dd]iscord/)", "Discord"},
        {R"(\bTeams/|TeamsMobile)", "Microsoft Teams"},
        {R"(\bVKAndroidApp|com\.vk\.vkclient)", "VK"},
        {R"(\bGSA/\d)", "Google"},
        {R"(\bQuark(?:PC)?/)", "Quark"},
        {R"(HuaweiBrowser/)", "Huawei Browser"},
        {R"(HeyTapBrowser/)", "HeyTap Browser"},
        {R"(VivoBrowser/)", "Vivo Browser"},
        {R"(\bDdg/\d)", "DuckDuckGo"},
        {R"(ArkWeb/[\d.]+(?: Mobile)?$)", "ArkWeb"},
    };
}

std::vector<UapRule> own_system_rules() {
    // Each also claims to be the system that it descends from.
    return {
        {R"(OpenHarmony|HarmonyOS)", "HarmonyOS"},
        {R"(visionOS|\bxrOS)", "visionOS"},
        {R"(OculusBrowser/)", "Horizon OS"},
        {R"(\bKepler[ /]\d)", "Vega OS"},
        {R"(\bKAIOS/)", "KaiOS", true},
        {R"(Fuchsia)", "Fuchsia"},
        {R"(\bVIDAA)", "VIDAA"},
        {R"(\bWeb0S)", "webOS"},
    };
}

}  // namespace shortlink
