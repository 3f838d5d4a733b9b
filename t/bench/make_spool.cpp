// Usage: make_spool FOLDER CODE CLICKS DAYS [CAMPAIGN]
// Writes spool files with that many clicks, each from another visitor, spread over the days up to now. They are on one
// link, or with a campaign on each in turn of the links whose codes are in the file CODE.
#include <array>
#include <fstream>
#include <iostream>
#include <memory>

#include "clicks/spool/click_buffer.hpp"
#include "clicks/spool/spool.hpp"
#include "core/base/crypto.hpp"
#include "core/link/link.hpp"
#include "core/text/text.hpp"

int main(int count, char** arguments) {
    using namespace shortlink;
    const std::int64_t clicks = count == 5 || count == 6 ? parse_integer(arguments[3]).value_or(0) : 0;
    if (clicks <= 0) {
        std::cerr << "usage: make_spool FOLDER CODE CLICKS DAYS [CAMPAIGN]\n";
        return 2;
    }
    start_crypto();
    const ClickSpool spool(arguments[1]);
    const std::string_view campaign = count == 6 ? arguments[5] : "";
    std::vector<std::string> keys;
    if (campaign.empty()) {
        keys.push_back(link_key("default", arguments[2]));
    } else {
        std::ifstream codes(arguments[2]);
        for (std::string code; std::getline(codes, code);) {
            keys.push_back(link_key("default", code));
        }
    }
    const std::chrono::microseconds span = std::chrono::days(parse_integer(arguments[4]).value_or(1));
    const PreciseTime start = current_precise_time() - span;
    const std::array languages{"en-US", "zh-CN", "de", "es", "ja"};
    VisitorSeal seal;
    seal.address_to(spool.read_sealing_key());
    const auto memory = std::make_unique<ClickMemory>();
    const auto buffer = std::make_unique<ClickBuffer>(*memory, seal);
    for (std::int64_t number = 0; number < clicks; ++number) {
        const auto address = static_cast<std::uint32_t>(number);
        const std::string referrer = concat("https://site", number % 47, ".example/");
        const std::string agent =
            concat("Mozilla/5.0 (X11; Linux x86_64) Gecko/20100101 Firefox/", 100 + number % 23, ".0");
        Click click{start + span / clicks * number, keys.at(address % keys.size()), "admin"};
        click.campaign = campaign;
        click.address = {reinterpret_cast<const char*>(&address), sizeof address};
        click.user_agent = agent;
        click.referrer = referrer;
        click.language = languages.at(address % languages.size());
        buffer->add(click);
        if (!buffer->has_room() || number + 1 == clicks) {
            spool.write(buffer->finish());
            buffer->clear();
        }
    }
}
