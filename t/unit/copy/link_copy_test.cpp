#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>

#include "copy/copy_writer.hpp"
#include "core/base/crypto.hpp"
#include "core/base/log.hpp"
#include "core/link/record.hpp"
#include "core/text/text.hpp"
#include "unit.hpp"

namespace shortlink {
namespace {

namespace fs = std::filesystem;

class CopyFolder {
public:
    CopyFolder() {
        set_log_sink([](Severity, std::string_view) noexcept {});
    }
    CopyFolder(const CopyFolder&) = delete;
    CopyFolder& operator=(const CopyFolder&) = delete;
    ~CopyFolder() { fs::remove_all(path); }

    std::string file() const { return path + "/links"; }
    std::string bytes() const {
        std::ifstream in(file(), std::ios::binary);
        return {std::istreambuf_iterator<char>(in), {}};
    }
    void set_bytes(std::string_view bytes) const { std::ofstream(file(), std::ios::binary) << bytes; }

    const std::string path = fs::temp_directory_path() / ("shortlink-" + random_text(12));
};

// One worker's hold on the copy.
class CopyUser {
public:
    explicit CopyUser(const CopyFolder& folder, std::uint64_t max_size = largest_copy)
        : copy({folder.path, max_size, true}) {
        writer();
    }

    CopyWriter writer() { return {copy, std::chrono::seconds(10)}; }

    void commit(Position cursor, const std::map<std::string, std::string>& records) {
        CopyWriter change = writer();
        for (const auto& [key, record] : records) {
            change.put({record.empty() ? EntryKind::gone : EntryKind::link, key, record});
        }
        change.progress.cursor = cursor;
        change.commit();
        if (head().is_wasteful) {
            change.compact();
        }
    }

    // The record, "" for no link, or "?" where the copy cannot tell.
    std::string at(EntryPlace place) {
        std::string buffer;
        const std::optional<CopyEntry> entry = copy.files()->read(place, buffer, DiskWait::allowed);
        if (place.kind() == EntryKind::gone) {
            return "";
        }
        return entry && has_record(entry->kind) ? std::string(entry->body) : "?";
    }
    std::string get(std::string_view key) { return at(copy.files()->index->find(key)); }
    std::string get_spelling(std::string_view key) { return at(copy.files()->index->find_spelling(key)); }
    CopyIndex::Head& head() { return copy.files()->head(); }

    LinkCopy copy;
};

}  // namespace

TEST(workers_see_each_others_changes_through_growth_compaction_and_restarts) {
    const CopyFolder folder;
    std::mt19937_64 random = unit::seeded_random();
    std::map<std::string, std::string> truth;
    for (Position cursor = 1; cursor < 120;) {
        std::array<CopyUser, 2> workers{CopyUser(folder), CopyUser(folder)};
        for (int round = 0; round < 40; ++round, ++cursor) {
            std::map<std::string, std::string> changes;
            for (int i = 0; i < 50; ++i) {
                const std::string key = concat("default/k", random() % 1000);
                truth[key] = changes[key] = random() % 5 == 0 ? "" : concat(cursor, std::string(random() % 2000, 'x'));
            }
            workers.at(random() % 2).commit(cursor, changes);
        }
        for (CopyUser& worker : workers) {
            for (const auto& [key, record] : truth) {
                EXPECT(worker.get(key) == record);
            }
            EXPECT_EQUAL(worker.head().cursor.load(), cursor - 1);
            EXPECT_EQUAL(static_cast<std::ptrdiff_t>(worker.head().links),
                         std::ranges::count_if(truth, [](const auto& link) { return !link.second.empty(); }));
        }
    }
    EXPECT(fs::file_size(folder.file()) < 2'500'000);
}

TEST(wherever_the_file_is_cut_or_changed_no_record_is_older_than_its_cursor) {
    const CopyFolder folder;
    {
        CopyUser worker(folder);
        worker.commit(1, {{"n/a", "1"}, {"n/b", "1"}});
        worker.commit(2, {{"n/a", "2"}, {"n/c", "2"}});
        worker.commit(3, {{"n/b", ""}});
    }
    const std::string whole = folder.bytes();
    for (std::size_t at = 0; at < whole.size(); ++at) {
        std::string changed = whole;
        changed[at] ^= 0x10;
        for (const std::string& bytes : {whole.substr(0, at), changed}) {
            folder.set_bytes(bytes);
            CopyUser worker(folder);
            const Position cursor = worker.head().cursor;
            const std::string a = worker.get("n/a");
            EXPECT(cursor < 3);
            EXPECT(a == "2" || (a == "?" && cursor < 2) || (a.empty() && cursor == 0));
            EXPECT(worker.get("n/b") != "1");
            EXPECT(worker.get("n/c") == "2" || (worker.get("n/c").empty() && cursor < 2));
        }
    }
}

TEST(the_next_writer_finishes_what_a_killed_one_had_appended) {
    const CopyFolder folder;
    CopyUser worker(folder);
    worker.commit(1, {{"n/a", "old"}});
    std::string tail;
    append_entry(tail, {EntryKind::link, "n/a", "new"});
    append_entry(tail, {EntryKind::progress, {}, encode_progress({.cursor = 2})});
    append_entry(tail, {EntryKind::link, "n/b", "half"});
    std::ofstream(folder.file(), std::ios::app) << tail.substr(0, tail.size() - 2);
    EXPECT_EQUAL(worker.get("n/a"), "old");

    EXPECT_EQUAL(worker.writer().progress.cursor, 2U);
    EXPECT_EQUAL(worker.get("n/a") + worker.get("n/b"), "new");
    EXPECT(!contains(folder.bytes(), "old"));
}

TEST(a_spelling_finds_a_link_only_while_it_has_no_rival) {
    const CopyFolder folder;
    CopyUser worker(folder);
    worker.commit(1, {{"n/Abc", "1"}, {"n/ȺÄ", "2"}, {"n/Gone", "3"}, {"n/docs/*", "4"}});
    worker.commit(2, {{"n/Gone", ""}});
    EXPECT_EQUAL(worker.get("n/abc") + worker.get_spelling("n/gone") + worker.get_spelling("N/abc"), "");
    EXPECT_EQUAL(worker.get_spelling("n/aBC") + worker.get_spelling("n/ⱥä") + worker.get_spelling("n/DOCS/*"), "124");
    worker.commit(3, {{"n/ABC", "5"}});
    EXPECT_EQUAL(worker.get_spelling("n/abc") + worker.get("n/ABC"), "?5");
}

TEST(a_record_that_outgrows_the_room_is_dropped_and_never_left_as_it_was) {
    const CopyFolder folder;
    CopyUser worker(folder, 64'000);
    worker.commit(1, {{"n/a", "small"}});
    worker.commit(2, {{"n/a", std::string(60'000, 'x')}, {"n/b", std::string(60'000, 'x')}});
    EXPECT_EQUAL(worker.get("n/a") + worker.get("n/b"), "?");
    EXPECT(worker.head().extent == CopyExtent::full);
}

TEST(a_copy_of_format_1_opens) {
    const CopyFolder folder;
    fs::create_directory(folder.path);
    fs::copy_file(unit::sample_path("copy-1.links"), folder.file());
    CopyUser worker(folder);
    EXPECT(worker.head().extent == CopyExtent::complete && worker.head().cursor > 0 && worker.head().store_id != 0);
    EXPECT_EQUAL(worker.head().links.load(), 3U);
    const auto link_at = [&](std::string_view key) {
        const std::string bytes = worker.get(key);
        Record record;
        EXPECT(decode_record(bytes, record));
        return concat(record.url, " ", static_cast<int>(record.state), record.has_password ? " password" : "");
    };
    EXPECT_EQUAL(link_at("default/plain"), "https://example.com/plain 0");
    EXPECT_EQUAL(link_at("default/edited"), "https://example.com/new 0");
    EXPECT_EQUAL(link_at("default/locked"), "(sealed) 0 password");
    EXPECT_EQUAL(link_at("default/deleted"), " 2");
}

}  // namespace shortlink
