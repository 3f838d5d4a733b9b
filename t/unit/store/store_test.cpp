#include <thread>

#include "core/text/text.hpp"
#include "store/migrations/schema.hpp"
#include "store/tables/links/link_table.hpp"
#include "store/tables/log/change_log.hpp"
#include "stores.hpp"

namespace shortlink {
namespace {

Link full_link(std::string_view code) {
    Link link;
    link.space = "default";
    link.code = code;
    link.url = "https://example.com/?a='\\\"?";
    link.owner = "ann";
    link.key_id = 7;
    link.created_at = PreciseTime(std::chrono::microseconds(1'700'000'000'000'001));
    link.updated_at = from_unix(1'700'000'001);
    link.title = "'); DROP TABLE x; -- ? 🎉\\";
    link.tags = {"é", "b,\"c"};
    link.campaign = "春";
    link.channel = "sms ";
    link.redirect_status = 308;
    link.forward_query = true;
    link.starts_at = from_unix(0);
    link.expires_at = latest_time;
    link.expired_url = "https://example.com/over";
    link.max_clicks = 5;
    link.spent_clicks = 2;
    link.password_hash = "$argon2id$x";
    link.viewers = {"bob"};
    link.rules = {{Device::ios, "zh", "CN", {{3, "https://a.example/"}, {1, "https://b.example/"}}, true}};
    return link;
}

std::int64_t count_rows(Connection& db, std::string_view table) {
    return db.query(Sql("SELECT COUNT(*) FROM ").add(table)).at(0).integer();
}

}  // namespace

TEST(every_field_of_a_link_comes_back_as_it_was_stored) {
    unit::with_each_connection([](Connection& db) {
        const Link link = full_link(std::string(4, 'x') + "🎉活动");
        insert_links(db, std::array{&link});
        const Link loaded = load_link(db, link.key()).value();
        EXPECT(static_cast<const LinkOptions&>(loaded) == link);
        EXPECT(loaded.owner == "ann" && loaded.key_id == 7 && loaded.spent_clicks == 2);
        EXPECT(loaded.created_at == link.created_at && loaded.updated_at == link.updated_at);
    });
}

TEST(codes_that_differ_in_case_or_accent_are_different_links) {
    unit::with_each_connection([](Connection& db) {
        std::vector<std::string> keys;
        for (const char* code : {"aB1", "Ab1", "cafe", "café", "🎉", "🎈", "1", "01"}) {
            const Link link = full_link(code);
            insert_links(db, std::array{&link});
            keys.push_back(link.key());
        }
        for (const std::string& key : keys) {
            EXPECT_EQUAL(load_link(db, key).value().key(), key);
        }
        EXPECT(!load_link(db, "other/aB1") && !load_link(db, "default/ab1"));
    });
}

TEST(a_deleted_link_keeps_its_code_and_nothing_of_its_content) {
    unit::with_each_connection([](Connection& db) {
        const Link link = full_link("a");
        insert_links(db, std::array{&link});
        update_link(db, link, tombstone_of(link, current_time()));
        const Link loaded = load_link(db, link.key()).value();
        EXPECT(loaded.state == LinkState::deleted && loaded.url.empty() && loaded.title.empty() &&
               loaded.rules.empty());
        EXPECT_EQUAL(count_rows(db, "shortlink_labels") + count_rows(db, "shortlink_expiries"), 0);
    });
}

TEST(a_transaction_that_fails_leaves_nothing) {
    unit::with_each_store([](const StoreSettings& settings) {
        Store store(settings, {});
        const Link link = full_link("a");
        std::optional<StoreError::Kind> kind;
        try {
            store.transact(Purpose::write, [&](Connection& db) {
                insert_links(db, std::array{&link});
                insert_links(db, std::array{&link});
            });
        } catch (const StoreError& error) {
            kind = error.kind();
        }
        EXPECT(kind == StoreError::Kind::duplicate);
        EXPECT_EQUAL(store.run(Purpose::write, [](Connection& db) { return count_rows(db, "shortlink_links"); }), 0);
    });
}

TEST(nodes_that_start_at_once_migrate_once_and_log_in_commit_order) {
    unit::with_each_store([](const StoreSettings& settings) {
        std::vector<std::jthread> nodes;
        for (int node = 0; node < 6; ++node) {
            nodes.emplace_back([&] {
                Store store(settings, {});
                for (int i = 0; i < 10; ++i) {
                    store.transact(Purpose::write, [](Connection& db) {
                        const Position previous = lock_log_head(db).position;
                        append_to_log(db, {next_position(previous), {{Change::Kind::edited, concat(previous)}}});
                    });
                }
            });
        }
        nodes.clear();
        Store(settings, {}).run(Purpose::general, [](Connection& db) {
            EXPECT_EQUAL(count_rows(db, "shortlink_migrations"), std::ssize(migrations()));
            // A node that is still in the first migration when another has finished may add an empty entry.
            std::vector<LogEntry> entries = read_log(db, 0, 100).entries;
            std::erase_if(entries, [](const LogEntry& entry) { return entry.changes.empty(); });
            EXPECT_EQUAL(entries.size(), 60U);
            for (std::size_t i = 1; i < entries.size(); ++i) {
                EXPECT_EQUAL(entries[i].changes.at(0).key, concat(entries[i - 1].position));
            }
        });
    });
}

TEST(a_database_from_a_later_release_opens_unless_it_says_otherwise) {
    unit::with_each_connection([](Connection& db) {
        db.execute(Sql("INSERT INTO shortlink_migrations VALUES (900, 1, 0)"));
        ensure_schema(db, false);
        db.execute(Sql("INSERT INTO shortlink_migrations VALUES (901, 901, 0)"));
        std::string message;
        try {
            ensure_schema(db, true);
        } catch (const StoreError& error) {
            message = error.what();
        }
        EXPECT(contains(message, "needs a newer ngx_shortlink"));
    });
}

}  // namespace shortlink
