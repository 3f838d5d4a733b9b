// The reader of a node's copy on disk.
#include <filesystem>
#include <fstream>

#include "copy/copy_writer.hpp"
#include "core/base/crypto.hpp"
#include "core/base/log.hpp"
#include "core/text/bytes.hpp"
#include "fuzz.hpp"

namespace shortlink::fuzz {
namespace {

// Opens the bytes as a copy. Whatever is left of it must be readable, and found where the index says.
void open_as_copy(std::string_view bytes) {
    set_log_sink([](Severity, std::string_view) noexcept {});
    const std::string folder = std::filesystem::temp_directory_path() / ("shortlink-" + random_text(12));
    std::filesystem::create_directory(folder);
    std::ofstream(folder + "/links", std::ios::binary) << bytes;
    LinkCopy copy({folder, largest_copy, true});
    const CopyWriter writer(copy, {});
    const std::shared_ptr<CopyFiles> files = copy.files();
    std::string buffer;
    const auto check = [&](const CopyEntry& entry, EntryPlace place) {
        if (entry.kind != EntryKind::progress) {
            const EntryPlace newest = files->index->find(entry.key);
            require(newest.offset >= place.offset &&
                    files->read(newest, buffer, DiskWait::allowed).value().key == entry.key);
            files->index->find_spelling(entry.key);
        }
    };
    require(for_each_entry(files->entries, copy_signature.size(), check) == files->entries.size());
    std::filesystem::remove_all(folder);
}

// Past the checksums, which no fuzzer would guess: the input is a run of kind, key and body.
std::string with_checksums(std::string_view input) {
    std::string bytes(copy_signature);
    for (ByteReader in(input); !in.at_end();) {
        append_entry(bytes, {static_cast<EntryKind>(in.number() % 8), in.text(), in.text()});
    }
    return bytes;
}

void fuzz_copy_entries(std::string_view input) { open_as_copy(with_checksums(input)); }

std::string entries_seed() {
    ByteWriter out;
    out.number(2).text("default/Abc").text("a record").number(1).text("default/abc").text("");
    out.number(4).text("").text(encode_progress({1, 2, CopyExtent::building, 3, "default/abc"}));
    return out.number(0).text("default/Abc").text("").take();
}

}  // namespace

Targets copy_targets() {
    return {
        {"copy_file", open_as_copy, {with_checksums(entries_seed())}},
        {"copy_entries", fuzz_copy_entries, {entries_seed()}},
    };
}

}  // namespace shortlink::fuzz
