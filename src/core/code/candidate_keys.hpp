// The keys of the links that a request may reach, in the order in which they count. Any thread.
//
// Under the charset `path` they are the path with its query, the bare path, and its prefixes from the longest on.
// Under the others there is one: the path without what clings to it. No key has been checked as a code.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "core/code/code.hpp"
#include "core/code/path_code.hpp"

namespace shortlink {

// Allocates only for a path that is not ASCII.
class CandidateKeys {
public:
    // `path` is decoded, and lacks its first slash. `query` is as it was sent, and must outlive this.
    CandidateKeys(std::string_view space, std::string_view path, std::string_view query, Charset charset);

    // Goes to the first key, and then to each next one. False when none is left.
    bool next();

    // A link_key(), valid until the next call of next().
    std::string_view key() const { return {text_.data(), start_ + size_}; }

private:
    enum class Step { query, bare, prefixes, done };

    void set_path(std::string_view path);
    bool take_query();
    bool take_prefix();

    std::array<char, longest_namespace + 1 + longest_path_code> text_;
    std::size_t start_ = 0;      // Of the code.
    std::size_t size_ = 0;       // Of the code.
    std::size_t path_size_ = 0;  // Of the part of the path in which further keys are found.
    bool is_whole_ = true;       // Otherwise the path is no code, and only a prefix of it can be one.
    bool has_prefixes_;
    std::string_view query_;
    Step step_ = Step::query;
};

}  // namespace shortlink
