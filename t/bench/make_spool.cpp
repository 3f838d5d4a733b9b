// Usage: make_spool FOLDER CODE CLICKS DAYS
// Writes spool files with that many clicks on one link, each from another visitor, spread over the days up to now.
#include <array>
#include <iostream>

#include "clicks/click_buffer.hpp"
#include "clicks/spool.hpp"
#include "core/crypto.hpp"
#include "core/link.hpp"
#include "core/text.hpp"

int main(int count, char** arguments) {
    using namespace shortlink;
    const std::int64_t clicks = count == 5 ? parse_integer(arguments[3]).value_or(0) : 0;
    if (clicks <= 0) {
        std::cerr << "usage: make_spool FOLDER CODE CLICKS DAYS\n";
        return 2;
    }
    start_crypto();
    const ClickSpool spool(arguments[1]);
    const std::string key = link_key("default", arguments[2]);
    const std::chrono::microseconds span = std::chrono::days(parse_integer(arguments[4]).value_or(1));
    const PreciseTime start = current_precise_time() - span;
    const std::array languages{"en-US", "zh-CN", "de", "es", "ja"};
    const auto buffer = std::make_unique<ClickBuffer>();
    for (std::int64_t number = 0; number < clicks; ++number) {
        const auto address = static_cast<std::uint32_t>(number);
        const std::string referrer = concat("https://site", number % 47, ".example/");
        const std::string agent =
            concat("Mozilla/5.0 (X11; Linux x86_64) Gecko/20100101 Firefox/", 100 + number % 23, ".0");
        Click click{start + span / clicks * number, key, "admin"};
        click.address = {reinterpret_cast<const char*>(&address), sizeof address};
        click.user_agent = agent;
        click.referrer = referrer;
        click.language = languages.at(address % languages.size());
        buffer->add(click);
        if (!buffer->has_room() || number + 1 == clicks) {
            spool.write(buffer->bytes(), buffer->clicks(), click.time);
            buffer->clear();
        }
    }
}
