#include "cli/base/output_file.hpp"

#include <cstring>
#include <iostream>
#include <vector>

#include "core/text/text.hpp"

namespace shortlink::cli {

OutputFile::OutputFile(const std::string& name) : name_(name) {
    namespace fs = std::filesystem;
    if (is_standard_output(name)) {
        return;
    }
    if (fs::exists(name) && !fs::is_regular_file(name)) {
        device_.open(name, std::ios::binary);
        // Shows at once if it could not be opened.
        append("");
    } else {
        target_ = fs::weakly_canonical(fs::absolute(name));
        file_.emplace(target_.parent_path(), name);
    }
}

void OutputFile::append(std::string_view bytes) {
    if (file_) {
        file_->append(bytes);
    } else if (!((is_standard_output(name_) ? std::cout : device_) << bytes).flush()) {
        throw std::runtime_error(concat("cannot write to ", is_standard_output(name_) ? "standard output" : name_, ": ",
                                        std::strerror(errno)));
    }
}

void OutputFile::append(std::istream& in) {
    std::vector<char> block(65536);
    while (in.read(block.data(), std::ssize(block)).gcount() > 0) {
        append({block.data(), static_cast<std::size_t>(in.gcount())});
    }
    if (in.bad()) {
        throw std::runtime_error("a temporary file cannot be read to its end");
    }
}

void OutputFile::finish() {
    if (file_) {
        file_->save_as(target_);
    }
}

}  // namespace shortlink::cli
