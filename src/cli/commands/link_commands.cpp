#include "cli/commands/link_commands.hpp"

#include <unistd.h>

#include <iostream>
#include <nlohmann/json.hpp>
#include <span>

#include "cli/base/batch_sender.hpp"
#include "cli/base/client.hpp"
#include "cli/base/output.hpp"
#include "cli/commands/link_options.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "transfer/links/file_lines.hpp"
#include "transfer/links/link_file.hpp"

namespace shortlink::cli {
namespace {

constexpr std::size_t urls_per_batch = 500;
constexpr std::int64_t items_listed = 50;

void print_link(const Arguments& arguments, const Json& link) {
    print_object(arguments, link, shown_link_fields());
    report_warnings(link);
}

void print_created(const Arguments& arguments, const Json& link) {
    std::cout << (arguments.is_on("json") ? dump_json(link) : as_text(link.at("short_url"))) << '\n';
    report_warnings(link);
}

// Prints a line for each URL, an empty one for a refused URL, so that input and output stay side by side.
class BulkCreation {
public:
    BulkCreation(Client& client, const Arguments& arguments, Json settings)
        : client_(client), arguments_(arguments), settings_(std::move(settings)) {}

    void add(std::string place, std::string url) {
        urls_.push_back({std::move(place), std::move(url)});
        // Each password costs the server a slow hash.
        if (urls_.size() == urls_per_batch || settings_.contains("password")) {
            flush();
        }
    }

    void refuse(const std::string& place, const std::string& cause) {
        flush();
        report({place, ""}, {{"error", describe(Error::too_large).name}, {"detail", cause}});
    }

    int flush() {
        sender_.send<Listed>(
            std::exchange(urls_, {}), [this](std::span<const Listed> urls) { send(urls); },
            [](const Listed& /*listed*/, const ApiError& error) { throw error; });
        return status_;
    }

private:
    struct Listed {
        std::string place;
        std::string url;

        std::size_t size() const { return url.size() + std::string_view(R"({"url":""},)").size(); }
    };

    void send(std::span<const Listed> urls) {
        Json links = Json::array();
        for (const Listed& listed : urls) {
            // Null is refused, where the bytes would have been replaced.
            links.emplace_back(settings_)["url"] = is_utf8(listed.url) ? Json(listed.url) : Json();
        }
        const Json reply = client_.call({"POST", "batch", dump_json({{"links", std::move(links)}})});
        for (std::size_t i = 0; i < urls.size(); ++i) {
            report(urls[i], reply.at("results").at(i));
        }
    }

    void report(const Listed& listed, const Json& result) {
        if (!result.contains("error")) {
            return print_created(arguments_, result);
        }
        std::cout << (arguments_.is_on("json") ? dump_json(result) : "") << '\n';
        complain(concat(listed.place, ": ", is_utf8(listed.url) ? as_text(result.at("detail")) : "it is not UTF-8"));
        status_ = something_refused;
    }

    Client& client_;
    const Arguments& arguments_;
    Json settings_;
    std::vector<Listed> urls_;
    BatchSender sender_;
    int status_ = all_done;
};

void add_standard_input(BulkCreation& creation) {
    const auto add = [&](std::int64_t number, std::string_view line) {
        if (std::string url = listed_url(line); !url.empty()) {
            creation.add(concat("line ", number), std::move(url));
        }
    };
    if (isatty(STDIN_FILENO) == 0) {
        TextLines lines(std::cin, "");
        while (const std::optional<TextLine> line = lines.next()) {
            if (line->fault == TextLine::Fault::too_long) {
                creation.refuse(concat("line ", line->number), "it " + line->describe_fault());
            } else {
                add(line->number, line->text);
            }
        }
        return;
    }
    std::cerr << "Type one URL on each line, and Ctrl-D to end.\n";
    std::string line;
    for (std::int64_t number = 1; std::getline(std::cin, line); ++number) {
        add(number, line);
        creation.flush();
    }
}

int run_create(Client& client, const Arguments& arguments) {
    const std::vector<std::string> urls = arguments.has("url") ? arguments.list("url") : std::vector<std::string>{"-"};
    if (arguments.has("code") && urls.size() > 1) {
        throw UsageError("--code names one link, so give one URL");
    }
    if (arguments.text("password_file") == "-" && urls.front() == "-") {
        throw UsageError("standard input cannot hold both the password and the URLs");
    }
    Json settings = read_fields_for_create(arguments);
    if (urls.size() == 1 && urls.front() != "-") {
        print_created(arguments, client.call({"POST", "links", dump_json(settings)}));
        return all_done;
    }
    BulkCreation creation(client, arguments, std::move(settings));
    for (const std::string& url : urls) {
        url == "-" ? add_standard_input(creation) : creation.add(quote(url), url);
    }
    return creation.flush();
}

int run_get(Client& client, const Arguments& arguments) {
    print_link(arguments, client.get(link_path(arguments.text("code"))));
    return all_done;
}

int run_edit(Client& client, const Arguments& arguments) {
    const Json changes = read_fields_for_edit(arguments);
    if (changes.empty()) {
        throw UsageError("say what to change, as with --url or --title; --help lists all");
    }
    print_link(arguments, client.call({"PATCH", link_path(arguments.text("code")), dump_json(changes)}));
    return all_done;
}

int run_delete(Client& client, const Arguments& arguments) {
    const std::string query = arguments.to_query(erase_options());
    return delete_each(client, arguments, "code", [&](const std::string& code) {
        return concat(link_path(code), query.empty() ? "" : "?", query);
    });
}

Options list_query_options() {
    return list_filter_options() +
           Options{{"sort", "--sort", Option::Kind::text, "newest|oldest|clicks", "The order"},
                   {"deleted", "--deleted", Option::Kind::flag, "", "Deleted links, the latest deletion first"}};
}

int run_list(Client& client, const Arguments& arguments) {
    const char* time = arguments.is_on("deleted") ? "deleted_at" : "created_at";
    print_pages(client, arguments, "links?" + arguments.to_query(list_query_options()), "links",
                {"code", "clicks", time, "enabled", "url", "title"}, most_listed(arguments));
    return all_done;
}

}  // namespace

Options list_filter_options() {
    using enum Option::Kind;
    return {
        {"q", "-q,--search", text, "TEXT", "Part of the code, the URL, the title or a tag"},
        {"tag", "--tag", text, "TAG", "Only links with this tag"},
        {"campaign", "--campaign", text, "NAME", "Only links of this campaign"},
        {"channel", "--channel", text, "NAME", "Only links of this channel"},
        {"external_id", "--external-id", text, "ID", "Only links with this external id"},
        {"owner", "--owner", text, "USER", "Only this user's links"},
    };
}

Options erase_options() {
    return {{"erase", "--erase", Option::Kind::flag, "", "Leave nothing of them, in history and statistics either"},
            {"free", "--free", Option::Kind::flag, "", "With --erase, for admins: let anyone take their codes"}};
}

Options paging_options() {
    using enum Option::Kind;
    return {{"limit", "-n,--limit", number, "N", "How many; 50 by default"},
            {"all", "--all", flag, "", "All of them"},
            {"cursor", "--cursor", text, "CURSOR", "Go on where a list ended"}};
}

std::int64_t most_listed(const Arguments& arguments) {
    const std::int64_t most = arguments.has("limit") ? arguments.number("limit") : items_listed;
    if (most == 0) {
        throw UsageError("--limit must be at least 1; --all lists everything");
    }
    return arguments.is_on("all") ? 0 : most;
}

std::string link_path(const std::string& code) {
    if (contains(code.substr(0, code.find('?')), "://")) {
        throw UsageError(concat("give the code alone, not the whole short URL ", quote(code)));
    }
    return "links/" + path_segment(code);
}

std::vector<Command> link_commands() {
    using enum Option::Kind;
    const Option code{"code", "CODE", operand, "", "The link's code"};
    return {
        {{"create"},
         "Shorten URLs, and print a short URL for each",
         Options{{"url", "URL", optional_operands, "", "Without any, or for -, one on each line of standard input"}} +
             link_options_for_create(),
         run_create,
         {},
         "Example: shortlinkctl create https://example.com/sale --code spring --tag sms"},
        {{"get"}, "Show a link", {code}, run_get},
        {{"edit"},
         "Change a link",
         Options{code} + link_options_for_edit(),
         run_edit,
         {},
         "Example: shortlinkctl edit spring --url https://example.com/summer --clear expires_at"},
        {{"delete"},
         "Delete links; undelete brings one back",
         Options{{"code", "CODE", operands, "", "The links' codes"}} + erase_options(),
         run_delete},
        batch_command(),
        {{"list"}, "List links, newest first", list_query_options() + paging_options(), run_list},
    };
}

}  // namespace shortlink::cli
