// What the blocks of a backup hold: a head that names tables and columns, and then one run of rows, which the blocks
// cut at any byte. Any thread.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/time.hpp"

namespace shortlink {

struct BackupHead {
    struct Table {
        std::string name;
        std::vector<std::string> columns;
    };

    std::string release;
    Time taken_at;
    std::uint64_t last_migration = 0;
    std::uint64_t position = 0;  // Of the change log.
    std::vector<Table> tables;
};

std::string encode_backup_head(const BackupHead& head);
std::optional<BackupHead> decode_backup_head(std::string_view content);

struct BackupRow {
    std::size_t table;                                   // Its place in the head.
    std::vector<std::optional<std::string_view>> cells;  // A number is in decimal, and NULL is empty.
};

// Somewhat less than a MEDIUMBLOB, in which a restore keeps the start of a row until its end arrives.
inline constexpr std::size_t largest_backup_row = 16'000'000;

std::string encode_backup_row(const BackupRow& row);

// Visits the whole rows, and returns the start of a row that is left after them. Nothing if a row does not fit the
// head.
std::optional<std::string_view> decode_backup_rows(const BackupHead& head, std::string_view bytes,
                                                   const std::function<void(const BackupRow&)>& visit);

}  // namespace shortlink
