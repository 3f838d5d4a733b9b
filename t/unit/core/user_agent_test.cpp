#include "core/visitor/user_agent.hpp"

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

TEST(monitors_and_crawlers_that_do_not_say_bot_are_previews) {
    for (const char* agent :
         {"Pingdom.com_check/1.0", "WordPress/6.4; https://blog.example", "Scrapy/2.11", "Xenu Link Sleuth/1.3.8",
          "Mozilla/5.0 (compatible; Yeti/1.1)", "Mozilla/5.0 (Windows NT 10.0) Chrome/98 Safari/537.4 (StatusCake)",
          "Mozilla/5.0 (Linux; Android 8) Chrome/120.0 Mobile Safari/537.36 PTST/240101"}) {
        ck_assert_msg(is_preview(agent), "%s", agent);
    }
}

TEST(a_crawlers_name_in_a_browser_an_app_or_a_library_makes_no_preview) {
    for (const char* agent :
         {"Mozilla/5.0 (Linux; U; en-us; KFTT Build/IML74K) Silk/2.1 Safari/535.19",
          "Mozilla/5.0 (Linux; Android 13; Vortex HD65) Mobile Safari/537.36 SogouMobileBrowser/5.28",
          "Mozilla/4.0 (compatible; MSIE 8.0; Windows NT 6.1; Bank of New Zealand)",
          "YahooMobileMail/1.0 (Android Mail; 1.3.6)", "WordPress/24.1 CFNetwork/1494 Darwin/23.4.0",
          "Boto3/1.34.0 Python/3.12", "Mozilla/4.0 (compatible; Win32; WinHttp.WinHttpRequest.5)",
          "Google-HTTP-Java-Client/1.43.3 (gzip)", "Java/21.0.2", "Python-urllib/3.11"}) {
        ck_assert_msg(!is_preview(agent), "%s", agent);
    }
}

TEST(a_program_that_is_no_browser_app_or_library_is_a_preview_whatever_its_name) {
    for (const char* agent :
         {"Quillfeather/2.3", "Harbour Watch", "ledger.example.com", "Mozilla/5.0 (compatible; Quill/1)",
          "Mozilla/5.0 (X11; Linux x86_64) Chrome/130.0 Safari/537.36 Quill/1.0 (https://quill.example/about)",
          "Mozilla/5.0 (iPhone) Mobile/15E148 quill.io", "Mozilla/5.0 (Windows NT 10.0) Firefox/130.0 QuillMonitor/2",
          "Mozilla/5.0 (Linux; Android 14) Mobile Safari/537.36 (compatible; Quillbot/1.0)",
          "python-linkchecker/1.0"}) {
        ck_assert_msg(is_preview(agent), "%s", agent);
    }
}

TEST(rare_browsers_odd_phones_and_peoples_scripts_are_no_previews) {
    for (const char* agent :
         {"Lynx/2.9.0 libwww-FM/2.14", "Mozilla/5.0 (Linux; Android 7.0; M bot 60 Build/NRD90M) Mobile Safari/537.36",
          "Mozilla/5.0 (Linux; Android 14; wv) Mobile Safari/537.36 app/cn.com.maker.shop [FBPN/com.facebook.katana]",
          "Mozilla/5.0 (Linux; Android 14) Mobile Safari/537.36 Weibo (Google-Pixel 8__weibo__14.1.0__android)",
          "Mozilla/4.0 (compatible; MSIE 8.0; Windows NT 6.1; .NET CLR 2.0.50727)", "Go-http-client/2.0", "node",
          "test-1", "<b>Quill</b>", "=1+1", "node-fetch/1.0 (+https://github.com/bitinn/node-fetch)",
          "MyShop/3.1 (python-httpx/0.27)", "HTTP-Tiny/0.080"}) {
        ck_assert_msg(!is_preview(agent), "%s", agent);
    }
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
