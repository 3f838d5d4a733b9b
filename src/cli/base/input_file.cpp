#include "cli/base/input_file.hpp"

#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/base/client.hpp"
#include "core/text/text.hpp"

namespace shortlink::cli {
namespace {

[[noreturn]] void throw_for_lack_of_room(std::string_view failed) {
    throw std::runtime_error(concat("cannot ", failed, " ", std::filesystem::temp_directory_path().string(), ": ",
                                    std::strerror(errno), "; set TMPDIR to a folder with room"));
}

}  // namespace

std::fstream scratch_stream() {
    std::string path = std::filesystem::temp_directory_path() / "shortlinkctl-XXXXXX";
    const int descriptor = mkstemp(path.data());
    if (descriptor < 0) {
        throw_for_lack_of_room("make a file in");
    }
    std::fstream stream(path, std::ios::in | std::ios::out | std::ios::binary);
    unlink(path.c_str());
    close(descriptor);
    return stream;
}

std::unique_ptr<std::istream> open_seekable_input(const std::string& path) {
    auto file = std::make_unique<std::ifstream>(path == "-" ? std::ifstream() : open_input(path));
    if (path != "-" && std::filesystem::is_regular_file(path)) {
        return file;
    }
    std::istream& pipe = path == "-" ? std::cin : *file;
    auto copy = std::make_unique<std::fstream>(scratch_stream());
    std::vector<char> block(65536);
    while (*copy && pipe.read(block.data(), std::ssize(block)).gcount() > 0) {
        copy->write(block.data(), pipe.gcount());
    }
    if (!copy->flush() || pipe.bad()) {
        throw_for_lack_of_room("copy the input to");
    }
    return copy;
}

Options table_options() {
    using enum Option::Kind;
    return {
        {"encoding", "--encoding", text, "NAME", "Such as windows-1252; a byte-order mark wins; UTF-8 by default"},
        {"separator", "--separator", text, "NAME", "comma, semicolon, tab or bar; recognised unless given"},
        {"sheet", "--sheet", text, "NAME", "Of a workbook; its first by default"},
    };
}

ReadOptions read_options_from(const Arguments& arguments) {
    ReadOptions options{.partial = arguments.is_on("partial"), .on_command_line = true};
    for (const std::string_view name : read_option_names) {
        if (const Refusal refusal = arguments.has(name) ? options.set(name, arguments.text(name)) : Refusal()) {
            throw UsageError(refusal->detail);
        }
    }
    return options;
}

void refuse_file(const Problem& problem, std::string_view consequence) {
    throw ApiError(400, concat(consequence, ": ", problem.detail),
                   dump_json({{"error", describe(problem.error).name}, {"detail", problem.detail}}));
}

}  // namespace shortlink::cli
