#include "core/text/text.hpp"
#include "unit.hpp"

namespace shortlink {
namespace {

TEST(a_control_character_is_found_at_every_place_of_a_text) {
    const std::string plain(50, 'a');
    for (std::size_t place = 0; place <= plain.size(); ++place) {
        for (const std::string_view control : {"\x01", "\n", "\x1f", "\x7f", "\xc2\x80", "\xc2\x9f"}) {
            EXPECT(has_control(std::string(plain).insert(place, control)));
        }
        for (const std::string_view printable : {" ", "~", "\xc2\xa0", "春"}) {
            EXPECT(!has_control(std::string(plain).insert(place, printable)));
        }
    }
}

}  // namespace
}  // namespace shortlink
