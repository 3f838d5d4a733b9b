// What a location's directives say about codes, URLs and clicks. Read-only, so any thread.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace shortlink {

enum class Generator { random, sequence, hash, snowflake };
enum class Charset { any, base62, path };
enum class Alphabet { base62, readable };
enum class ClickMode { off, summary, log };
enum class AddressMode { full, masked, none };

inline constexpr std::size_t longest_code = 255;  // In characters, each of up to 4 bytes.
inline constexpr std::size_t longest_url = 65000;

class Surroundings;

struct Policy {
    int status = 302;
    Generator generator = Generator::random;
    std::size_t code_length = 7;
    std::size_t code_max_length = longest_code;
    Charset charset = Charset::any;
    Alphabet alphabet = Alphabet::base62;
    bool ignore_case = false;
    std::vector<std::string> reserved{"api", "admin", "data", "health", "metrics", "robots.txt", "favicon.ico"};
    std::size_t url_max_length = 8192;
    std::vector<std::string> schemes{"http", "https"};
    ClickMode clicks = ClickMode::summary;
    AddressMode click_address = AddressMode::masked;
    bool anonymous = false;
    bool unique_urls = true;  // In YOURLS's API.
    bool shlink_images = false;
    std::vector<std::string> cors_origins{};
    const Surroundings* surroundings = nullptr;  // Null outside nginx.
};

// Whether a code that is not quite a link's own reaches it.
inline bool reaches_other_spellings(const Policy& policy, bool link_ignores_case) {
    return policy.ignore_case || (link_ignores_case && policy.charset == Charset::path);
}

constexpr bool is_redirect_status(long status) {
    return status == 301 || status == 302 || status == 307 || status == 308;
}

constexpr bool is_permanent_status(long status) { return status == 301 || status == 308; }

inline std::optional<Generator> parse_generator(std::string_view name) {
    if (name == "random") {
        return Generator::random;
    }
    if (name == "sequence") {
        return Generator::sequence;
    }
    if (name == "hash") {
        return Generator::hash;
    }
    return name == "snowflake" ? std::optional(Generator::snowflake) : std::nullopt;
}

}  // namespace shortlink
