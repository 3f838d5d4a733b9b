#include "core/text/text.hpp"
#include "redis/protocol/sentinel_votes.hpp"
#include "redis/protocol/slot_map.hpp"
#include "unit.hpp"

namespace shortlink {
namespace {

Reply from_wire(std::string_view bytes) {
    ReplyReader reader;
    reader.feed(bytes);
    return reader.next().value();
}

std::string wire_node(std::string_view host, int port) { return concat("*3\r\n+", host, "\r\n:", port, "\r\n+id\r\n"); }

std::optional<SlotMap> map_from(std::string_view bytes) { return SlotMap::parse(from_wire(bytes), {"replier", 1}); }

std::string master_at(const SlotMap& map, HashSlot slot) {
    const std::optional<std::size_t> master = map.master_of(slot);
    return master ? format_address(map.masters()[*master]) : "none";
}

std::string describe_redirection(std::string_view error) {
    const std::optional<Redirection> found = parse_redirection(error, {"replier", 1});
    return found ? concat(found->kind == Redirection::Kind::ask ? "ask " : "moved ", found->slot, ' ',
                          format_address(found->target))
                 : "none";
}

}  // namespace

TEST(hash_slots_are_those_of_redis) {
    EXPECT_EQUAL(hash_slot("123456789"), 0x31c3);
    EXPECT_EQUAL(hash_slot("foo"), 12182);
    EXPECT_EQUAL(hash_slot(""), 0);
}

TEST(only_the_first_hash_tag_counts_and_not_if_it_is_empty) {
    EXPECT_EQUAL(hash_slot("a{foo}b{bar}"), hash_slot("foo"));
    EXPECT_EQUAL(hash_slot("}{foo}"), hash_slot("foo"));
    EXPECT_EQUAL(hash_slot("a{{bar}}"), hash_slot("{bar"));
    EXPECT(hash_slot("a{}{foo}") != hash_slot("foo"));
    EXPECT(hash_slot("{foo") != hash_slot("foo"));
}

TEST(redirections_name_a_slot_and_any_kind_of_host) {
    EXPECT_EQUAL(describe_redirection("MOVED 3999 127.0.0.1:6381"), "moved 3999 127.0.0.1:6381");
    EXPECT_EQUAL(describe_redirection("ASK 16383 cache-2.example:7000"), "ask 16383 cache-2.example:7000");
    EXPECT_EQUAL(describe_redirection("MOVED 0 2001:db8::1:6379"), "moved 0 [2001:db8::1]:6379");
    EXPECT_EQUAL(describe_redirection("MOVED 0 [::1]:6379"), "moved 0 [::1]:6379");
    EXPECT_EQUAL(describe_redirection("MOVED 5 :6380"), "moved 5 replier:6380");
}

TEST(a_malformed_redirection_is_not_followed) {
    for (const char* error : {"", "ERR unknown command", "MOVED 1", "MOVED 16384 a:1", "MOVED -1 a:1", "MOVED x a:1",
                              "MOVED 1 a", "MOVED 1 a:0", "MOVED 1 a:65536", "MOVED 1 ?:1", "ASK 1 unix:1"}) {
        EXPECT_EQUAL(describe_redirection(error), "none");
    }
}

TEST(the_slot_map_follows_cluster_slots_and_then_moved) {
    SlotMap map =
        map_from(concat("*3\r\n*4\r\n:0\r\n:99\r\n", wire_node("a", 1), wire_node("r", 9),
                        "*3\r\n:100\r\n:199\r\n*2\r\n$-1\r\n:2\r\n", "*3\r\n:200\r\n:16383\r\n", wire_node("a", 1)))
            .value();
    EXPECT_EQUAL(master_at(map, 99), "a:1");
    EXPECT_EQUAL(master_at(map, 100), "replier:2");
    EXPECT_EQUAL(master_at(map, 16383), "a:1");
    EXPECT(map.is_complete() && map.masters().size() == 2);
    EXPECT_EQUAL(format_address(map.replicas().at(0)), "r:9");

    map.assign(99, 99, {"b", 3});
    EXPECT_EQUAL(master_at(map, 98), "a:1");
    EXPECT_EQUAL(master_at(map, 99), "b:3");
}

TEST(slots_whose_master_has_no_known_address_are_unserved) {
    const SlotMap map =
        map_from(concat("*2\r\n*3\r\n:0\r\n:9\r\n", wire_node("?", 1), "*3\r\n:10\r\n:16383\r\n", wire_node("a", 1)))
            .value();
    EXPECT_EQUAL(master_at(map, 9), "none");
    EXPECT(!map.is_complete());
}

TEST(a_malformed_or_empty_slot_map_is_refused) {
    for (const char* range : {":9\r\n:0\r\n", ":0\r\n:16384\r\n", ":-1\r\n:5\r\n", "+0\r\n:5\r\n"}) {
        EXPECT(!map_from(concat("*1\r\n*3\r\n", range, wire_node("a", 1))));
    }
    for (const char* bytes : {"*0\r\n", "-ERR no cluster\r\n", "*1\r\n*2\r\n:0\r\n:1\r\n", "*1\r\n:1\r\n"}) {
        EXPECT(!map_from(bytes));
    }
}

TEST(a_sentinel_names_its_master_by_host_and_port) {
    EXPECT_EQUAL(format_address(parse_master_address(from_wire("*2\r\n+::1\r\n+6380\r\n")).value()), "[::1]:6380");
    for (const char* bytes : {"*-1\r\n", "-NOAUTH\r\n", "*2\r\n+a\r\n+x\r\n"}) {
        EXPECT(!parse_master_address(from_wire(bytes)));
    }
}

TEST(most_sentinels_win_and_a_tie_or_silence_changes_nothing) {
    using Votes = std::vector<std::optional<Address>>;
    const Address old{"old", 1};
    const Address promoted{"promoted", 1};
    EXPECT(elect_master(Votes{old, promoted, promoted}, old) == promoted);
    EXPECT(elect_master(Votes{std::nullopt, std::nullopt, promoted}, old) == promoted);
    EXPECT(elect_master(Votes{promoted, old, std::nullopt}, old) == old);
    EXPECT(elect_master(Votes(3), old) == old);
    EXPECT(!elect_master(Votes(3), std::nullopt));
}

}  // namespace shortlink
