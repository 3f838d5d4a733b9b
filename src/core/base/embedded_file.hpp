// A file that the build has put into the module, with embed_files() in cmake/embed.cmake. Any thread.
#pragma once

#include <string_view>

namespace shortlink {

struct EmbeddedFile {
    std::string_view name;  // Relative to the folder that it came from.
    std::string_view bytes;
};

}  // namespace shortlink
