#include "cache/link_cache.hpp"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <map>

#include "cache/zone.hpp"
#include "core/link/record.hpp"
#include "core/text/text.hpp"
#include "unit.hpp"

namespace shortlink {
namespace {

// Shared with child processes, and never unmapped: each test has a process of its own.
std::span<std::byte> map_shared(std::size_t size) {
    return {static_cast<std::byte*>(mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)),
            size};
}

class TestCache {
public:
    explicit TestCache(std::size_t buckets) : cache(map_shared((buckets + 1) * LinkCache::bucket_size)) {
        cache.format();
    }

    static HashedKey hashed(std::string_view key) { return {key, std::hash<std::string_view>()(key)}; }
    std::size_t put(const std::string& key, std::string_view record, Position as_of = 1) {
        return cache.put(hashed(key), {record, as_of});
    }
    std::optional<Stamped> find(const std::string& key, int second = 0) {
        return cache.find(hashed(key), Instant(std::chrono::seconds(second)), buffer_);
    }

    LinkCache cache;

private:
    std::array<char, LinkCache::bucket_size> buffer_{};
};

// Its length and content follow from the position, so a torn copy shows.
std::string record_at(Position as_of) { return std::string(20 + as_of % 900, static_cast<char>('a' + as_of % 26)); }

pid_t start_writer(TestCache& cache, Position from) {
    if (const pid_t pid = fork(); pid != 0) {
        return pid;
    }
    for (Position as_of = from;; ++as_of) {
        cache.put(concat(as_of % 50), record_at(as_of), as_of);
    }
}

}  // namespace

TEST(the_cache_agrees_with_a_model_but_for_what_it_says_it_evicted) {
    TestCache cache(3);
    std::map<std::string, Position> model;
    auto random = unit::seeded_random();
    std::size_t evictions = 0;
    for (int step = 0; step < 20000; ++step) {
        const std::string key = concat("k", random() % 300);
        const Position as_of = random() % 5000;
        const std::size_t evicted = cache.put(key, record_at(as_of), as_of);
        model[key] = std::max(model[key], as_of);
        if (evicted > 0 || step % 100 == 0) {
            EXPECT_EQUAL(std::erase_if(model, [&](const auto& entry) { return !cache.find(entry.first, step); }),
                         evicted);
        }
        const std::optional<Stamped> found = cache.find(key, step);
        EXPECT(found && found->as_of == model[key] && found->record == record_at(found->as_of));
        EXPECT_EQUAL(cache.cache.usage().links, model.size());
        evictions += evicted;
    }
    EXPECT(evictions > 1000);
}

TEST(links_that_are_asked_for_once_push_out_no_hot_link) {
    TestCache cache(1);
    const std::string record(100, 'x');
    for (int i = 0; i < 80; ++i) {
        cache.put(concat("hot", i), record);
        cache.find(concat("hot", i));
    }
    for (int i = 0; i < 5000; ++i) {
        cache.put(concat("cold", i), record);
    }
    for (int i = 0; i < 80; ++i) {
        EXPECT(cache.find(concat("hot", i)));
    }
}

TEST(the_least_recently_used_link_makes_way) {
    TestCache cache(1);
    const std::string record(4000, 'x');
    for (const char* key : {"a", "b", "c"}) {
        cache.put(key, record);
    }
    cache.find("b", 1);
    cache.find("c", 2);
    cache.find("a", 3);
    EXPECT_EQUAL(cache.put("d", record), 1U);
    EXPECT(cache.find("a") && !cache.find("b") && cache.find("c") && cache.find("d"));
}

TEST(a_record_too_big_for_a_bucket_is_left_out) {
    TestCache cache(1);
    cache.put("long", std::string(9000, 'x'));
    cache.put("huge", std::string(LinkCache::bucket_size, 'x'));
    EXPECT(cache.find("long") && !cache.find("huge"));
}

TEST(a_writer_that_is_killed_at_any_moment_never_shows_a_torn_record) {
    TestCache cache(1);
    int emptied = 0;
    for (Position round = 1; round <= 400 && (round <= 30 || emptied == 0); ++round) {
        const pid_t writer = start_writer(cache, round << 32U);
        for (int read = 0, seen = 0; read < 2000 || seen == 0; ++read) {
            const std::optional<Stamped> found = cache.find(concat(read % 50));
            EXPECT(!found || found->record == record_at(found->as_of));
            seen += found && found->as_of >> 32U == round ? 1 : 0;
        }
        kill(writer, SIGKILL);
        waitpid(writer, nullptr, 0);
        cache.put("after", "the kill", round);
        EXPECT_EQUAL(cache.find("after").value().as_of, round);
        emptied += cache.cache.usage().links == 1 ? 1 : 0;
    }
    EXPECT(emptied > 0);
}

TEST(a_zone_of_64_mb_holds_300000_links_with_urls_of_100_bytes) {
    Settings settings;
    settings.zone_size = std::size_t{64} << 20U;
    // nginx's slab takes a hundredth for itself.
    Zone zone(map_shared(settings.zone_size / 100 * 99), settings, 0);
    zone.format();
    Link link;
    link.url = std::string(100, 'u');
    link.owner = "admin";
    const std::string record = encode_record(link);
    for (int i = 0; i < 320'000; ++i) {
        zone.links().put(zone.hashed(link_key("default", concat(1'000'000 + i))), {record, 1});
    }
    EXPECT(zone.links().usage().links > 319'000);
}

}  // namespace shortlink
