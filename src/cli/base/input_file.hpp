// The file that a command reads more than once, and what the user says about it. Main thread.
#pragma once

#include <fstream>
#include <memory>
#include <string>

#include "cli/base/command.hpp"
#include "transfer/text/read_options.hpp"

namespace shortlink::cli {

// In TMPDIR. It has no name, so nothing stays of it.
std::fstream scratch_stream();

// A stream that can seek. What comes through a pipe, or for `-` from standard input, is copied to TMPDIR first.
std::unique_ptr<std::istream> open_seekable_input(const std::string& path);

// Those that apply to any table: the encoding, the separator and the sheet.
Options table_options();
ReadOptions read_options_from(const Arguments& arguments);

// Refuses the whole file, as the API would. `consequence` starts the message.
[[noreturn]] void refuse_file(const Problem& problem, std::string_view consequence);

}  // namespace shortlink::cli
