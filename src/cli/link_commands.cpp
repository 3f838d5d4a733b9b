#include "cli/link_commands.hpp"

#include <unistd.h>

#include <iostream>
#include <nlohmann/json.hpp>
#include <span>

#include "cli/client.hpp"
#include "cli/output.hpp"
#include "core/text.hpp"
#include "core/transfer/link_file.hpp"

namespace shortlink::cli {
namespace {

constexpr std::size_t urls_per_batch = 500;
constexpr std::int64_t links_listed = 50;

// Those that the API takes as they are.
Options link_field_options() {
    using enum Option::Kind;
    return {
        {"title", "--title", text, "TEXT", "A title"},
        {"tags", "--tag", list, "TAG", "A tag; may repeat"},
        {"campaign", "--campaign", text, "NAME", "The campaign that its clicks count for"},
        {"channel", "--channel", text, "NAME", "The channel that its clicks count for"},
        {"redirect_status", "--status", number, "N", "301, 302, 307 or 308"},
        {"enabled", "--enable,!--disable", flag, "", "Let it redirect, as a new link does"},
        {"forward_query", "--forward-query,!--no-forward-query", flag, "", "Pass the visitor's query on"},
        {"starts_at", "--starts-at", text, "TIME", "A date, or a time such as 2031-01-31T12:00:00+03:00"},
        {"expires_at", "--expires-at", text, "TIME", "When it stops redirecting"},
        {"expires_in", "--expires-in", number, "SECONDS", "In place of --expires-at"},
        {"expired_url", "--expired-url", text, "URL", "Where visitors go once it has expired or is used up"},
        {"max_clicks", "--max-clicks", number, "N", "How often it can be followed"},
        {"viewers", "--viewer", list, "USER", "Only this user may follow it; may repeat"},
    };
}

Options link_setting_options() {
    using enum Option::Kind;
    return link_field_options() +
           Options{
               {"password_file", "--password-file", text, "PATH", "Visitors need the password in this file; - asks"},
               {"rules", "--rules", text, "JSON", R"(Such as [{"if":{"device":"ios"},"url":"https://..."}])"}};
}

Options creation_options() {
    using enum Option::Kind;
    return {
        {"code", "--code", text, "CODE", "An alias, in place of a generated code"},
        {"code_length", "--length", number, "N", "The length of the generated code"},
        {"generator", "--generator", text, "NAME", "random, sequence, hash or snowflake"},
        {"reuse", "!--no-reuse", flag, "", "Make a new link even if you have the same one"},
    };
}

Json read_link_settings(const Arguments& arguments, const Options& more) {
    Json fields = arguments.to_json(link_field_options() + more);
    if (arguments.has("password_file")) {
        fields["password"] = read_secret(arguments.text("password_file"), "password");
    }
    if (arguments.has("rules")) {
        if (const Refusal refusal = assign(fields["rules"], parse_json(arguments.text("rules")))) {
            throw UsageError("--rules: " + refusal->detail);
        }
    }
    return fields;
}

void print_link(const Arguments& arguments, const Json& link) {
    print_object(arguments, link,
                 {"code",       "short_url",   "url",        "title",           "tags",          "campaign",
                  "channel",    "owner",       "enabled",    "redirect_status", "forward_query", "starts_at",
                  "expires_at", "expired_url", "max_clicks", "has_password",    "viewers",       "rules",
                  "clicks",     "created_at",  "updated_at"});
}

void print_created(const Arguments& arguments, const Json& link) {
    std::cout << (arguments.is_on("json") ? dump_json(link) : as_text(link.at("short_url"))) << '\n';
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

    int flush() {
        if (!urls_.empty()) {
            send(std::exchange(urls_, {}));
        }
        return status_;
    }

private:
    struct Listed {
        std::string place;
        std::string url;
    };

    void send(std::span<const Listed> urls) {
        Json links = Json::array();
        for (const Listed& listed : urls) {
            // Null is refused, where the bytes would have been replaced.
            links.emplace_back(settings_)["url"] = is_utf8(listed.url) ? Json(listed.url) : Json();
        }
        try {
            const Json reply = client_.call({"POST", "batch", dump_json({{"links", std::move(links)}})});
            for (std::size_t i = 0; i < urls.size(); ++i) {
                report(urls[i], reply.at("results").at(i));
            }
        } catch (const ApiError& error) {
            if (error.status != 413 || urls.size() == 1) {
                throw;
            }
            send(urls.first(urls.size() / 2));
            send(urls.subspan(urls.size() / 2));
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
            add(line->number, line->text);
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
    Json settings =
        read_link_settings(arguments, creation_options() + Options{{"url", "", Option::Kind::text, "", ""}});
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
    Json changes = read_link_settings(arguments, {{"url", "", Option::Kind::text, "", ""}});
    for (std::string field : arguments.list("clear")) {
        std::replace(field.begin(), field.end(), '-', '_');
        if (changes.contains(field) && !changes[field].is_null()) {
            throw UsageError(concat(quote(field), " cannot be both set and cleared"));
        }
        changes[field] = nullptr;
    }
    if (changes.empty()) {
        throw UsageError("say what to change, as with --url or --title; --help lists all");
    }
    print_link(arguments, client.call({"PATCH", link_path(arguments.text("code")), dump_json(changes)}));
    return all_done;
}

int run_delete(Client& client, const Arguments& arguments) { return delete_each(client, arguments, "code", link_path); }

int run_list(Client& client, const Arguments& arguments) {
    const std::int64_t most = arguments.has("limit") ? arguments.number("limit") : links_listed;
    if (most == 0) {
        throw UsageError("--limit must be at least 1; --all lists every link");
    }
    print_pages(client, arguments, "links?" + arguments.to_query(list_filter_options()), "links",
                {"code", "clicks", "created_at", "enabled", "url", "title"}, arguments.is_on("all") ? 0 : most);
    return all_done;
}

}  // namespace

Options list_filter_options() {
    using enum Option::Kind;
    return {
        {"q", "-q,--search", text, "TEXT", "Part of the code, the URL, the title or a tag"},
        {"tag", "--tag", text, "TAG", "Only links with this tag"},
        {"campaign", "--campaign", text, "NAME", "Only links of this campaign"},
        {"owner", "--owner", text, "USER", "Only this user's links"},
    };
}

std::string link_path(const std::string& code) {
    if (contains(code, "://")) {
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
             creation_options() + link_setting_options(),
         run_create,
         {},
         "Example: shortlinkctl create https://example.com/sale --code spring --tag sms"},
        {{"get"}, "Show a link", {code}, run_get},
        {{"edit"},
         "Change a link",
         Options{code, {"url", "--url", text, "URL", "The destination"}} + link_setting_options() +
             Options{{"clear", "--clear", list, "FIELD", "Unset a field, such as tags, expires_at or password"}},
         run_edit,
         {},
         "Example: shortlinkctl edit spring --url https://example.com/summer --clear expires_at"},
        {{"delete"},
         "Delete links; their codes are never issued again",
         {{"code", "CODE", operands, "", "The links' codes"}},
         run_delete},
        {{"list"},
         "List links, newest first",
         list_filter_options() + Options{{"limit", "-n,--limit", number, "N", "How many; 50 by default"},
                                         {"all", "--all", flag, "", "All of them"},
                                         {"cursor", "--cursor", text, "CURSOR", "Go on where a list ended"}},
         run_list},
    };
}

}  // namespace shortlink::cli
