#include "nginx/directives/arguments.hpp"

#include <algorithm>
#include <fstream>
#include <span>

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "redis/protocol/tls.hpp"

namespace shortlink {
namespace {

constexpr std::size_t longest_secret = 4096;
constexpr std::size_t largest_text_file = std::size_t{1} << 20U;

std::string first_bytes_of(const std::string& path, std::size_t most) {
    std::string content(most, '\0');
    std::ifstream file(path, std::ios::binary);
    content.resize(static_cast<std::size_t>(file.read(content.data(), static_cast<std::streamsize>(most)).gcount()));
    return content;
}

}  // namespace

std::string_view directive_name(const ngx_conf_t* cf) { return view(*static_cast<ngx_str_t*>(cf->args->elts)); }

void Argument::refuse(std::string_view mend) const {
    throw ConfigError(concat("invalid value ", quote(whole_), " in ", quote(directive_name(cf_)), ": ", mend));
}

std::int64_t Argument::integer(std::int64_t least, std::int64_t most) const {
    const std::optional<std::int64_t> number = parse_integer(value_);
    if (!number || *number < least || *number > most) {
        refuse(concat("use a whole number from ", least, " to ", most));
    }
    return *number;
}

bool Argument::flag() const { return choice({"on", "off"}) == 0; }

std::size_t Argument::choice(std::initializer_list<std::string_view> words) const {
    const auto* found = std::find(words.begin(), words.end(), value_);
    if (found == words.end()) {
        refuse("use one of " + join({words.begin(), words.end()}, ", "));
    }
    return static_cast<std::size_t>(found - words.begin());
}

std::size_t Argument::size(std::size_t least) const {
    ngx_str_t text = to_ngx(value_);
    const off_t bytes = ngx_parse_offset(&text);
    if (bytes == NGX_ERROR || static_cast<std::size_t>(bytes) < least) {
        refuse(concat("use a size of at least ",
                      least % (1U << 20U) == 0 ? concat(least >> 20U, "m") : concat(least >> 10U, "k"),
                      ", such as 64m"));
    }
    return static_cast<std::size_t>(bytes);
}

std::chrono::milliseconds Argument::time() const {
    ngx_str_t text = to_ngx(value_);
    const ngx_int_t parsed = ngx_parse_time(&text, 0);
    if (parsed <= 0 || std::chrono::milliseconds(parsed) > std::chrono::years(100)) {
        refuse("use a time above zero, such as 250ms, 5s or 24h");
    }
    return std::chrono::milliseconds(parsed);
}

std::chrono::seconds Argument::seconds() const {
    ngx_str_t text = to_ngx(value_);
    const ngx_int_t parsed = ngx_parse_time(&text, 1);
    if (parsed <= 0 || std::chrono::seconds(parsed) > std::chrono::years(100)) {
        refuse("use a time of at least a second, such as 90s, 12h or 30d");
    }
    return std::chrono::seconds(parsed);
}

std::optional<std::chrono::seconds> Argument::seconds_or_off() const {
    if (is("0") || is("0s")) {
        return std::chrono::seconds(0);
    }
    return is("off") ? std::nullopt : std::optional(seconds());
}

Address Argument::address() const {
    const std::optional<Address> address = parse_address(value_);
    if (!address) {
        refuse("use host:port, [v6]:port or unix:PATH");
    }
    return *address;
}

ngx_http_complex_value_t* Argument::with_variables() const {
    ngx_str_t text = to_ngx(value_);
    ngx_http_compile_complex_value_t compilation{};
    compilation.cf = cf_;
    compilation.value = &text;
    compilation.complex_value = &pool_new<ngx_http_complex_value_t>(cf_->pool);
    if (ngx_http_compile_complex_value(&compilation) != NGX_OK) {
        refuse("write variables as $name or ${name}");
    }
    return compilation.complex_value;
}

std::string Argument::full_path(bool beside_configuration) const {
    if (value_.empty()) {
        refuse("name a path");
    }
    ngx_str_t path = to_ngx(value_);
    if (ngx_conf_full_name(cf_->cycle, &path, beside_configuration ? 1 : 0) != NGX_OK) {
        throw std::bad_alloc();
    }
    return std::string(view(path));
}

std::string Argument::data_path() const { return full_path(false); }

std::string Argument::readable_path() const {
    std::string path = full_path(true);
    std::ifstream file(path);
    file.peek();
    if (!file.is_open() || file.bad()) {
        refuse(concat("cannot read ", path, ": ", std::generic_category().message(errno)));
    }
    return path;
}

std::string Argument::text_from_file() const {
    std::string content = first_bytes_of(readable_path(), largest_text_file + 1);
    if (content.size() > largest_text_file) {
        refuse("the file must not be larger than 1 MB");
    }
    return content;
}

std::string Argument::secret_from_file() const {
    const std::string content = first_bytes_of(readable_path(), longest_secret + 1);
    const std::string_view secret = trim(content);
    if (secret.empty() || content.size() > longest_secret || has_control(secret)) {
        refuse("the file must hold one line of at most 4,096 bytes, and must not be empty");
    }
    return std::string(secret);
}

std::vector<std::string> Argument::keys_from_file() const {
    const std::string content = text_from_file();
    const bool has_several_lines = contains(trim(content), "\n");
    std::vector<std::string> keys;
    std::size_t number = 0;
    for (const std::string_view line : split(content, '\n')) {
        ++number;
        const std::string_view key = trim(line);
        if (key.empty() || (has_several_lines && key.starts_with('#'))) {
            continue;
        }
        if (key.size() > longest_secret || has_control(key)) {
            refuse(concat("line ", number, " is no key; write one a line, as UTF-8 text of at most 4,096 bytes"));
        }
        keys.emplace_back(key);
    }
    if (keys.empty()) {
        refuse("the file holds no key; write one a line");
    }
    return keys;
}

std::string Argument::authorities_path() const {
    std::string path = readable_path();
    try {
        const TlsTrust trust(path);
    } catch (const std::runtime_error&) {
        refuse("name a file of PEM certificates");
    }
    return path;
}

Arguments::Arguments(ngx_conf_t* cf, std::initializer_list<std::string_view> known)
    : cf_(cf), known_(join({known.begin(), known.end()}, "=, ") + "=") {
    for (const ngx_str_t raw : std::span(static_cast<ngx_str_t*>(cf->args->elts), cf->args->nelts).subspan(1)) {
        const std::string_view whole = view(raw);
        const std::size_t equals = known.size() == 0 ? std::string_view::npos : whole.find('=');
        if (equals == std::string_view::npos) {
            plain_.emplace_back(cf, whole, whole);
            continue;
        }
        // Only the name is shown: the value of a misspelt option may be a password.
        const std::string_view name = whole.substr(0, equals);
        const Argument shown(cf, whole.substr(0, equals + 1), {});
        if (std::find(known.begin(), known.end(), name) == known.end()) {
            shown.refuse("the options are " + known_);
        }
        if (!options_.try_emplace(name, cf, whole, whole.substr(equals + 1)).second) {
            shown.refuse("give it only once");
        }
    }
}

const Argument& Arguments::first() const {
    if (plain_.empty()) {
        throw ConfigError(concat(quote(directive_name(cf_)), " needs a value before its options"));
    }
    return plain_.front();
}

std::optional<Argument> Arguments::option(std::string_view name) const {
    const auto found = options_.find(name);
    return found == options_.end() ? std::nullopt : std::optional(found->second);
}

Argument Arguments::required(std::string_view name) const {
    const std::optional<Argument> found = option(name);
    if (!found || found->is("")) {
        throw ConfigError(concat(quote(directive_name(cf_)), " needs ", name, "="));
    }
    return *found;
}

void Arguments::refuse_plain() const {
    if (!plain_.empty()) {
        plain_.front().refuse("the options are " + known_);
    }
}

}  // namespace shortlink
