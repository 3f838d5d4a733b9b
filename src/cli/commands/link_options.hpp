// A link's fields as options and as lines of output, made from the table of those fields. Main thread.
#pragma once

#include "cli/base/command.hpp"

namespace shortlink::cli {

// Has no --url, since `create` takes its URLs as operands.
Options link_options_for_create();
Options link_options_for_edit();

// The fields that were given, as the API takes them. Both read a password's file.
Json read_fields_for_create(const Arguments& arguments);
Json read_fields_for_edit(const Arguments& arguments);

// On standard error. Takes the answer to a create or an edit.
void report_warnings(const Json& link);

// In the order in which they are printed.
std::vector<std::string> shown_link_fields();

}  // namespace shortlink::cli
