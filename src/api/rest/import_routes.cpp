// Importing a file of links.
#include <array>
#include <nlohmann/json.hpp>
#include <sstream>

#include "api/import/importer.hpp"
#include "api/rest/parameters.hpp"
#include "api/rest/routes.hpp"
#include "core/text/text.hpp"
#include "transfer/links/link_file.hpp"

namespace shortlink {
namespace {

// Bounds the time and the memory of one request.
constexpr std::int64_t most_links_in_import = 100'000;

Refusal read_import_query(const Call& call, Importer::Mode& mode, ReadOptions& options) {
    const Result<Form> query = call.query({"dry_run", "overwrite", "partial", "resume", "replay", "format", "encoding",
                                           "separator", "date_order", "timezone", "columns", "domain", "sheet"});
    if (!query.ok()) {
        return query.problem();
    }
    for (const std::string_view name : read_option_names) {
        const std::optional<std::string_view> value = find_field(*query, name);
        if (Refusal refusal = value ? options.set(name, *value) : Refusal()) {
            return refusal;
        }
    }
    for (const auto& [name, value] :
         {std::pair{"dry_run", &mode.dry_run}, {"overwrite", &mode.overwrite}, {"partial", &options.partial}}) {
        if (Refusal refusal = assign(*value, boolean_parameter(*query, name, false))) {
            return refusal;
        }
    }
    const std::optional<std::string_view> resume = find_field(*query, "resume");
    if (Refusal refusal = resume ? mode.resume(*resume) : Refusal()) {
        return refusal;
    }
    if (!find_field(*query, "replay")) {
        return {};
    }
    options.keeps_order = true;
    return mode.dry_run ? assign(mode.replayed_lines, integer_parameter(*query, "replay", 0, 0, most_links_in_import))
                        : field_problem("replay", "is only for a dry run");
}

Result<Response> post_import(Call& call) {
    Importer::Mode mode;
    ReadOptions options{.most_unpacked_bytes = most_unpacked_bytes_in_request};
    if (Refusal refusal = read_import_query(call, mode, options)) {
        return *refusal;
    }
    if (Refusal refusal = check_body_is_file(call.request)) {
        return *refusal;
    }
    std::istringstream body(call.request.body);
    Result<LinkFile> file = LinkFile::survey(body, std::move(options));
    if (!file.ok()) {
        return file.problem();
    }
    if (file->rows() > most_links_in_import) {
        return Problem{Error::too_large, concat("the file has ", file->rows(), " rows; the limit is ",
                                                most_links_in_import, ", and shortlinkctl import has none")}
            .because("too_many_rows");
    }
    Importer importer(call, mode);
    file->read([&](std::int64_t line, Result<Json> fields) { importer.add(line, std::move(fields)); });
    Json report = importer.finish(file->notes());
    report["format"] = file_format_names.at(static_cast<std::size_t>(file->format()));
    return json_response(200, report);
}

}  // namespace

std::span<const Route> import_routes() {
    static constexpr std::array routes{
        Route{"POST", "v1/import", Needs::write, post_import},
    };
    return routes;
}

}  // namespace shortlink
