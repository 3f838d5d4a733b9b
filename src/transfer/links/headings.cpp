#include "transfer/links/headings.hpp"

#include <algorithm>
#include <array>

#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "transfer/links/table_layout.hpp"

namespace shortlink {
namespace {

// Columns that only other shorteners have. They become a link's code, and are no fields of their own.
constexpr std::array foreign_columns{
    LinkField{.name = "custom_links",
              .type = FieldType::list,
              .csv = {.other_headings = "customlink custombitlinks custombitlink"}},
    LinkField{.name = "domain", .type = FieldType::name},
};

// Rarer spellings and other languages. They rank below those in the table of link fields.
constexpr std::array<std::pair<std::string_view, std::string_view>, 13> further_headings{{
    {"code",
     "address shortid shortname shortpath shortcut urlcode urlkey urlslug linkslug customalias customcode vanity "
     "slashtag shortslug linkcode linkkey linkalias shorturlcode shortlinkcode 短码 短碼 短代码 短代碼 短链码 "
     "短链接码 短网址码 短链代码 短链接代码 短网址代码 短链后缀 短链接后缀 短网址后缀 自定义短码 自定义后缀 后缀 "
     "别名 別名 关键字 短縮コード kürzel kurzcode"},
    {"short_url",
     "shortenedlink 短链接 短链 短网址 短地址 短連結 短網址 短縮url kurzlink kurzurl liencourt urlcourte urlcorta "
     "enlacecorto"},
    {"url",
     "destinationlink targetlink fullurl desturl 目标网址 目标地址 目标链接 目标url 长链接 长网址 长链 原始链接 "
     "原始网址 "
     "原始地址 原链接 原网址 跳转链接 跳转地址 跳转网址 目標網址 目標連結 長網址 原始網址 転送先url 元のurl zielurl "
     "zieladresse urldedestination urldedestino urldestino"},
    {"title", "标题 標題 链接标题 链接名称 网页标题 页面标题 タイトル titel titre título titolo"},
    {"tags", "标签 標籤 タグ schlagwörter etiquetas étiquettes"},
    {"clicks", "点击 点击数 点击量 点击次数 访问量 访问次数 點擊數 點擊次數 クリック数 klicks clics cliques"},
    {"created_at", "createdtime creationtime 创建时间 创建日期 建立時間 建立日期 作成日 作成日時 erstellt erstelltam"},
    {"enabled", "isactive isenabled 启用 是否启用 啟用 aktiv"},
    {"starts_at",
     "validfrom activefrom startat startson startdate starttime 开始时间 開始時間 生效时间 生效時間 gültigab"},
    {"expires_at",
     "expireat expiredat expireson expiredate expiresdate expiration expirationtime expiretime expirytime validto "
     "validtill validthrough validthru activeuntil availableuntil endsat endat endson enddate endtime 结束时间 "
     "结束日期 截止时间 截止日期 結束時間 过期时间 过期日期 到期时间 到期日期 失效时间 有效期至 到期時間 有効期限 "
     "ablaufdatum gültigbis"},
    {"expired_url", "expirationurl expiryurl expiredlink"},
    {"max_clicks", "clicklimit clickslimit visitlimit maxhits maxuses maxviews 点击上限 最大点击数 最大访问次数"},
    {"has_password", "passcode 密码 访问密码 密碼 パスワード passwort motdepasse contraseña"},
}};

void add_headings(HeadingIndex& index, const LinkField& field) {
    constexpr std::size_t last_rank = 1000;
    std::size_t rank = 1;
    // Next to "long URL", a plain "URL" may be the short one.
    index[plain_heading(field.name)] = {&field, field.name == "url" ? last_rank : rank};
    const auto add = [&](std::string_view headings) {
        for (const std::string_view heading : split(headings, ' ')) {
            index[std::string(heading)] = {&field, ++rank};
        }
    };
    add(field.csv.other_headings);
    for (const auto& [name, headings] : further_headings) {
        add(name == field.name ? headings : "");
    }
}

HeadingIndex index_headings() {
    HeadingIndex index;
    for (const LinkField& field : link_fields()) {
        if (field.csv.position > 0) {
            add_headings(index, field);
        }
    }
    for (const LinkField& field : foreign_columns) {
        add_headings(index, field);
    }
    for (const LinkField& field : export_columns) {
        add_headings(index, field);
    }
    index.erase("");
    return index;
}

}  // namespace

std::string plain_heading(std::string_view heading) {
    std::string plain;
    for (std::string_view rest = heading.substr(0, std::min(heading.find('('), heading.find("（"))); !rest.empty();) {
        const std::string_view before = rest;
        take_code_point(rest);
        const std::string_view character = trim(before.substr(0, before.size() - rest.size()));
        if (!character.empty() && (is_alphanumeric(character.front()) || !is_ascii(character.front()))) {
            plain += character == "：" || character == "＊" ? "" : character;
        }
    }
    return is_utf8(plain) ? unicode_lower(plain) : plain;
}

bool is_among(std::string_view heading, std::string_view plain_headings) {
    return std::ranges::count(split(plain_headings, ' '), plain_heading(heading)) > 0;
}

const HeadingIndex& known_headings() {
    static const HeadingIndex index = index_headings();
    return index;
}

bool is_vague_destination_heading(std::string_view heading) {
    return is_among(
        heading,
        "link urls to tourl new newurl newpath redirectto destinationpath targetpath 网址 链接 链接地址 目标 "
        "網址 連結 リンク ziel lien enlace");
}

bool is_destination_heading(std::string_view heading) {
    const auto found = known_headings().find(plain_heading(heading));
    return (found != known_headings().end() && found->second.first->name == "url") ||
           is_vague_destination_heading(heading);
}

}  // namespace shortlink
