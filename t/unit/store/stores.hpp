// Runs a test on an empty store of each kind. SHORTLINK_TEST_MYSQL is the address of a server on which the user
// "shortlink", with the password "secret", may drop and create the database "shortlink".
#pragma once

#include <cstdlib>
#include <filesystem>

#include "core/base/crypto.hpp"
#include "store/engines/mysql_connection.hpp"
#include "store/store.hpp"
#include "unit.hpp"

namespace shortlink::unit {

template <typename Test>
void with_each_store(Test test) {
    const std::filesystem::path folder = std::filesystem::temp_directory_path() / ("shortlink-" + random_text(12));
    std::filesystem::create_directory(folder);
    StoreSettings sqlite;
    sqlite.timeout = std::chrono::seconds(30);
    StoreSettings mysql = sqlite;
    sqlite.sqlite_path = folder / "links.db";
    test(sqlite);
    std::filesystem::remove_all(folder);

    const char* address = std::getenv("SHORTLINK_TEST_MYSQL");
    ck_assert_msg(address != nullptr, "SHORTLINK_TEST_MYSQL is not set; run this through t/unit.t");
    mysql.mysql = {{parse_address(address).value()}, {}, "shortlink", "shortlink", "secret", ""};
    const auto db = connect_mysql(*mysql.mysql, mysql.mysql->addresses[0], {mysql.timeout, mysql.timeout});
    db->execute(Sql("DROP DATABASE shortlink"));
    db->execute(Sql("CREATE DATABASE shortlink"));
    // A command that lays the tables out in another way, such as over shards.
    if (const char* set_up = std::getenv("SHORTLINK_TEST_MYSQL_SET_UP")) {
        EXPECT_EQUAL(std::system(set_up), 0);
    }
    test(mysql);
}

// The same, for a test that needs only one connection to the migrated store.
template <typename Test>
void with_each_connection(Test test) {
    with_each_store([&](const StoreSettings& settings) { Store(settings, {}).run(Purpose::general, test); });
}

}  // namespace shortlink::unit
