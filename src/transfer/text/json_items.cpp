#include "transfer/text/json_items.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/base/json.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

bool is_json_space(char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; }

std::string without_spaces(std::string_view text) {
    std::string kept(text);
    std::erase_if(kept, is_json_space);
    return kept;
}

Problem broken_json(std::int64_t line, std::string_view cause) {
    return {Error::invalid_request, concat("line ", line, ": ", cause)};
}

}  // namespace

bool starts_json_document(const TextLine& line) {
    const std::string start = without_spaces(line.opening());
    return start == "{" || start == "[" || start.starts_with("[{") || start.starts_with("[]") ||
           start.starts_with(R"({"links":)") || start.starts_with(R"({"next_cursor":)");
}

Refusal JsonItems::read(TextLines& lines) {
    char previous = 0;
    for (std::string_view piece; !(piece = lines.next_piece()).empty();) {
        for (const char c : piece) {
            if (Refusal refusal = depth_ == 0 ? take_between_documents(c) : take(c)) {
                return refusal;
            }
            line_ += c == '\r' || (c == '\n' && previous != '\r') ? 1 : 0;
            previous = c;
        }
    }
    if (depth_ > 0) {
        return broken_json(frame_.number, "the JSON that starts here is incomplete: the file ends before it is closed");
    }
    return {};
}

// Passes over comments, Markdown's fences, byte-order marks and the end-of-file byte of DOS.
Refusal JsonItems::take_between_documents(char c) {
    in_remark_ = c == '/' || c == '`' || (in_remark_ && c != '\n' && c != '\r');
    if (in_remark_ || is_json_space(c) || contains("\x1a\xef\xbb\xbf", {&c, 1})) {
        return {};
    }
    return c == '{' || c == '[' ? take(c) : broken_json(line_, "there is text outside the JSON");
}

Refusal JsonItems::take(char c) {
    if (in_string_) {
        in_string_ = is_escaped_ || c != '"';
        is_escaped_ = !is_escaped_ && c == '\\';
        keep(c);
        return {};
    }
    const bool closes = c == ']' || c == '}';
    if (list_depth_ > 0 && depth_ == list_depth_ && (closes || c == ',')) {
        end_item();
        if (!closes) {
            return {};
        }
        list_depth_ = 0;
    }
    const bool is_list = c == '[' && opens_list();
    keep(is_json_space(c) ? ' ' : c);
    in_string_ = c == '"';
    depth_ += static_cast<int>(c == '[' || c == '{') - static_cast<int>(closes);
    if (is_list) {
        list_depth_ = depth_;
        has_list_ = true;
    }
    return depth_ == 0 ? end_document() : Refusal();
}

void JsonItems::keep(char c) {
    TextLine& part = list_depth_ > 0 ? item_ : frame_;
    if (c == ' ' && !in_string_ && (part.text.empty() || part.text.back() == ' ')) {
        return;
    }
    if (part.text.empty()) {
        part.number = line_;
    }
    if (part.text.size() < longest_line) {
        part.text += c;
    } else {
        part.fault = TextLine::Fault::too_long;
    }
}

bool JsonItems::opens_list() const {
    if (depth_ != 1 || list_depth_ > 0) {
        return depth_ == 0;
    }
    constexpr std::size_t room_for_name = 12;
    const std::string_view frame = frame_.text;
    return without_spaces(frame.substr(frame.size() - std::min(frame.size(), room_for_name))).ends_with(R"("links":)");
}

void JsonItems::end_item() {
    if (!item_.text.empty()) {
        visit_(std::exchange(item_, {}));
    }
}

Refusal JsonItems::end_document() {
    const TextLine frame = std::exchange(frame_, {});
    if (!std::exchange(has_list_, false)) {
        visit_(frame);
        return {};
    }
    const Result<Json> page = parse_json(frame.text);
    if (!page.ok()) {
        return broken_json(frame.number, page.problem().detail);
    }
    has_next_page_ = page->contains("next_cursor") && !page->at("next_cursor").is_null();
    return {};
}

}  // namespace shortlink
