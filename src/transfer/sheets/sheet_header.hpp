// Finds a sheet's header, which may stand below a title, and with it the separator. Throws UnreadableSheet.
#pragma once

#include "transfer/sheets/sheet_file.hpp"
#include "transfer/sheets/sheet_task.hpp"

namespace shortlink {

struct SheetHeader {
    char separator = ',';
    std::int64_t number = 0;
    Cells cells{};
};

// The task has taken the header that is returned.
Result<SheetHeader> find_sheet_header(SheetFile& file, SheetTask& task);

// Whether none of its cells holds anything.
bool is_blank_row(const SheetRow& row);

}  // namespace shortlink
