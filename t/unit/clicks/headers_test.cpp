#include "clicks/headers/agents.hpp"
#include "core/text/clean_text.hpp"
#include "core/text/text.hpp"
#include "core/visitor/header_values.hpp"
#include "unit.hpp"

namespace shortlink {

TEST(control_characters_and_bytes_that_are_not_utf8_are_replaced) {
    EXPECT_EQUAL(clean_text("plain"), "plain");
    EXPECT_EQUAL(clean_text("链\u00a0\n\x7f\xc2\x9f\xff."), "链\u00a0\uFFFD\uFFFD\uFFFD\uFFFD.");
}

TEST(a_referrer_is_reduced_to_its_host) {
    for (const auto& [referrer, host] : {std::pair("https://WWW.Example.com/a?b", "www.example.com"),
                                         {"http://user:secret@example.com:8080", "example.com"},
                                         {"https://[2001:db8::1]/", "[2001:db8::1]"},
                                         {"android-app://com.example.mail/", "com.example.mail"},
                                         {"example.com/?next=https://other.example", "example.com"},
                                         {"//example.com:/", "example.com"},
                                         {"about:blank", "about:blank"},
                                         {"/relative", ""},
                                         {"", ""}}) {
        EXPECT_EQUAL(host_of_authority(referrer_host(referrer)), host);
    }
}

TEST(the_language_is_the_one_with_the_highest_weight) {
    for (const auto& [header, language] : {std::pair("zh-Hans-CN,zh;q=0.9,en;q=0.8", "zh"),
                                           {"en;q=0.5, DE_at", "de"},
                                           {"fr;q=0", ""},
                                           {"*", ""},
                                           {"<b>,;,", ""},
                                           {"", ""}}) {
        EXPECT_EQUAL(favourite_language(header), language);
    }
}

TEST(user_agents_give_a_browser_a_system_and_a_device_or_are_bots) {
    AgentParser parser;
    for (const auto& [user_agent, wanted] : {
             std::pair("Mozilla/5.0 (X11; Ubuntu; Linux x86_64; rv:120.0) Gecko/20100101 Firefox/120.0",
                       "Firefox/Ubuntu/desktop"),
             {"Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/537.36 (KHTML, like Gecko) "
              "Chrome/120.0.0.0 Safari/537.36 Edg/120.0.0.0",
              "Edge/Mac OS X/desktop"},
             {"Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/120.0.0.0 Mobile "
              "Safari/537.36",
              "Chrome Mobile/Android/mobile"},
             {"Mozilla/5.0 (Linux; Android 11; CUBOT X50) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/120.0.0.0 "
              "Mobile Safari/537.36",
              "Chrome Mobile/Android/mobile"},
             {"Mozilla/5.0 (Linux; Android 9; KFMAWI) AppleWebKit/537.36 (KHTML, like Gecko) Silk/120.4.1 like "
              "Chrome/120.0.6099.230 Safari/537.36",
              "Amazon Silk/Android/tablet"},
             {"Mozilla/5.0 (iPad; CPU OS 17_1 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.1 "
              "Mobile/15E148 Safari/604.1",
              "Mobile Safari/iOS/tablet"},
             {"curl/8.5.0", "curl/Other/other"},
             {"Python-urllib/3.11", "Python-urllib/Other/other"},
             {"", "Other/Other/other"},
             {"\xff\xfe", "Other/Other/other"},
             {"Mozilla/5.0 (compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm)", "bot"},
             {"Pingdom.com_check/1.0", "bot"},
             {"WhatsApp/2.23.20.0 A", "bot"},
         }) {
        const Agent& agent = parser.parse(user_agent);
        EXPECT_EQUAL(agent.is_bot ? "bot" : concat(agent.browser, "/", agent.system, "/", agent.device), wanted);
    }
}

TEST(browsers_inside_apps_are_named_after_the_app_and_new_systems_are_known) {
    AgentParser parser;
    const std::string iphone =
        "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) "
        "Mobile/15E148 ";
    const std::string android =
        "Mozilla/5.0 (Linux; Android 14; V2302A; wv) AppleWebKit/537.36 (KHTML, like Gecko) "
        "Version/4.0 Chrome/126.0.0.0 Mobile Safari/537.36 ";
    const std::string harmony =
        "OpenHarmony 5.0) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/114.0.0.0 Safari/537.36 ArkWeb/4.1.6.1";
    for (const auto& [user_agent, wanted] : {
             std::pair(iphone + "MicroMessenger/8.0.49(0x18003137) NetType/WIFI", "WeChat/iOS/mobile"),
             {iphone + "wxwork/4.1.20 MicroMessenger/7.0.1", "WeCom/iOS/mobile"},
             {iphone + "QQ/9.0.60.611 V1_IPH_SQ_9.0.60", "QQ/iOS/mobile"},
             {iphone + "[LinkedInApp]/9.29", "LinkedIn/iOS/mobile"},
             {iphone + "musical_ly_35.1.0 JsSdk/2.0", "TikTok/iOS/mobile"},
             {android + "aweme_300100 JsSdk/1.0", "Douyin/Android/mobile"},
             {android + "AliApp(DingTalk/7.5.20)", "DingTalk/Android/mobile"},
             {android + "KAKAOTALK/10.8.3 (INAPP)", "KakaoTalk/Android/mobile"},
             {android + "Telegram-Android/11.2.2", "Telegram/Android/mobile"},
             {android + "[FB_IAB/FB4A;FBAV/470.0.0.1;]", "Facebook/Android/mobile"},
             {"Mozilla/5.0 (Phone; " + harmony + " Mobile", "ArkWeb/HarmonyOS/mobile"},
             {"Mozilla/5.0 (Phone; " + harmony + " Mobile MicroMessenger/8.0.5", "WeChat/HarmonyOS/mobile"},
             {"Mozilla/5.0 (Tablet; " + harmony + " HuaweiBrowser/5.0.4", "Huawei Browser/HarmonyOS/tablet"},
             {"Mozilla/5.0 (PC; " + harmony, "ArkWeb/HarmonyOS/desktop"},
         }) {
        const Agent& agent = parser.parse(user_agent);
        EXPECT_EQUAL(concat(agent.browser, "/", agent.system, "/", agent.device), wanted);
    }
}

}  // namespace shortlink
