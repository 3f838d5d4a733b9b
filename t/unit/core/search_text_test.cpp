#include "core/link/listing.hpp"
#include "unit.hpp"

using namespace shortlink;

TEST(a_search_finds_text_in_any_case_and_in_a_percent_encoded_url) {
    Link link;
    link.code = "Spring";
    link.title = "Übersicht";
    link.tags = {"News"};
    link.url = "https://example.com/caf%C3%A9%20au";
    for (const char* text : {"sPRING", "übers", "news", "EXAMPLE.com", "café au", "%c3%a9"}) {
        EXPECT(SearchText(text).is_in(link));
    }
    EXPECT(!SearchText("autumn").is_in(link));
}

TEST(a_search_passes_over_accents_and_width_but_not_over_the_vowels_of_other_scripts) {
    Link link;
    link.title = "Straße İzmir cafe\u0301 ＡＢＣ１ ΟΔΌΣ ばか किम 한글";
    for (const char* text : {"STRASSE", "izmir", "café", "cafe ", "abc1", "οδοσ", "ばか", "किम", "한"}) {
        EXPECT(SearchText(text).is_in(link));
    }
    for (const char* text : {"はか", "कम", "하", "\u0301"}) {
        EXPECT(!SearchText(text).is_in(link));
    }
}

TEST(a_url_is_found_as_people_read_it_and_as_it_is_stored) {
    Link link;
    link.url = "https://xn--bcher-kva.example/%E6%B4%BB%E5%8A%A8?old=%FF%0A";
    for (const char* text : {"bücher", "bucher.example/活动", "xn--bcher-kva.example/%E6%B4%BB", "动?old=%ff%0a"}) {
        EXPECT(SearchText(text).is_in(link));
    }
}
