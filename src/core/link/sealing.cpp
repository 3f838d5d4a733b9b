#include "core/link/sealing.hpp"

#include <algorithm>
#include <functional>
#include <vector>

namespace shortlink {
namespace {

// No destination can look like this.
constexpr std::string_view sealed_url = "(sealed)";
// One empty name, which no visitor has.
constexpr std::string_view sealed_viewers{"\0", 1};

struct StandIn {
    std::string_view field;  // A view into the record.
    std::string_view text;
};

// Empty fields stay empty.
std::string with_stand_ins(std::string_view record, std::vector<StandIn> stand_ins) {
    std::erase_if(stand_ins, [](const StandIn& each) { return each.field.empty(); });
    std::ranges::sort(stand_ins, std::less(), [](const StandIn& each) { return each.field.data(); });
    ByteWriter out;
    const char* rest = record.data();
    for (const auto& [field, text] : stand_ins) {
        const std::size_t size_of_length = ByteWriter().number(field.size()).bytes().size();
        out.raw({rest, field.data() - size_of_length}).text(text);
        rest = field.data() + field.size();
    }
    return out.raw({rest, record.data() + record.size()}).take();
}

}  // namespace

std::string sealed_record(std::string_view record) {
    Record link;
    if (!decode_record(record, link) || link.viewers.empty()) {
        return sealed_for_viewer(record);
    }
    return with_stand_ins(
        record,
        {{link.url, sealed_url}, {link.rules, {}}, {link.expired_url, sealed_url}, {link.viewers, sealed_viewers}});
}

// A link that has ended leads to its expired_url without asking for the password.
std::string sealed_for_viewer(std::string_view record) {
    Record link;
    if (!decode_record(record, link) || !link.has_password) {
        return std::string(record);
    }
    return with_stand_ins(record, {{link.url, sealed_url}, {link.rules, {}}});
}

bool is_sealed(const Record& record) { return record.url == sealed_url; }

}  // namespace shortlink
