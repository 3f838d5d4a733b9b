// The start of a User-Agent in lower case, for looking for words in it. Any thread; never allocates.
#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>
#include <string_view>

#include "core/text/text.hpp"

namespace shortlink {

class AgentText {
public:
    explicit AgentText(std::string_view user_agent) : size_(std::min(user_agent.size(), buffer_.size())) {
        std::transform(user_agent.begin(), user_agent.begin() + size_, buffer_.begin(), to_lower);
    }

    std::string_view text() const { return {buffer_.data(), size_}; }

    bool has_any(std::initializer_list<std::string_view> words) const {
        return std::any_of(words.begin(), words.end(), [&](std::string_view word) { return contains(text(), word); });
    }

    bool starts_with_any(std::initializer_list<std::string_view> words) const {
        return std::any_of(words.begin(), words.end(), [&](std::string_view word) { return text().starts_with(word); });
    }

private:
    std::array<char, 512> buffer_{};  // Real ones are far shorter.
    std::size_t size_;
};

}  // namespace shortlink
