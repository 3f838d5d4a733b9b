#include "core/link/path_rest.hpp"

#include <algorithm>
#include <string>

#include "core/link/url.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

bool may_stand_in_path(char c) { return is_alphanumeric(c) || contains("/-._~!$&'()*+,;=:@", {&c, 1}); }

// The escape at the end of `sent`, if it is one of that byte.
std::string_view final_escape(std::string_view sent, char byte) {
    const std::string_view last = sent.substr(sent.size() - std::min<std::size_t>(sent.size(), 3));
    const bool fits = last.size() == 3 && last.front() == '%' && percent_decode(last) == std::string_view(&byte, 1);
    return fits ? last : std::string_view();
}

}  // namespace

std::optional<AroundStar> split_at_star(std::string_view destination) {
    const std::string_view head = destination.substr(0, destination.find_first_of("?#"));
    if (!head.ends_with('*')) {
        return std::nullopt;
    }
    const std::optional<UrlParts> parts = head.starts_with('/') ? std::nullopt : split_url(head);
    if (!(parts ? parts->rest : head).starts_with('/')) {
        return std::nullopt;
    }
    return AroundStar{head.substr(0, head.size() - 1), destination.substr(head.size())};
}

std::string_view rest_of_path(std::string_view path, std::string_view prefix_code) {
    // By segments, since the path may be in another case or normal form than the code.
    for (auto segments = std::ranges::count(prefix_code, '/'); segments > 0; --segments) {
        path.remove_prefix(path.find('/') + 1);
    }
    return path;
}

// From the end, where the two paths agree whatever nginx has taken out or rewritten before it.
std::string_view escape_rest(std::string_view rest, std::string_view sent_path, std::span<char> room) {
    std::size_t start = room.size();
    for (; !rest.empty(); rest.remove_suffix(1)) {
        const char byte = rest.back();
        std::string written(final_escape(sent_path, byte));
        const std::size_t sent = written.empty() ? (sent_path.ends_with(byte) ? 1 : sent_path.size()) : written.size();
        sent_path.remove_suffix(sent);
        // After the destination "/", a first slash would start a host.
        if (written.empty() && may_stand_in_path(byte) && rest != "/") {
            written = byte;
        } else if (written.empty()) {
            append_percent_escape(written, byte);
        }
        start -= written.size();
        written.copy(&room[start], written.size());
    }
    return {room.data() + start, room.size() - start};
}

}  // namespace shortlink
