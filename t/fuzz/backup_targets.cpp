// The readers of a backup.
#include "core/text/bytes.hpp"
#include "fuzz.hpp"
#include "transfer/backup/backup_blocks.hpp"
#include "transfer/backup/backup_content.hpp"

namespace shortlink::fuzz {
namespace {

void fuzz_backup_file(std::string_view input) {
    std::string visited;
    const Refusal refusal = for_each_block(reader_of(input), [&](const BackupBlock& block) {
        require(decode_block(block.bytes).ok());
        visited += block.bytes;
        return Refusal();
    });
    require(refusal ? input.starts_with(visited) : input == visited);
}

// Past the checksums, which no fuzzer would guess: the input is the head's sized content, and then rows.
void fuzz_backup_content(std::string_view input) {
    ByteReader in(input);
    const std::optional<BackupHead> head = decode_backup_head(in.text());
    if (!head) {
        return;
    }
    require(decode_backup_head(encode_backup_head(*head)).value().tables.size() == head->tables.size());
    const auto left = decode_backup_rows(*head, in.rest(), [&](const BackupRow& row) {
        require(row.cells.size() == head->tables.at(row.table).columns.size());
        const auto compare = [&](const BackupRow& again) { require(again.cells == row.cells); };
        require(decode_backup_rows(*head, encode_backup_row(row), compare) == "");
    });
    require(!left || in.rest().ends_with(*left));
}

}  // namespace

Targets backup_targets() {
    const std::string head = encode_backup_head({"2.0.0", {}, 12, 5, {{"links", {"code", "title"}}}});
    const std::string rows = encode_backup_row({0, {"abc", std::nullopt}}) + encode_backup_row({0, {"", "A title"}});
    BlockChain chain;
    std::string file = chain.add(BackupBlock::Kind::head, head);
    file += chain.add(BackupBlock::Kind::rows, rows);
    file += chain.add(BackupBlock::Kind::end, {});
    return {
        {"backup_file", fuzz_backup_file, {file}},
        {"backup_content", fuzz_backup_content, {ByteWriter().text(head).raw(rows).take()}},
    };
}

}  // namespace shortlink::fuzz
