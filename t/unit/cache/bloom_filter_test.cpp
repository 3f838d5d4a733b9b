#include "cache/bloom_filter.hpp"

#include <array>
#include <vector>

#include "unit.hpp"

namespace shortlink {
namespace {

class FilterInMemory {
    struct alignas(64) Line {
        std::array<std::byte, 64> bytes;
    };
    std::vector<Line> memory_;

public:
    explicit FilterInMemory(BloomSettings settings)
        : memory_(BloomFilter::size_for(settings) / sizeof(Line)),
          filter(std::as_writable_bytes(std::span(memory_)), settings) {}

    BloomFilter filter;
};

TEST(a_full_bloom_filter_holds_every_key_and_errs_as_often_as_was_asked) {
    for (const double error : {0.5, 0.1, 0.01, 0.001}) {
        constexpr int keys = 20'000;
        constexpr int strangers = 200'000;
        FilterInMemory bloom({keys, error});
        auto adding = unit::seeded_random();
        auto asking = unit::seeded_random();
        for (int i = 0; i < keys; ++i) {
            bloom.filter.add(adding());
        }
        EXPECT(!bloom.filter.is_overfull());
        for (int i = 0; i < keys; ++i) {
            EXPECT(bloom.filter.may_hold(asking()));
        }
        int wrong = 0;
        for (int i = 0; i < strangers; ++i) {
            wrong += bloom.filter.may_hold(asking()) ? 1 : 0;
        }
        EXPECT(wrong < strangers * error * 1.4);
    }
}

TEST(only_different_keys_overfill_a_bloom_filter) {
    FilterInMemory bloom({100, 0.01});
    auto random = unit::seeded_random();
    const std::uint64_t hash = random();
    for (int i = 0; i < 200; ++i) {
        bloom.filter.add(hash);
    }
    EXPECT_EQUAL(bloom.filter.count(), 1U);
    for (int i = 0; i < 200; ++i) {
        bloom.filter.add(random());
    }
    EXPECT(bloom.filter.is_overfull());
}

TEST(a_bloom_filter_counts_as_built_only_from_where_its_scan_began) {
    FilterInMemory bloom({100, 0.01});
    EXPECT(!bloom.filter.is_built_since(0));
    bloom.filter.finish_build(50);
    bloom.filter.finish_build(40);
    EXPECT(bloom.filter.is_built_since(0));
    EXPECT(bloom.filter.is_built_since(50));
    EXPECT(!bloom.filter.is_built_since(51));
    EXPECT(!BloomFilter({}, std::nullopt).is_built_since(0));
}

TEST(the_build_of_a_bloom_filter_passes_on_when_its_lease_ends) {
    using std::chrono::seconds;
    FilterInMemory bloom({100, 0.01});
    const Instant start(seconds(100));
    EXPECT(bloom.filter.claim_build(start, seconds(5)));
    EXPECT(!bloom.filter.claim_build(start + seconds(4), seconds(5)));
    bloom.filter.renew_build(start + seconds(9));
    EXPECT(!bloom.filter.claim_build(start + seconds(6), seconds(5)));
    EXPECT(bloom.filter.claim_build(start + seconds(9), seconds(5)));
}

}  // namespace
}  // namespace shortlink
