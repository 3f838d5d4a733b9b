// Reading a directive's arguments, with errors that give the value and the mend. While nginx parses.
#pragma once

#include <chrono>
#include <initializer_list>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/net/address.hpp"
#include "nginx/base/ngx.hpp"

namespace shortlink {

// Fails `nginx -t`.
class ConfigError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// One argument, or the value of one `name=value`. A reader that cannot make sense of it throws ConfigError.
class Argument {
public:
    Argument(ngx_conf_t* cf, std::string_view whole, std::string_view value) : cf_(cf), whole_(whole), value_(value) {}

    std::string text() const { return std::string(value_); }
    bool is(std::string_view word) const { return value_ == word; }
    Argument part(std::string_view value) const { return {cf_, whole_, value}; }
    [[noreturn]] void refuse(std::string_view mend) const;

    std::int64_t integer(std::int64_t least, std::int64_t most) const;
    bool flag() const;
    // The word's place in the list.
    std::size_t choice(std::initializer_list<std::string_view> words) const;
    std::size_t size(std::size_t least) const;
    std::chrono::milliseconds time() const;
    std::chrono::seconds seconds() const;
    std::optional<std::chrono::seconds> seconds_or_off() const;
    Address address() const;
    ngx_http_complex_value_t* with_variables() const;
    // Relative to nginx's prefix, as data is.
    std::string data_path() const;
    // Relative to the configuration's folder, as certificates are. The file must be readable.
    std::string readable_path() const;
    // All of that file, such as a certificate or a key that the workers may not read.
    std::string text_from_file() const;
    // The same for a file of PEM certificates.
    std::string authorities_path() const;
    // That file's one line, without the white space around it.
    std::string secret_from_file() const;
    // That file's lines, likewise. Blank ones are passed over, and in a file of several lines so are comments.
    std::vector<std::string> keys_from_file() const;

private:
    std::string full_path(bool beside_configuration) const;

    ngx_conf_t* cf_;
    std::string_view whole_;
    std::string_view value_;
};

class Arguments {
public:
    // Without `known` options, `=` has no meaning.
    explicit Arguments(ngx_conf_t* cf, std::initializer_list<std::string_view> known = {});

    const std::vector<Argument>& plain() const { return plain_; }
    const Argument& first() const;
    std::optional<Argument> option(std::string_view name) const;
    Argument required(std::string_view name) const;
    // For directives that take only options.
    void refuse_plain() const;

private:
    ngx_conf_t* cf_;
    std::string known_;
    std::vector<Argument> plain_;
    std::map<std::string_view, Argument> options_;
};

std::string_view directive_name(const ngx_conf_t* cf);

}  // namespace shortlink
