#include "copy/copy_index.hpp"

#define XXH_INLINE_ALL
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>

#include "core/base/crypto.hpp"
#include "core/link/any_case.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

constexpr std::size_t fewest_slots = 256;

// In place of the hash of a folded key's only spelling. Those hashes are odd.
constexpr std::uint64_t no_spelling = 0;
constexpr std::uint64_t several_spellings = 2;

constexpr EntryPlace unknown_place{.kind_number = static_cast<std::uint64_t>(EntryKind::listed)};

// A worker holds a read lock for as long as it has the index open.
struct flock whole_file_lock(short type) {
    struct flock lock {};
    lock.l_type = type;
    lock.l_whence = SEEK_SET;
    return lock;
}

bool is_open_elsewhere(const OpenFile& file) {
    struct flock lock = whole_file_lock(F_WRLCK);
    return fcntl(file.number(), F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

// A locked addition would wait for the slot's cache line, and so make the misses of a rebuild come one at a time.
// A writer that is killed may leave a count too low by one entry, so none falls below zero.
void add_as_only_writer(std::atomic<std::uint64_t>& count, std::int64_t amount) {
    const std::int64_t sum = static_cast<std::int64_t>(count.load(std::memory_order_relaxed)) + amount;
    count.store(static_cast<std::uint64_t>(std::max<std::int64_t>(sum, 0)), std::memory_order_relaxed);
}

}  // namespace

std::unique_ptr<CopyIndex> CopyIndex::create(const std::string& path, std::uint64_t size, bool with_spellings) {
    const std::size_t bytes = sizeof(Head) + std::bit_floor(std::max(size / sizeof(Slot), fewest_slots)) * sizeof(Slot);
    unlink(path.c_str());
    OpenFile file(open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    // The room is taken now, since a mapped page that finds the disk full would kill the worker.
    if (const int error = file ? posix_fallocate(file.number(), 0, static_cast<off_t>(bytes)) : errno; error != 0) {
        unlink(path.c_str());
        errno = error;
        throw_file_error("write", path);
    }
    auto index = std::make_unique<CopyIndex>(std::move(file), bytes);
    Head& head = index->head();
    head.has_spellings = with_spellings;
    std::ranges::copy(random_bytes(head.secret.size()), head.secret.begin());
    return index;
}

std::unique_ptr<CopyIndex> CopyIndex::attach(const std::string& path) {
    OpenFile file(open(path.c_str(), O_RDWR | O_CLOEXEC));
    if (!file || !is_open_elsewhere(file)) {
        return nullptr;
    }
    const std::uint64_t size = file.size();
    const bool is_whole = size > sizeof(Head) && std::has_single_bit((size - sizeof(Head)) / sizeof(Slot));
    return is_whole ? std::make_unique<CopyIndex>(std::move(file), size) : nullptr;
}

CopyIndex::CopyIndex(OpenFile file, std::size_t size) : file_(std::move(file)) {
    struct flock lock = whole_file_lock(F_RDLCK);
    void* memory = fcntl(file_.number(), F_OFD_SETLK, &lock) == 0
                       ? mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file_.number(), 0)
                       : MAP_FAILED;
    if (memory == MAP_FAILED) {
        throw_file_error("map", "the copy's index");
    }
    head_ = static_cast<Head*>(memory);
    slots_ = {reinterpret_cast<Slot*>(head_ + 1), (size - sizeof(Head)) / sizeof(Slot)};
    static_assert(std::atomic<EntryPlace>::is_always_lock_free);
}

CopyIndex::~CopyIndex() { munmap(head_, size()); }

EntryPlace CopyIndex::find_spelling(std::string_view key) const {
    if (!head_->has_spellings) {
        return unknown_place;
    }
    // Folding keeps the length of ASCII.
    if (!has_shape(key) && std::ranges::all_of(key, is_ascii)) {
        return {};
    }
    const bool is_folded = std::ranges::all_of(key, [](char c) { return is_ascii(c) && c == to_lower(c); });
    const std::uint64_t spelling = value_at(is_folded ? spelling_hash(key) : spelling_hash(folded_key(key)));
    if (spelling == several_spellings) {
        return unknown_place;
    }
    return spelling == no_spelling ? EntryPlace() : place_at(spelling);
}

EntryPlace CopyIndex::put(std::string_view key, EntryPlace place) {
    add_shape(key);
    const std::uint64_t key_hash = hash(key);
    if (head_->has_spellings) {
        note_spelling(key, key_hash, place.kind() != EntryKind::gone);
    }
    const auto before = std::bit_cast<EntryPlace>(set(key_hash, std::bit_cast<std::uint64_t>(place)));
    const auto as_links = [](EntryPlace entry) { return entry.kind() == EntryKind::link ? 1 : 0; };
    add_as_only_writer(head_->links, as_links(place) - as_links(before));
    add_as_only_writer(head_->live_bytes,
                       static_cast<std::int64_t>(place.size) - static_cast<std::int64_t>(before.size));
    return before;
}

std::unique_ptr<CopyIndex> CopyIndex::grown(const std::string& path) const {
    std::unique_ptr<CopyIndex> larger = create(path, 2 * slots_.size_bytes(), head_->has_spellings);
    std::memcpy(static_cast<void*>(larger->head_), head_, sizeof(Head));
    larger->head_->slots_used = 0;
    for (const Slot& slot : slots_) {
        if (slot.hash != 0) {
            larger->set(slot.hash, slot.value);
        }
    }
    return larger;
}

void CopyIndex::add_shape(std::string_view key) {
    if (!has_shape(key)) {
        head_->shapes[shape_of(key) / 64] |= std::uint64_t{1} << (shape_of(key) % 64);
    }
}

std::uint64_t CopyIndex::hash(std::string_view key) const {
    return XXH3_64bits_withSecret(key.data(), key.size(), head_->secret.data(), head_->secret.size()) | 1U;
}

std::uint64_t CopyIndex::spelling_hash(std::string_view folded) const { return (hash(folded) | 2U) ^ 1U; }

CopyIndex::Slot& CopyIndex::slot_for(std::uint64_t hash) const {
    const std::size_t mask = slots_.size() - 1;
    const std::size_t first = hash >> 8U;
    // The bound is for a file that something else has written over.
    for (std::size_t step = 0;; ++step) {
        Slot& slot = slots_[(first + step) & mask];
        if (const std::uint64_t held = slot.hash; held == hash || held == 0 || step == mask) {
            return slot;
        }
    }
}

std::uint64_t CopyIndex::value_at(std::uint64_t hash) const {
    const Slot& slot = slot_for(hash);
    return slot.hash == hash ? slot.value.load() : 0;
}

EntryPlace CopyIndex::place_at(std::uint64_t hash) const { return std::bit_cast<EntryPlace>(value_at(hash)); }

// The value comes first, so that a reader who sees the hash sees it too.
std::uint64_t CopyIndex::set(std::uint64_t hash, std::uint64_t value) {
    Slot& slot = slot_for(hash);
    const bool is_new = slot.hash != hash;
    const std::uint64_t before = is_new ? 0 : slot.value.load();
    slot.value.store(value, std::memory_order_release);
    if (is_new) {
        add_as_only_writer(head_->slots_used, 1);
        slot.hash.store(hash, std::memory_order_release);
    }
    return before;
}

void CopyIndex::note_spelling(std::string_view key, std::uint64_t key_hash, bool exists) {
    const std::string folded = folded_key(key);
    add_shape(folded);
    const std::uint64_t folded_hash = spelling_hash(folded);
    const std::uint64_t spelling = value_at(folded_hash);
    if (spelling == no_spelling || spelling == key_hash) {
        set(folded_hash, exists ? key_hash : no_spelling);
    } else if (exists) {
        set(folded_hash, several_spellings);
    }
}

}  // namespace shortlink
