#include "core/net/form.hpp"

#include "core/text/text.hpp"
#include "unit.hpp"

namespace shortlink {
namespace {

std::string show_form(const Result<Form>& form) {
    std::string out = form.ok() ? "" : form.problem().detail;
    for (const FormField& field : form.ok() ? *form : Form()) {
        out += concat("[", field.name, "|", field.value, "]");
    }
    return out;
}

}  // namespace

TEST(a_query_is_decoded_once) { EXPECT_EQUAL(show_form(parse_query("a=1+2&&b=%2520=%&c")), "[a|1 2][b|%20=%][c|]"); }

TEST(multipart_fields_keep_their_bytes) {
    const std::string body =
        "--X\r\nContent-Disposition: form-data; filename=\"a;name=b\"; name=\"url\"\r\nContent-Type: "
        "text/plain\r\n\r\na%20+\r\nb\r\n"
        "--X\r\ncontent-disposition: form-data; name=empty\r\n\r\n\r\n--X--\r\n";
    EXPECT_EQUAL(show_form(parse_form("Multipart/Form-Data; boundary=\"X\"", body)), "[url|a%20+\r\nb][empty|]");
    EXPECT(contains(show_form(parse_form("multipart/form-data; boundary=X", body.substr(0, 100))), "ends before"));
    EXPECT(contains(show_form(parse_form("multipart/form-data", body)), "needs a boundary"));
}

TEST(a_form_has_a_limit_on_its_fields) {
    std::string query;
    for (std::size_t i = 0; i < most_form_fields; ++i) {
        query += "a&";
    }
    EXPECT(parse_query(query).ok());
    EXPECT(!parse_query(query + "a").ok());
}

}  // namespace shortlink
