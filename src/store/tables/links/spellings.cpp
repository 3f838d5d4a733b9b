#include "store/tables/links/spellings.hpp"

#include <algorithm>
#include <map>

#include "core/link/any_case.hpp"
#include "core/text/text.hpp"
#include "store/tables/links/key_scan.hpp"
#include "store/tables/links/link_table.hpp"

namespace shortlink {
namespace {

// Up to this many spellings of a code are asked for one by one.
constexpr std::size_t most_whole_spellings = 256;
constexpr std::size_t spellings_per_statement = 1000;

// A code with more is narrowed down by its start. Only a start that fills its sample is followed further.
constexpr std::size_t most_starts = 16;
constexpr std::size_t starts_per_statement = 100;
constexpr std::size_t sample_size = 8;
constexpr std::string_view last_code_point = "\U0010ffff";

// The keys of the first links under each start of a key.
using Samples = std::map<std::string, std::vector<std::string>>;

// The starts that a link with some spelling of one code could still have.
struct SpellingSearch {
    explicit SpellingSearch(const std::string& folded)
        : key(folded), characters(spellings_by_character(code_of(folded))), starts{link_key(space_of(folded), "")} {}

    bool is_whole() const { return next == characters.size(); }

    // Lengthens the starts by a few characters, or by all that are left if that makes few enough.
    void advance() {
        std::size_t count = starts.size();
        for (std::size_t i = next; i < characters.size() && count <= most_whole_spellings; ++i) {
            count *= characters[i].size();
        }
        const std::size_t most = count <= most_whole_spellings ? count : most_starts;
        for (const std::size_t first = next;
             !is_whole() && (next == first || starts.size() * characters[next].size() <= most); ++next) {
            std::vector<std::string> longer;
            for (const std::string& start : starts) {
                for (const std::string& character : characters[next]) {
                    longer.push_back(start + character);
                }
            }
            starts = std::move(longer);
        }
    }

    std::string key;
    std::vector<std::vector<std::string>> characters;
    std::vector<std::string> starts;
    std::size_t next = 0;
};

void add_existing_keys(Connection& db, std::span<const std::string> keys, Spellings& spellings) {
    for_each_chunk(keys, spellings_per_statement, [&](std::span<const std::string> chunk) {
        Sql sql("SELECT namespace, code FROM shortlink_links");
        add_key_condition(sql.add(db.dialect().use_primary_key()).add(" WHERE "), chunk);
        for (Row& row : db.query(sql)) {
            spellings.add(take_link_key(row));
        }
    });
}

void take_samples(Connection& db, Samples& samples) {
    std::vector<Samples::value_type*> all;
    for (Samples::value_type& sample : samples) {
        all.push_back(&sample);
    }
    for_each_chunk(std::span(all), starts_per_statement, [&](std::span<Samples::value_type*> chunk) {
        Sql sql;
        for (std::size_t i = 0; i < chunk.size(); ++i) {
            const std::string& start = chunk[i]->first;
            sql.add(i == 0 ? "" : " UNION ALL ").add("SELECT ?, code FROM (SELECT code FROM shortlink_links", i);
            sql.add(db.dialect().use_primary_key());
            sql.add(" WHERE namespace = ? AND code >= ? AND code < ? ORDER BY code LIMIT ?) AS sample", space_of(start),
                    code_of(start), concat(code_of(start), last_code_point), sample_size);
        }
        for (Row& row : db.query(sql)) {
            auto& [start, keys] = *chunk[row.natural()];
            keys.push_back(link_key(space_of(start), row.text()));
        }
    });
}

}  // namespace

Spellings::Spellings(Connection& db, std::span<const std::string> keys) {
    std::vector<SpellingSearch> searches;
    for (const std::string& key : keys) {
        if (const auto [entry, is_new] = by_folded_key_.try_emplace(folded_key(key)); is_new) {
            searches.emplace_back(entry->first);
        }
    }
    while (!searches.empty()) {
        std::vector<std::string> whole;
        Samples samples;
        for (SpellingSearch& search : searches) {
            search.advance();
            for (const std::string& start : search.starts) {
                if (search.is_whole()) {
                    whole.push_back(start);
                } else {
                    samples.try_emplace(start);
                }
            }
        }
        add_existing_keys(db, whole, *this);
        take_samples(db, samples);
        for (const auto& [start, sample] : samples) {
            std::ranges::for_each(sample, [&](const std::string& key) { add(key); });
        }
        for (SpellingSearch& search : searches) {
            std::erase_if(search.starts, [&](const std::string& start) {
                return search.is_whole() || samples.at(start).size() < sample_size;
            });
        }
        std::erase_if(searches, [&](const SpellingSearch& search) {
            return search.starts.empty() || by_folded_key_.at(search.key).size() > 1;
        });
    }
}

const std::vector<std::string>& Spellings::of(std::string_view key) const { return by_folded_key_.at(folded_key(key)); }

std::string Spellings::reached_by(std::string_view key) const {
    const std::vector<std::string>& keys = of(key);
    return keys.size() == 1 ? keys.front() : std::string(key);
}

void Spellings::add(const std::string& key) {
    const auto entry = by_folded_key_.empty() ? by_folded_key_.end() : by_folded_key_.find(folded_key(key));
    if (entry != by_folded_key_.end() && std::ranges::find(entry->second, key) == entry->second.end()) {
        entry->second.push_back(key);
    }
}

}  // namespace shortlink
