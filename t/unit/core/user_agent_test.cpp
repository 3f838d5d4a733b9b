#include "core/user_agent.hpp"

#include "unit.hpp"

namespace shortlink {

TEST(crawlers_and_chat_previews_are_previews) {
    for (const char* agent :
         {"Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)", "WhatsApp/2.23.20.0 A",
          "TelegramBot (like TwitterBot)", "Slackbot-LinkExpanding 1.0", "Mozilla/5.0 (compatible; Discordbot/2.0)",
          "Mozilla/5.0 (Macintosh) Safari/601.2.4 facebookexternalhit/1.1 Facebot Twitterbot/1.0",
          "Mozilla/5.0 (Windows NT 6.1; WOW64) SkypeUriPreview Preview/0.5",
          "Mozilla/5.0 (compatible; Baiduspider/2.0)", "Mozilla/4.0 (compatible; ms-office; MSOffice 16)"}) {
        ck_assert_msg(is_preview(agent), "%s", agent);
    }
}

TEST(browsers_inside_apps_and_plain_clients_are_no_previews) {
    for (const char* agent :
         {"", "curl/7.88.1", "python-requests/2.31.0",
          "Mozilla/5.0 (Linux; Android 10; CUBOT_X30) Mobile Safari/537.36",
          "Mozilla/5.0 (iPhone) Mobile/15E148 MicroMessenger/8.0.47", "Mozilla/5.0 (iPhone) Mobile/15E148 [FBAN/FBIOS]",
          "Mozilla/5.0 (Linux; Android 14) Mobile Safari/537.36 Telegram-Android/11.2.2",
          "Mozilla/5.0 (Linux; Android 14; wv) Mobile Safari/537.36 WhatsApp/2.24"}) {
        ck_assert_msg(!is_preview(agent), "%s", agent);
    }
    EXPECT(!is_preview(std::string(100'000, '\xff')));
}

TEST(a_user_agent_names_its_device) {
    EXPECT(device_of("Mozilla/5.0 (iPhone; CPU iPhone OS 17_4 like Mac OS X) Mobile/15E148") == Device::ios);
    EXPECT(device_of("Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) CriOS/124 Safari/605.1.15") == Device::ios);
    EXPECT(device_of("Mozilla/5.0 (Linux; Android 13; SM-X700) Chrome/124.0.0.0 Safari/537.36") == Device::android);
    EXPECT(device_of("Mozilla/5.0 (Windows Phone 10.0; Android 6.0.1) Mobile Safari/537.36") == Device::mobile);
    EXPECT(device_of("Mozilla/5.0 (Mobile; rv:48.0) Gecko/48.0 Firefox/48.0 KAIOS/2.5") == Device::mobile);
    EXPECT(device_of("Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) Version/17.4 Safari/605.1") == Device::desktop);
    EXPECT(device_of("") == Device::desktop);
}

}  // namespace shortlink
