#include "service/resolve/copy_tier.hpp"

#include "core/link/record.hpp"

namespace shortlink {
namespace {

constexpr std::size_t copy_read_threads = 4;
constexpr std::chrono::seconds copy_renewal_pause{1};

// Enough for a round trip to a far origin. It is what a site's own pages may be held up by while the copy is made.
constexpr std::chrono::milliseconds patience_without_copy{250};

// Where case is ignored, the entry may be that of another spelling. Any other key shares no more than its hash.
bool is_entry_for(const CopyEntry& entry, std::string_view key, bool ignores_case) {
    return has_record(entry.kind) && (entry.key == key || (ignores_case && folded_key(entry.key) == folded_key(key)));
}

}  // namespace

CopyTier::CopyTier(Zone& zone, EventLoop& loop, Threads& threads, CopyKeeper& keeper, MemoryTier& memory)
    : zone_(zone),
      freshness_(zone.freshness()),
      loop_(loop),
      keeper_(keeper),
      memory_(memory),
      lane_(threads, "sl-copy-read", {copy_read_threads, copy_read_threads * 2}),
      batcher_(loop, lane_, copy_read_threads, std::bind_front(&CopyTier::read_batch, this), [] { return false; }) {}

// Files that were replaced take up the disk until every worker has let go of them, an idle one too.
void CopyTier::start() {
    timer_ = loop_.make_timer([this] {
        current_files();
        timer_->fire_in(copy_renewal_pause);
    });
    timer_->fire_in(copy_renewal_pause);
}

void CopyTier::stop() {
    timer_->cancel();
    lane_.close();
}

std::optional<std::chrono::milliseconds> CopyTier::patience(std::string_view key, bool ignores_case) {
    const CopyFiles* files = current_files();
    const EntryKind exact = files != nullptr ? files->index->find(key).kind() : EntryKind::gone;
    const EntryPlace other = files != nullptr && ignores_case ? files->index->find_spelling(key) : EntryPlace();
    // At a deleted code is a page of the site.
    const bool is_link = exact == EntryKind::link || exact == EntryKind::listed ||
                         (other.size > 0 && other.kind() != EntryKind::deleted);
    return is_link || keeper_.has_local_store() ? std::nullopt : std::optional(patience_without_copy);
}

std::optional<Answer> CopyTier::find(HashedKey key, CopyQuery query, Instant now) {
    const CopyFiles* files = current_files();
    if (files == nullptr) {
        return std::nullopt;
    }
    read(*files, key.text, query.ignores_case, DiskWait::refused, last_read_);
    if (last_read_.presence != Presence::found) {
        return std::nullopt;
    }
    const HashedKey judged = query.ignores_case ? judged_key(key, last_read_.record) : key;
    const Trust trust = zone_.judge(judged, last_read_.as_of, now);
    if (!may_serve(trust) && !(query.is_trying && trust == Trust::unverified)) {
        return std::nullopt;
    }
    if (!query.bypasses_memory && judged.hash == key.hash) {
        memory_.fill(key, {last_read_.record, last_read_.as_of});
    }
    return Answer{Presence::found, Source::copy, last_read_.record, trust == Trust::stale};
}

bool CopyTier::ask(Lookup& lookup) {
    const CopyFiles* files = current_files();
    if (files == nullptr ||
        !has_record(record_place(*files, lookup.as_written().text, is_any_case_key(lookup.key)).kind())) {
        return false;
    }
    batcher_.ask(lookup);
    return true;
}

HashedKey CopyTier::judged_key(HashedKey asked, std::string_view record) const {
    Record link;
    const bool is_other_spelling = decode_record(record, link) && !link.code.empty();
    return is_other_spelling ? HashedKey{asked.text, zone_.hash(link_key(space_of(asked.text), link.code))} : asked;
}

// A worker that is killed while it replaces the files leaves none to be found, until the next writer comes.
void CopyTier::renew_files() {
    if (const Instant now = current_instant(); std::exchange(renewed_at_, now) != now) {
        files_ = keeper_.files();
    }
}

// Only a whole copy can tell that another spelling is the only one.
EntryPlace CopyTier::record_place(const CopyFiles& files, std::string_view key, bool ignores_case) const {
    const EntryPlace exact = files.index->find(key);
    return exact.kind() == EntryKind::gone && ignores_case && is_whole(files) ? files.index->find_spelling(key) : exact;
}

void CopyTier::read(const CopyFiles& files, std::string_view key, bool ignores_case, DiskWait wait,
                    LinkRead& read) const {
    read.presence = Presence::unknown;
    // Before the place: a writer moves the cursor last.
    read.as_of = files.head().cursor;
    const EntryPlace place = record_place(files, key, ignores_case);
    if (!has_record(place.kind()) || files.head().store_id != freshness_.store_id()) {
        return;
    }
    const std::optional<CopyEntry> entry = files.read(place, read.record, wait);
    if (!entry) {
        // A writer moves the key on before it blanks the old entry, which a read may catch half done.
        if (wait == DiskWait::allowed && record_place(files, key, ignores_case) == place) {
            files.head().is_damaged = true;
        }
    } else if (is_entry_for(*entry, key, ignores_case)) {
        read.presence = Presence::found;
        if (entry->key == key) {
            read.record.erase(0, read.record.size() - entry->body.size());
        } else {
            read.record = record_with_code(entry->body, code_of(entry->key));
        }
    }
}

std::vector<LinkRead> CopyTier::read_batch(const LinkBatch& batch) {
    std::vector<LinkRead> reads(batch.keys.size());
    const std::shared_ptr<CopyFiles> files = keeper_.files();
    for (std::size_t i = 0; i < reads.size(); ++i) {
        const std::string& key = batch.keys[i];
        read(*files, without_any_case_mark(key), is_any_case_key(key), DiskWait::allowed, reads[i]);
    }
    return reads;
}

}  // namespace shortlink
