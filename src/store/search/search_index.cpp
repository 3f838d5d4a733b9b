#include "store/search/search_index.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <filesystem>

#include "core/base/crypto.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "store/search/index_feed.hpp"
#include "store/search/index_query.hpp"
#include "store/search/signatures.hpp"
#include "store/tables/clicks/stats_head.hpp"
#include "store/tables/links/link_search.hpp"
#include "store/tables/links/link_table.hpp"
#include "store/tables/links/spellings.hpp"

namespace shortlink {
namespace {

// Raise it with any change to the tables, the entries, the signatures or the folding of text.
constexpr int index_format = 2;

constexpr std::chrono::seconds catch_up_patience{10};
constexpr std::chrono::seconds short_patience{1};
constexpr std::chrono::minutes rest_after_second_fault{1};
constexpr std::chrono::minutes rest_without_room{10};
// Clicks cannot be fetched again, so their spool needs the disk more.
constexpr std::uintmax_t room_left_to_others = std::uintmax_t{256} << 20U;

// The store has indexes of its own for all other filters.
bool needs_search_index(const LinkFilter& filter) {
    return filter.external_id.empty() && (!filter.text.empty() || !filter.channel.empty());
}

std::optional<Link> load_named_link(Connection& store, const LinkFilter& filter) {
    for (const std::string& code : filter.named.codes) {
        const std::string key = link_key(filter.space, code);
        std::optional<Link> link =
            load_link(store, filter.named.in_any_case ? std::string(Spellings(store, {&key, 1}).reached_by(key)) : key);
        if (link && filter.passes(*link, SearchText(""))) {
            load_clicks(store, std::array{&*link});
            return link;
        }
    }
    return std::nullopt;
}

}  // namespace

struct SearchIndex::Opened {
    Opened(const std::string& path, std::string secret) : file(path), key(std::move(secret)) {}

    SqliteFile file;
    const std::string key;
};

SearchIndex::SearchIndex(const Settings& settings)
    : folder_(settings.state_path),
      path_(concat(folder_, "/search-", index_format, "-", to_hex(digest({settings.store.name()})).substr(0, 8),
                   ".index")) {}

LinkPage SearchIndex::list(Connection& store, const LinkFilter& filter, const std::optional<ListCursor>& after,
                           std::size_t limit) {
    std::optional<Link> named = load_named_link(store, filter);
    LinkPage page = list_matches(store, filter, after, limit);
    if (!named) {
        return page;
    }
    std::erase_if(page.links, [&](const Link& link) { return link.code == named->code; });
    if (!after) {
        if (page.links.size() == limit) {
            page.links.pop_back();
            page.next = page.links.empty() ? start_of_listing(filter)
                                           : ListCursor{page.links.back().created_at, page.links.back().code};
        }
        page.links.insert(page.links.begin(), std::move(*named));
    }
    return page;
}

LinkPage SearchIndex::list_matches(Connection& store, const LinkFilter& filter, const std::optional<ListCursor>& after,
                                   std::size_t limit) {
    std::vector<ListCursor> places;
    const auto find = [&](IndexFile& file) { places = find_first_entries(file, filter, after, limit + 1); };
    if (!needs_search_index(filter) || !read_current(store, catch_up_patience, find)) {
        return search_links(store, filter, after, limit);
    }
    return load_page(store, filter, std::move(places), limit);
}

std::vector<Link> SearchIndex::list_if_at_hand(Connection& store, const LinkFilter& filter, std::size_t limit) {
    std::vector<ListCursor> places;
    const auto find = [&](IndexFile& file) { places = find_first_entries(file, filter, std::nullopt, limit); };
    return read_current(store, short_patience, find) ? load_page(store, filter, std::move(places), limit).links
                                                     : std::vector<Link>();
}

bool SearchIndex::surely_lists_more_than(Connection& store, const LinkFilter& filter, bool with_deleted,
                                         std::size_t count) {
    if (!needs_search_index(filter)) {
        return shortlink::surely_lists_more_than(store, filter, with_deleted, count);
    }
    std::size_t found = 0;
    const auto find = [&](IndexFile& file) {
        found = 0;
        find_all_entries(file, filter, [&](const IndexEntry& /*entry*/) { return ++found <= count; });
    };
    return read_current(store, catch_up_patience, find) && found > count;
}

void SearchIndex::survey(Connection& store, const LinkFilter& filter, const std::function<void()>& start,
                         const std::function<void(Link&)>& take) {
    Link outline;
    const auto take_entry = [&](const IndexEntry& entry) {
        entry.outline(outline);
        take(outline);
        return true;
    };
    const auto take_link = [&](const Link& link) {
        take_entry(decode_index_entries(encode_index_entry(link)).front());
    };
    const std::optional<Link> named = load_named_link(store, filter);
    const bool has_read = read_current(store, catch_up_patience, [&](IndexFile& file) {
        start();
        find_all_entries(file, filter, [&](const IndexEntry& entry) {
            return (named && entry.code == named->code) || take_entry(entry);
        });
    });
    if (!has_read) {
        start();
        for (LinkPage page{{}, start_of_listing(filter)}; page.next;) {
            page = search_links(store, filter, page.next, 1000);
            std::erase_if(page.links, [&](const Link& link) { return named && link.code == named->code; });
            std::ranges::for_each(page.links, take_link);
        }
    }
    if (named) {
        take_link(*named);
    }
}

bool SearchIndex::needs_upkeep(Position head) {
    const std::shared_ptr<Opened> opened = still_open();
    if (!opened) {
        return current_instant() >= rests_until_.load();
    }
    try {
        IndexFile file(opened->file, opened->key);
        const IndexProgress progress = file.load_progress();
        return !progress.is_complete || progress.cursor < head || file.count_removals() > 0 || has_blocks_to_sign(file);
    } catch (const IndexFault& fault) {
        give_up(*opened, fault);
        return false;
    }
}

bool SearchIndex::tend(Connection& store) {
    bool is_bulk_load = false;
    use(store, [&](IndexFile& file) {
        check_room();
        if (const std::unique_lock lock(feeding_, std::try_to_lock); lock.owns_lock()) {
            is_bulk_load = feed_index(store, file).is_bulk_load;
        }
        const std::int64_t removals = file.count_removals();
        const auto has_traces = [&] { return removals > 0 && has_outdated_signatures(file); };
        if (has_traces() || has_blocks_to_sign(file)) {
            file.write([&] { sign_some_blocks(file); });
        }
        if (removals > 0 && !has_traces()) {
            if (file.is_wasteful()) {
                throw IndexFault(IndexFault::Kind::unusable, "most of its links have been deleted");
            }
            file.wipe_log(removals);
        }
    });
    return is_bulk_load;
}

void SearchIndex::remove_files() const {
    for (const std::string_view suffix : {"-shm", "-wal", ""}) {
        std::remove(concat(path_, suffix).c_str());
    }
}

bool SearchIndex::read_current(Connection& store, std::chrono::milliseconds patience, const Work& work) {
    bool is_current = false;
    const auto read = [&](IndexFile& file) {
        is_current = catch_up(store, file, patience);
        if (is_current) {
            file.read([&] { work(file); });
        }
    };
    return use(store, read) && is_current;
}

// After a fault, it tries once more with a new file.
bool SearchIndex::use(Connection& store, const Work& work) {
    for (int tries = 0; tries < 2 && current_instant() >= rests_until_.load(); ++tries) {
        const std::shared_ptr<Opened> opened = open(store);
        try {
            IndexFile file(opened->file, opened->key);
            work(file);
            return true;
        } catch (const IndexFault& fault) {
            give_up(*opened, fault);
        }
    }
    return false;
}

bool SearchIndex::catch_up(Connection& store, IndexFile& file, std::chrono::milliseconds patience) {
    const Instant deadline = current_instant() + patience;
    IndexProgress progress = file.load_progress();
    const LogHead head = read_log_head(store);
    while (!progress.is_complete || progress.cursor < head.position || is_of_another_store(progress, head)) {
        const std::unique_lock lock(feeding_, deadline - current_instant());
        if (!lock.owns_lock() || current_instant() >= deadline) {
            return false;
        }
        check_room();
        progress = feed_index(store, file).progress;
        // Later commits may have taken it past the head that was read here.
        progress.cursor = std::min(progress.cursor, head.position);
    }
    return true;
}

std::shared_ptr<SearchIndex::Opened> SearchIndex::open(Connection& store) {
    if (std::shared_ptr<Opened> opened = still_open()) {
        return opened;
    }
    const std::string secret = concat(read_stats_head(store).uploaded.secret);
    const std::lock_guard lock(mutex_);
    if (!opened_) {
        opened_ = std::make_shared<Opened>(path_, digest({"index", secret}) + digest({"key", secret}));
    }
    return opened_;
}

// Another worker may have thrown the file away.
std::shared_ptr<SearchIndex::Opened> SearchIndex::still_open() {
    const std::lock_guard lock(mutex_);
    if (opened_ && opened_->file.is_lost()) {
        opened_.reset();
    }
    return opened_;
}

void SearchIndex::give_up(Opened& opened, const IndexFault& fault) {
    const std::lock_guard lock(mutex_);
    if (fault.kind() == IndexFault::Kind::busy || opened_.get() != &opened || opened.file.is_lost()) {
        return;
    }
    opened_.reset();
    remove_files();
    const Instant now = current_instant();
    const bool lacks_room = fault.kind() == IndexFault::Kind::no_room;
    if (lacks_room || (discarded_at_ != Instant() && now - discarded_at_ < rest_after_second_fault)) {
        rests_until_ = now + (lacks_room ? rest_without_room : rest_after_second_fault);
        log(Severity::warning,
            concat("searches read the store for now, since their index cannot be kept: ", fault.what()));
    } else {
        log(Severity::notice, concat("the search index is built anew: ", fault.what()));
    }
    discarded_at_ = now;
}

void SearchIndex::check_room() const {
    std::error_code failure;
    const std::filesystem::space_info space = std::filesystem::space(folder_, failure);
    if (!failure && space.available < std::min(room_left_to_others, space.capacity / 4)) {
        throw IndexFault(IndexFault::Kind::no_room, concat("the disk of ", folder_, " is nearly full"));
    }
}

}  // namespace shortlink
