// What the user sees: results on standard output, and all else on standard error.
// Main thread, but for complain(), which any thread may call.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/base/client.hpp"
#include "cli/base/command.hpp"

namespace shortlink::cli {

// A JSON value for people. Controls are escaped, so that a title or a referrer cannot steer the terminal.
std::string as_text(const Json& value);

void complain(std::string_view message);

// Complains, and with --json also prints the API's problem.
void report_refusal(const Arguments& arguments, const ApiError& error);

// On one line.
void print_json(const Json& value);

// A column for each of the objects' fields that is named.
void print_table(const Json& objects, const std::vector<std::string>& fields);

// A line for each named field that is set; or, with --json, the object.
void print_object(const Arguments& arguments, const Json& object, const std::vector<std::string>& fields);

// The list called `name` from all pages of `path`, or its first `most` items if that is not zero. As a table, or with
// --json in the shape of one page.
void print_pages(Client& client, const Arguments& arguments, const std::string& path, const std::string& name,
                 const std::vector<std::string>& fields, std::int64_t most = 0);

// A line on standard error, if that is a terminal. It goes away with this object.
class Progress {
public:
    Progress();
    ~Progress() { clear(); }
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;

    void show(std::string_view text);
    void show_bar(std::int64_t done, std::int64_t total, std::string_view text);
    void clear();

private:
    bool on_terminal_;
    bool shown_ = false;
};

}  // namespace shortlink::cli
