// Where a command's `-o` leads. A regular file appears only once it is whole. One thread at a time.
#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <string>

#include "cli/base/unnamed_file.hpp"

namespace shortlink::cli {

inline bool is_standard_output(std::string_view name) { return name.empty() || name == "-"; }

// Every member throws if the system refuses.
class OutputFile {
public:
    explicit OutputFile(const std::string& name);

    void append(std::string_view bytes);
    void append(std::istream& in);
    void finish();

private:
    std::string name_;
    std::ofstream device_;  // Such as a pipe, which cannot be replaced.
    std::filesystem::path target_;
    std::optional<UnnamedFile> file_;
};

}  // namespace shortlink::cli
