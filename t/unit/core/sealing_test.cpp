#include "core/link/sealing.hpp"

#include "core/text/text.hpp"
#include "unit.hpp"

namespace shortlink {
namespace {

Link link_with_secrets() {
    Link link;
    link.url = "https://secret.example/" + std::string(300, 'a');
    link.expired_url = "https://over.example/";
    link.rules = {{.language = "de", .country = "", .destinations = {{1, "https://secret.example/de"}}}};
    link.owner = "ann";
    link.campaign = "spring";
    return link;
}

}  // namespace

TEST(a_link_that_guards_nothing_is_sealed_as_it_is) {
    const std::string record = encode_record(link_with_secrets());
    EXPECT(sealed_record(record) == record);
}

TEST(a_password_seals_every_destination_but_that_of_an_ended_link) {
    Link link = link_with_secrets();
    link.password_hash = "hash";
    const std::string sealed = sealed_record(encode_record(link, {7, 1}));
    Record record;
    EXPECT(is_sound_record(sealed) && decode_record(sealed, record));
    EXPECT(is_sealed(record) && record.has_password && !contains(sealed, "secret") && !contains(sealed, "hash"));
    EXPECT_EQUAL(record.expired_url, "https://over.example/");
    EXPECT_EQUAL(record.campaign, "spring");
    EXPECT_EQUAL(record.quota.redirects, 7);
    EXPECT(sealed_record(sealed) == sealed);
}

TEST(viewers_seal_every_destination_and_their_own_names) {
    Link link = link_with_secrets();
    link.viewers = {"bob"};
    const std::string whole = encode_record(link);
    const std::string sealed = sealed_record(whole);
    Record record;
    EXPECT(is_sound_record(sealed) && decode_record(sealed, record));
    EXPECT(is_sealed(record) && !record.viewers.empty() && !record.expired_url.empty());
    EXPECT(!contains(sealed, ".example") && !contains(sealed, "bob"));
    EXPECT(sealed_for_viewer(whole) == whole);
}

}  // namespace shortlink
