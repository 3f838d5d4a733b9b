// Gives each row of a sheet its destination, and the external id by which a later run finds its link again.
#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "core/base/crypto.hpp"
#include "core/text/bytes.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "transfer/links/file_lines.hpp"
#include "transfer/links/headings.hpp"
#include "transfer/sheets/sheet_task.hpp"
#include "transfer/text/cell_values.hpp"

namespace shortlink {
namespace {

constexpr std::size_t bytes_in_row_id = 12;

std::uint64_t first_number_of(const std::string& digest) {
    std::uint64_t number = 0;
    std::memcpy(&number, digest.data(), sizeof number);
    return number;
}

// A heading that is spelt exactly so wins over one that differs in case or punctuation.
Result<std::size_t> find_column(const Cells& header, std::string_view name) {
    std::vector<std::size_t> exact;
    std::vector<std::size_t> alike;
    const std::string plain = plain_heading(name);
    for (std::size_t i = 0; i < header.size(); ++i) {
        if (!is_blank_cell(header[i]) && trim(header[i]) == trim(name)) {
            exact.push_back(i);
        } else if (!plain.empty() && plain_heading(header[i]) == plain) {
            alike.push_back(i);
        }
    }
    const std::vector<std::size_t>& found = exact.empty() ? alike : exact;
    if (found.size() == 1) {
        return found.front();
    }
    return found.empty() ? missing_column(header, name)
                         : unreadable(concat("two columns are headed ", quote(name), "; rename one"))
                               .because("repeated_column", {{"column", name}});
}

class ShortenTask : public SheetTask {
public:
    ShortenTask(ShortenOptions options, ReadOptions spelling)
        : options_(std::move(options)), spelling_(std::move(spelling)) {}

    std::span<const std::string_view> headings() const override { return shortened_headings; }

    Refusal take_header(const Cells& header) override {
        header_ = header;
        parts_.clear();
        results_ = columns_of_earlier_run(header, shortened_headings);
        std::ranges::copy(columns_of_earlier_run(header, click_headings), std::back_inserter(results_));
        if (Refusal refusal = options_.url.empty() ? use_url_column() : use_url_pattern()) {
            return refusal;
        }
        return options_.id_column.empty() ? Refusal() : assign(id_column_, find_column(header, options_.id_column));
    }

    Result<Json> question(const SheetRow& row) override {
        std::string url;
        for (const UrlPart& part : parts_) {
            const Result<std::string_view> value = part.column ? value_in(row, *part.column) : std::string_view();
            if (!value.ok()) {
                return value.problem();
            }
            // A column at the very start holds a URL. Anywhere else it holds one value.
            url += part.text;
            url += url.empty() ? std::string(*value) : percent_encode(*value);
        }
        Result<std::string> id = id_column_ ? own_id(row, url) : digest_of(row, url);
        if (!id.ok()) {
            return id.problem();
        }
        Json link;
        link["url"] = std::move(url);
        link["external_id"] = std::move(*id);
        return link;
    }

private:
    struct UrlPart {
        std::string text;
        std::optional<std::size_t> column;  // Follows the text.
    };

    Refusal use_url_column() {
        Cells candidates;
        std::ranges::copy_if(header_, std::back_inserter(candidates), is_destination_heading);
        const bool has_plain_url = std::ranges::count(candidates, "url", plain_heading) > 0;
        if (options_.url_column.empty() && candidates.size() != 1 && !has_plain_url) {
            return unreadable(concat(candidates.empty() ? "no column is" : "several columns are",
                                     " headed as a destination, such as \"url\"; the sheet has ",
                                     list_headings(header_), ". Name one with ", spelling_.spell("url_column", "NAME"),
                                     ", or give all rows one with ", spelling_.spell("url", "URL")))
                .because("no_url_column");
        }
        const std::string name = !options_.url_column.empty() ? options_.url_column
                                 : has_plain_url              ? "url"
                                                              : candidates.front();
        return assign(parts_.emplace_back().column, find_column(header_, name));
    }

    Refusal use_url_pattern() {
        if (!options_.url_column.empty()) {
            return unreadable(
                concat("give either ", spelling_.spell("url", "URL"), " or ", spelling_.spell("url_column", "NAME")));
        }
        std::string_view rest = trim(options_.url);
        for (std::size_t open = rest.find('{'); open != std::string_view::npos; open = rest.find('{')) {
            const std::size_t close = rest.find('}', open);
            if (close == std::string_view::npos) {
                return field_problem("url", "has a { that is not closed; write %7B for a brace that names no column");
            }
            parts_.push_back({std::string(rest.substr(0, open)), {}});
            if (Refusal refusal =
                    assign(parts_.back().column, find_column(header_, rest.substr(open + 1, close - open - 1)))) {
                return refusal;
            }
            rest.remove_prefix(close + 1);
        }
        parts_.push_back({std::string(rest), {}});
        return {};
    }

    Result<std::string_view> value_in(const SheetRow& row, std::size_t column) const {
        const std::string_view value = trim(row.cell(column));
        const auto refuse = [&](std::string_view complaint) { return field_problem(trim(header_[column]), complaint); };
        if (value.empty()) {
            return refuse("is empty").because("required");
        }
        if (is_spreadsheet_error(value)) {
            return refuse(concat("is ", quote(value), ", which is a formula's error and no value"))
                .because("formula_error");
        }
        if (is_rounded_number(value)) {
            return refuse(concat("is ", quote(value), ", a number whose digits a spreadsheet has rounded away"))
                .because("rounded_number");
        }
        return value;
    }

    // Two rows with one id share its link, which would send one of them to the wrong place if their URLs differ.
    Result<std::string> own_id(const SheetRow& row, const std::string& url) {
        const Result<std::string_view> id = value_in(row, *id_column_);
        if (!id.ok()) {
            return id.problem();
        }
        const std::uint64_t destination = std::hash<std::string>()(url);
        if (seen_.emplace(first_number_of(digest({*id})), destination).first->second != destination) {
            return field_problem(trim(header_[*id_column_]),
                                 concat("is ", quote(*id), ", as in a row above that has another destination"),
                                 Error::conflict)
                .because("repeated_id");
        }
        return std::string(*id);
    }

    // These ids are stored, so what goes into them must stay as it is. A run on its own result gives the same ones.
    std::string digest_of(const SheetRow& row, const std::string& url) {
        ByteWriter cells;
        for (std::size_t column = 0; column < row.cells.size(); ++column) {
            const std::string_view cell = trim(row.cells[column]);
            if (!cell.empty() && std::ranges::count(results_, column) == 0) {
                cells.number(column).text(cell);
            }
        }
        const std::string whole = digest({"row", url, cells.bytes()});
        return concat(to_hex(std::string_view(whole).substr(0, bytes_in_row_id)), "-", ++seen_[first_number_of(whole)]);
    }

    ShortenOptions options_;
    ReadOptions spelling_;
    Cells header_;
    std::vector<UrlPart> parts_;
    std::optional<std::size_t> id_column_;
    std::vector<std::size_t> results_;  // The columns that earlier runs added.
    // How often each row has occurred; or with a column of ids, a hash of each id's destination.
    std::unordered_map<std::uint64_t, std::uint64_t> seen_;
};

}  // namespace

std::unique_ptr<SheetTask> shorten_task(ShortenOptions options, const ReadOptions& spelling) {
    return std::make_unique<ShortenTask>(std::move(options), spelling);
}

}  // namespace shortlink
