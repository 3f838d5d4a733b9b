// A private file that has no name, so nothing stays of it however the program ends. One thread at a time.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/base/open_file.hpp"

namespace shortlink::cli {

// Every member throws if the system refuses, with `description` in the message.
class UnnamedFile {
public:
    UnnamedFile(const std::filesystem::path& folder, std::string description);

    std::size_t size() const { return size_; }
    void append(std::string_view bytes);
    std::string read(std::size_t start, std::size_t length) const;

    // Puts the file in the place of `target` in one step. That must lie in the same folder.
    void save_as(const std::filesystem::path& target) const;

private:
    [[noreturn]] void fail(int fault) const;

    std::string description_;
    OpenFile file_;
    std::size_t size_ = 0;
};

}  // namespace shortlink::cli
