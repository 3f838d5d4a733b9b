// What a click is filed under, and the subjects that statistics are kept for. Any thread.
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace shortlink {

// As the link had them at the time of the click.
struct ClickLabels {
    std::string_view owner{};
    std::string_view campaign{};
    std::string_view channel{};
    std::string_view tags{};  // As tag_digests() makes them.

    std::string encode() const;
    // The result refers to the bytes.
    static ClickLabels decode(std::string_view bytes);
};

// The kind is a column of its own, so no code can name another subject.
struct Subject {
    // The numbers are stored.
    enum class Kind { link = 0, selection = 1 };

    std::string space;
    Kind kind;
    std::string name;  // A link's code, or the digest of a Selection.

    auto operator<=>(const Subject&) const = default;
};

// The clicks of a namespace that have all of these labels. Each selection that a click belongs to is a subject, so any
// report reads just one.
struct Selection {
    std::optional<std::string_view> owner{};
    std::string_view campaign{};  // Empty for any, as are the next two.
    std::string_view channel{};
    std::string_view tag{};  // Its digest.

    bool holds(const ClickLabels& labels) const;
    Subject subject_in(std::string_view space) const;
};

// Each one once. They refer to the labels' bytes.
std::vector<Selection> selections_of(const ClickLabels& labels);

}  // namespace shortlink
