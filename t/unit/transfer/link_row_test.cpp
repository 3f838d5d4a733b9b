#include "transfer/links/link_row.hpp"

#include <set>

#include "unit.hpp"

using namespace shortlink;

TEST(an_export_has_a_column_for_every_option_and_the_released_columns_keep_their_places) {
    std::string header;
    append_csv_header(header);
    EXPECT(header.starts_with(
        "code,url,title,tags,clicks,created_at,short_url,owner,campaign,channel,enabled,redirect_status,forward_query,"
        "starts_at,expires_at,expired_url,max_clicks,spent_clicks,has_password,viewers,rules,updated_at,"
        "created_microseconds,password_hash,deleted,blocks"));
    std::set<std::size_t> positions;
    for (const LinkField& field : export_columns) {
        positions.insert(field.csv.position);
    }
    for (const LinkField& field : link_fields()) {
        EXPECT(field.csv.position > 0 ? positions.insert(field.csv.position).second : !field.is_option());
    }
}
