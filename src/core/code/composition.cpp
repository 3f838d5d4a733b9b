#include "core/code/composition.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "core/text/text.hpp"

namespace shortlink {
namespace {

std::string in_normal_form(std::string_view utf8, utf8proc_option_t form) {
    if (std::all_of(utf8.begin(), utf8.end(), is_ascii)) {
        return std::string(utf8);
    }
    utf8proc_uint8_t* bytes = nullptr;
    const utf8proc_ssize_t size =
        utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(utf8.data()), static_cast<utf8proc_ssize_t>(utf8.size()),
                     &bytes, static_cast<utf8proc_option_t>(UTF8PROC_STABLE | form));
    const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(bytes, std::free);
    if (size < 0) {
        throw std::bad_alloc();
    }
    return {bytes, bytes + size};
}

}  // namespace

std::string compose(std::string_view utf8) { return in_normal_form(utf8, UTF8PROC_COMPOSE); }

std::string decompose(std::string_view utf8) { return in_normal_form(utf8, UTF8PROC_DECOMPOSE); }

}  // namespace shortlink
