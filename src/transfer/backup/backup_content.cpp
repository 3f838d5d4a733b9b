#include "transfer/backup/backup_content.hpp"

#include "core/text/bytes.hpp"

namespace shortlink {
namespace {

constexpr std::uint64_t latest_backup_time = std::uint64_t{1} << 33U;
constexpr std::size_t longest_row_size = 4;

bool decode_backup_row(const BackupHead& head, std::string_view bytes, BackupRow& row) {
    ByteReader in(bytes);
    row.table = in.number();
    if (row.table >= head.tables.size()) {
        return false;
    }
    row.cells.clear();
    while (!in.at_end() && row.cells.size() < head.tables[row.table].columns.size()) {
        row.cells.push_back(in.number() == 0 ? std::nullopt : std::optional(in.text()));
    }
    return in.ok() && in.at_end() && row.cells.size() == head.tables[row.table].columns.size();
}

}  // namespace

std::string encode_backup_head(const BackupHead& head) {
    ByteWriter out;
    out.text(head.release).number(static_cast<std::uint64_t>(to_unix(head.taken_at)));
    out.number(head.last_migration).number(head.position);
    for (const BackupHead::Table& table : head.tables) {
        out.text(table.name).number(table.columns.size());
        for (const std::string& column : table.columns) {
            out.text(column);
        }
    }
    return out.take();
}

std::optional<BackupHead> decode_backup_head(std::string_view content) {
    ByteReader in(content);
    const std::string_view release = in.text();
    const std::uint64_t seconds = in.number();
    if (seconds > latest_backup_time) {
        return std::nullopt;
    }
    BackupHead head{std::string(release), from_unix(static_cast<std::int64_t>(seconds)), in.number(), in.number(), {}};
    while (!in.at_end()) {
        BackupHead::Table& table = head.tables.emplace_back();
        table.name = in.text();
        for (std::uint64_t left = in.number(); left > 0 && in.ok(); --left) {
            table.columns.emplace_back(in.text());
        }
        if (table.columns.empty()) {
            return std::nullopt;
        }
    }
    // A store keeps positions as signed numbers, and has to go on from this one.
    return in.ok() && head.position >> 62U == 0 ? std::optional(std::move(head)) : std::nullopt;
}

std::string encode_backup_row(const BackupRow& row) {
    ByteWriter out;
    out.number(row.table);
    for (const std::optional<std::string_view>& cell : row.cells) {
        cell ? out.number(1).text(*cell) : out.number(0);
    }
    return ByteWriter().text(out.bytes()).take();
}

std::optional<std::string_view> decode_backup_rows(const BackupHead& head, std::string_view bytes,
                                                   const std::function<void(const BackupRow&)>& visit) {
    for (BackupRow row{};;) {
        ByteReader in(bytes);
        const std::uint64_t size = in.number();
        if (in.ok() ? size > largest_backup_row : bytes.size() >= longest_row_size) {
            return std::nullopt;
        }
        if (!in.ok() || size > in.rest().size()) {
            return bytes;
        }
        if (!decode_backup_row(head, in.rest().substr(0, size), row)) {
            return std::nullopt;
        }
        visit(row);
        bytes = in.rest().substr(size);
    }
}

}  // namespace shortlink
