#include "core/code/candidate_keys.hpp"

#include <algorithm>

#include "core/code/composition.hpp"
#include "core/code/pasted_code.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace shortlink {
namespace {

std::string_view start_in_utf8(std::string_view text) {
    std::size_t size = 0;
    for (std::string_view rest = text; !rest.empty() && take_code_point(rest) >= 0;) {
        size = text.size() - rest.size();
    }
    return text.substr(0, size);
}

bool has_dot_segment(std::string_view path) {
    for (std::size_t dot = path.find('.'); dot != path.npos; dot = path.find('.', dot + 1)) {
        if (dot == 0 || path[dot - 1] == '/') {
            const std::string_view segment = path.substr(dot, path.find('/', dot) - dot);
            if (segment == "." || segment == "..") {
                return true;
            }
        }
    }
    return false;
}

}  // namespace

CandidateKeys::CandidateKeys(std::string_view space, std::string_view path, std::string_view query, Charset charset)
    : has_prefixes_(charset == Charset::path), query_(has_prefixes_ ? query : std::string_view()) {
    start_ = space.copy(text_.data(), longest_namespace);
    text_[start_++] = '/';
    path = has_prefixes_ ? path : strip_pasted_tail(path, charset);
    if (std::ranges::all_of(path, [](char c) { return is_ascii(c); })) {
        set_path(path);
    } else {
        const std::string_view sound = start_in_utf8(path.substr(0, 3 * longest_path_code));
        set_path(compose(charset == Charset::any ? without_invisible(sound) : sound));
        is_whole_ = is_whole_ && sound.size() == path.size();
    }
    is_whole_ = is_whole_ && (has_prefixes_ || path_size_ > 0);
    // A path from a variable may still have these, with which its rest would climb out of a prefix's destination.
    has_prefixes_ = has_prefixes_ && !has_dot_segment(path);
}

void CandidateKeys::set_path(std::string_view path) {
    // A "?" that was sent as %3F starts no query.
    const std::string_view fitting = path.substr(0, longest_path_code);
    const auto* end = std::ranges::find_if(fitting, [](char c) { return is_control(c) || c == '?'; });
    path_size_ = std::string_view(fitting.begin(), end).copy(text_.data() + start_, fitting.size());
    is_whole_ = path_size_ == path.size() && !path.starts_with('/') && !is_prefix_code(path);
}

bool CandidateKeys::next() {
    if (step_ == Step::query) {
        step_ = Step::bare;
        if (is_whole_ && !query_.empty() && take_query()) {
            return true;
        }
    }
    if (step_ == Step::bare) {
        step_ = has_prefixes_ ? Step::prefixes : Step::done;
        if (is_whole_) {
            size_ = path_size_ > 0 ? path_size_ : root_code.copy(&text_[start_], root_code.size());
            return true;
        }
    }
    return step_ == Step::prefixes && take_prefix();
}

bool CandidateKeys::take_query() {
    if (path_size_ + 1 + query_.size() > longest_path_code) {
        return false;
    }
    const std::span<char> rest = std::span(text_).subspan(start_ + path_size_, longest_path_code - path_size_);
    rest.front() = '?';
    const std::optional<std::size_t> size = spell_query(query_, rest.subspan(1));
    size_ = path_size_ + 1 + size.value_or(0);
    return size.has_value();
}

// Each prefix is shorter than the last, so its star can overwrite the path.
bool CandidateKeys::take_prefix() {
    const std::string_view path(&text_[start_], std::min(path_size_, longest_path_code - 1));
    std::size_t star = 0;
    for (std::size_t depth = 0, slash = 0; depth < deepest_prefix && (slash = path.find('/', star)) != path.npos;
         ++depth) {
        star = slash + 1;
    }
    text_[start_ + star] = '*';
    size_ = star + 1;
    path_size_ = star > 0 ? star - 1 : 0;
    step_ = star > 0 ? Step::prefixes : Step::done;
    return true;
}

}  // namespace shortlink
