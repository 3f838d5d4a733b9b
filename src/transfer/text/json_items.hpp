// The links in JSON that is not JSON Lines, one at a time and in bounded memory. One thread at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "core/base/problem.hpp"
#include "transfer/text/text_lines.hpp"

namespace shortlink {

// Whether a file that starts with this line is such JSON.
bool starts_json_document(const TextLine& line);

// Takes arrays of links, pages of GET v1/links and single links, in any layout and one after another. It only finds
// where each link begins and ends, and leaves that link's text to the parser, so a bad link costs no other.
class JsonItems {
public:
    using Visitor = std::function<void(const TextLine& item)>;

    explicit JsonItems(Visitor visit) : visit_(std::move(visit)) {}

    // Refuses a file that breaks off, or that is no JSON around its links.
    Refusal read(TextLines& lines);

    // Whether the last page has a next_cursor.
    bool has_next_page() const { return has_next_page_; }

private:
    Refusal take(char c);
    Refusal take_between_documents(char c);
    void keep(char c);
    bool opens_list() const;
    void end_item();
    Refusal end_document();

    Visitor visit_;
    TextLine frame_;  // The document without the items of its list.
    TextLine item_;
    std::int64_t line_ = 1;
    std::int64_t depth_ = 0;
    std::int64_t list_depth_ = 0;  // Zero outside the list.
    bool has_list_ = false;
    bool in_string_ = false;
    bool is_escaped_ = false;
    bool in_remark_ = false;
    bool has_next_page_ = false;
};

}  // namespace shortlink
