#include "dashboard/site.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <span>

#include "core/base/crypto.hpp"
#include "core/base/embedded_file.hpp"
#include "core/base/json.hpp"
#include "core/net/form.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/visitor/dimension.hpp"

namespace shortlink {

std::span<const EmbeddedFile> dashboard_files();

namespace {

constexpr std::string_view index_name = "index.html";

// The files are served from a folder named after their contents. So browsers keep them for good, and still
// get new ones after an upgrade.
std::string_view release_folder() {
    static const auto name = [] {
        std::string sum;
        for (const EmbeddedFile& file : dashboard_files()) {
            sum = digest({sum, file.name, file.bytes});
        }
        std::array<char, 12> hex{};
        to_hex(sum).copy(hex.data(), hex.size());
        return hex;
    }();
    return {name.data(), name.size()};
}

const EmbeddedFile* find_embedded(std::string_view name) {
    const std::span<const EmbeddedFile> files = dashboard_files();
    const auto found =
        std::find_if(files.begin(), files.end(), [&](const EmbeddedFile& file) { return file.name == name; });
    return found == files.end() ? nullptr : &*found;
}

std::string_view content_type_of(std::string_view name) {
    if (name.ends_with(".js")) {
        return "text/javascript; charset=utf-8";
    }
    return name.ends_with(".css") ? "text/css; charset=utf-8" : "image/svg+xml";
}

void fill_in(std::string& page, std::string_view mark, std::string_view text) {
    for (std::size_t at = 0; (at = page.find(mark, at)) != std::string::npos; at += text.size()) {
        page.replace(at, mark.size(), text);
    }
}

// The page draws a card for each of these.
std::string dimensions_as_json() {
    Json list = Json::array();
    for (const DimensionInfo& dimension : dimensions) {
        if (dimension.is_plain_list()) {
            list.push_back({{"name", dimension.name},
                            {"label", dimension.label},
                            {"chinese_label", dimension.chinese_label},
                            {"for_one_link", dimension.reach == DimensionReach::one_link}});
        }
    }
    return dump_json(list);
}

// It names every module, so that a browser fetches them at once, not one level of imports after the other.
std::string index_page(const SiteSettings& settings) {
    std::string page;
    std::string modules;
    for (const EmbeddedFile& file : dashboard_files()) {
        if (file.name == index_name) {
            page = file.bytes;
        } else if (file.name.ends_with(".js") && !file.name.starts_with("vendor/")) {
            modules += concat(R"(<link rel="modulepreload" href="{files}/)", file.name, "\">\n");
        }
    }
    fill_in(page, "{modules}\n", modules);
    fill_in(page, "{files}", release_folder());
    fill_in(page, "{dimensions}", escape_html(dimensions_as_json()));
    fill_in(page, "{api}", escape_html(settings.api_prefix));
    fill_in(page, "{single_sign_on}", settings.has_single_sign_on ? "on" : "");
    fill_in(page, "{next}", escape_html(settings.next));
    return page;
}

}  // namespace

std::string sign_in_url(std::string_view prefix, std::string_view sent_uri) {
    sent_uri.remove_prefix(std::min(sent_uri.find_first_not_of('/'), sent_uri.size()));
    return concat(percent_encode(prefix, "/"), "?next=", percent_encode(concat("/", sent_uri)));
}

std::string way_back(std::string_view query) {
    const Result<Form> form = parse_query(query);
    const std::string_view next = form.ok() ? find_field(*form, "next").value_or("") : "";
    // A browser takes `//host` and `/\host` for another site, and first drops tabs and line breaks.
    if (!next.starts_with('/') || next.starts_with("//") || next.starts_with("/\\") || has_control(next)) {
        return "";
    }
    return percent_encode(next, "/?%&=+:@,;!$'()*[]");
}

std::optional<SiteFile> find_site_file(std::string_view path, const SiteSettings& settings) {
    if (path.empty() || path == index_name) {
        return SiteFile{"text/html; charset=utf-8", "no-cache", index_page(settings)};
    }
    const std::size_t slash = path.find('/');
    const EmbeddedFile* file = slash == release_folder().size() ? find_embedded(path.substr(slash + 1)) : nullptr;
    if (file == nullptr || file->name == index_name) {
        return std::nullopt;
    }
    // During a rolling upgrade, the page may have come from a node with another release.
    const bool is_ours = path.starts_with(release_folder());
    return SiteFile{content_type_of(file->name), is_ours ? "max-age=31536000, immutable" : "no-store",
                    std::string(file->bytes)};
}

}  // namespace shortlink
