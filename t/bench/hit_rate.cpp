// Usage: hit_rate LINKS
// Plays Zipf requests, at 100,000 a simulated second, against a default zone and against an exact LRU that has
// all the zone's bytes for its entries. Prints the hit rate of each, once they are warm.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <list>
#include <memory>
#include <random>

#include "cache/zone.hpp"
#include "core/base/crypto.hpp"
#include "core/link/record.hpp"

namespace shortlink {
namespace {

class ExactLru {
public:
    ExactLru(std::size_t links, std::size_t capacity) : places_(links, order_.end()), capacity_(capacity) {}

    bool visit(std::size_t link) {
        const bool hit = places_[link] != order_.end();
        if (hit) {
            order_.erase(places_[link]);
        } else if (order_.size() == capacity_) {
            places_[order_.back()] = order_.end();
            order_.pop_back();
        }
        places_[link] = order_.insert(order_.begin(), link);
        return hit;
    }

private:
    std::list<std::size_t> order_;
    std::vector<std::list<std::size_t>::iterator> places_;
    std::size_t capacity_;
};

void compare_hit_rates(std::size_t links) {
    const Settings settings;
    const std::unique_ptr<std::byte, decltype(&std::free)> memory(
        static_cast<std::byte*>(std::aligned_alloc(4096, settings.zone_size)), std::free);
    std::fill_n(memory.get(), settings.zone_size, std::byte{});
    Zone zone({memory.get(), settings.zone_size}, settings, 0);
    zone.format();
    Link sample;
    sample.url = std::string(100, 'u');
    sample.owner = "admin";
    const std::string record = encode_record(sample);
    const auto key_of = [](std::size_t link) { return link_key("default", std::to_string(1'000'000 + link)); };
    ExactLru exact(links, settings.zone_size / (key_of(0).size() + record.size() + sizeof(Position)));

    std::vector<double> weights(links);
    std::generate(weights.begin(), weights.end(), [rank = 0.0]() mutable { return 1 / ++rank; });
    std::discrete_distribution<std::size_t> zipf(weights.begin(), weights.end());
    std::mt19937_64 random(1);
    std::array<char, LinkCache::bucket_size> buffer{};
    const std::size_t counted = links * 5;
    double our_hits = 0;
    double exact_hits = 0;
    for (std::size_t request = 0; request < 2 * counted; ++request) {
        const std::size_t link = zipf(random);
        const std::string key = key_of(link);
        const bool hit =
            zone.links().find(zone.hashed(key), Instant(std::chrono::milliseconds(request / 100)), buffer).has_value();
        if (!hit) {
            zone.links().put(zone.hashed(key), {record, 1});
        }
        const bool exact_hit = exact.visit(link);
        our_hits += request >= counted && hit ? 1 : 0;
        exact_hits += request >= counted && exact_hit ? 1 : 0;
    }
    std::printf("%f %f\n", our_hits / static_cast<double>(counted), exact_hits / static_cast<double>(counted));
}

}  // namespace
}  // namespace shortlink

int main(int argc, char** argv) {
    shortlink::start_crypto();
    shortlink::compare_hit_rates(argc > 1 ? std::stoul(argv[1]) : 1'000'000);
}
