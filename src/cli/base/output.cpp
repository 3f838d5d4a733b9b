#include "cli/base/output.hpp"

#include <unistd.h>
#include <utf8proc.h>

#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/base/client.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace shortlink::cli {
namespace {

constexpr std::int64_t items_per_page = 1000;
constexpr std::size_t widest_padded_column = 60;
constexpr std::int64_t bar_width = 30;
constexpr std::string_view erase_line = "\r\x1b[K";

std::string without_controls(std::string_view text) {
    std::string safe;
    while (!text.empty()) {
        const std::string_view before = text;
        const bool is_character = take_code_point(text) >= 0;
        const std::string_view character = before.substr(0, before.size() - text.size());
        safe += is_character && !has_control(character) ? std::string(character) : percent_encode(character);
    }
    return safe;
}

std::size_t width_of(std::string_view text) {
    std::size_t width = 0;
    while (!text.empty()) {
        width += static_cast<std::size_t>(utf8proc_charwidth(take_code_point(text)));
    }
    return width;
}

using Cells = std::vector<std::vector<std::string>>;

// `widths` only grow, so that the parts of a long table line up as far as they can.
void print_aligned(const Cells& rows, std::vector<std::size_t>& widths) {
    for (const auto& row : rows) {
        widths.resize(row.size());
        for (std::size_t i = 0; i < row.size(); ++i) {
            widths[i] = std::max(widths[i], std::min(width_of(row[i]), widest_padded_column));
        }
    }
    for (const auto& row : rows) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            line += row[i] + std::string(widths[i] - std::min(widths[i], width_of(row[i])) + 2, ' ');
        }
        std::cout << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
    }
}

std::string as_label(std::string field) {
    std::replace(field.begin(), field.end(), '_', ' ');
    return field;
}

// Prints the next part of a table, with the headings if it is the first.
void print_rows(const Json& objects, const std::vector<std::string>& fields, std::vector<std::size_t>& widths) {
    Cells rows(widths.empty() ? 1 : 0);
    for (std::size_t i = 0; widths.empty() && i < fields.size(); ++i) {
        std::string& heading = rows.front().emplace_back(as_label(fields[i]));
        std::ranges::transform(heading, heading.begin(), [](char c) { return static_cast<char>(std::toupper(c)); });
    }
    for (const Json& object : objects) {
        std::vector<std::string>& row = rows.emplace_back();
        for (const std::string& field : fields) {
            const std::string text = as_text(object.value(field, Json()));
            row.push_back(text.empty() ? "-" : text);
        }
    }
    print_aligned(rows, widths);
}

}  // namespace

std::string as_text(const Json& value) {
    if (value.is_string()) {
        return without_controls(value.get_ref<const std::string&>());
    }
    if (value.is_boolean()) {
        return value.get<bool>() ? "yes" : "no";
    }
    if (value.is_number() || (value.is_array() && !value.empty() && value.front().is_structured())) {
        return without_controls(dump_json(value));
    }
    std::vector<std::string> parts;
    for (auto item = value.begin(); item != value.end(); ++item) {
        if (!item->is_null()) {
            parts.push_back((value.is_object() ? without_controls(as_label(item.key())) + " " : "") + as_text(*item));
        }
    }
    return join(parts, ", ");
}

void complain(std::string_view message) {
    std::cerr << concat(isatty(STDERR_FILENO) == 1 ? erase_line : "", "shortlinkctl: ", without_controls(message),
                        "\n");
}

void report_refusal(const Arguments& arguments, const ApiError& error) {
    if (arguments.is_on("json") && !error.problem.empty()) {
        std::cout << error.problem << '\n';
    }
    complain(error.what());
}

void print_json(const Json& value) { std::cout << dump_json(value) << '\n'; }

void print_table(const Json& objects, const std::vector<std::string>& fields) {
    std::vector<std::size_t> widths;
    print_rows(objects, fields, widths);
}

void print_object(const Arguments& arguments, const Json& object, const std::vector<std::string>& fields) {
    if (arguments.is_on("json")) {
        return print_json(object);
    }
    Cells rows;
    for (const std::string& field : fields) {
        if (const std::string text = as_text(object.value(field, Json())); !text.empty()) {
            rows.push_back({as_label(field), text});
        }
    }
    std::vector<std::size_t> widths;
    print_aligned(rows, widths);
}

void print_pages(Client& client, const Arguments& arguments, const std::string& path, const std::string& name,
                 const std::vector<std::string>& fields, std::int64_t most) {
    const bool as_json = arguments.is_on("json");
    const std::string opening = concat("{", dump_json(name), ":[");
    std::vector<std::size_t> widths;
    std::int64_t count = 0;
    Json cursor = arguments.text("cursor");
    while (cursor.is_string() && (most == 0 || count < most)) {
        const std::int64_t limit = most == 0 ? items_per_page : std::min(items_per_page, most - count);
        const std::string from = percent_encode(cursor.get<std::string>());
        const std::string_view lead = path.ends_with('?') ? "" : contains(path, "?") ? "&" : "?";
        const Json page = client.get(concat(path, lead, "limit=", limit, from.empty() ? "" : "&cursor=", from));
        const Json& items = page.at(name);
        if (as_json) {
            for (const Json& item : items) {
                std::cout << (count++ == 0 ? opening : ",") << dump_json(item);
            }
        } else {
            print_rows(items, fields, widths);
            count += std::ssize(items);
        }
        cursor = page.value("next_cursor", Json());
    }
    if (as_json) {
        std::cout << (count == 0 ? opening : "") << "],\"next_cursor\":" << dump_json(cursor) << "}\n";
    } else if (cursor.is_string()) {
        complain(concat("there may be more; add --all, or --cursor ", as_text(cursor)));
    }
}

Progress::Progress() : on_terminal_(isatty(STDERR_FILENO) == 1) {}

void Progress::show(std::string_view text) {
    if (on_terminal_) {
        std::cerr << concat(erase_line, text);
        shown_ = true;
    }
}

void Progress::show_bar(std::int64_t done, std::int64_t total, std::string_view text) {
    const std::int64_t percent = total > 0 ? std::min<std::int64_t>(done * 100 / total, 100) : 100;
    std::string bar(static_cast<std::size_t>(percent * bar_width / 100), '#');
    bar.resize(bar_width, '.');
    show(concat("[", bar, "] ", percent, "% ", text));
}

void Progress::clear() {
    if (std::exchange(shown_, false)) {
        std::cerr << erase_line;
    }
}

}  // namespace shortlink::cli
