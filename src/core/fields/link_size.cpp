#include "core/fields/link_size.hpp"

#include <string>
#include <variant>
#include <vector>

#include "core/fields/link_fields.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

// Null if the field is no option of that type. An option's member is always one of LinkOptions.
template <typename Value>
const Value* find_option_value(const LinkOptions& options, const LinkField& field) {
    const auto* member = std::get_if<Value Link::*>(&field.member);
    return member != nullptr && field.is_option() ? &(options.*static_cast<Value LinkOptions::*>(*member)) : nullptr;
}

std::size_t size_of_nested_options(const LinkOptions& options) {
    std::size_t size = options.preview.title.size() + options.preview.description.size() + options.preview.image.size();
    for (const Rule& rule : options.rules) {
        for (const Destination& destination : rule.destinations) {
            size += destination.url.size();
        }
    }
    return size;
}

std::size_t size_of_options(const LinkOptions& options) {
    std::size_t size = size_of_nested_options(options);
    for (const LinkField& field : link_fields()) {
        if (const auto* text = find_option_value<std::string>(options, field)) {
            size += text->size();
        } else if (const auto* list = find_option_value<std::vector<std::string>>(options, field)) {
            for (const std::string& item : *list) {
                size += item.size();
            }
        }
    }
    return size;
}

}  // namespace

Refusal check_size(const LinkOptions& options, const LinkOptions& before) {
    const std::size_t size = size_of_options(options);
    if (size <= largest_link || size <= size_of_options(before)) {
        return {};
    }
    return Problem{Error::too_large, concat("the link's destinations and texts have ", size,
                                            " bytes together; the limit is ", largest_link)}
        .because("too_large", {{"limit", largest_link}});
}

}  // namespace shortlink
