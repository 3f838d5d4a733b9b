#include "cli/commands/backup_commands.hpp"

#include <cstring>
#include <filesystem>
#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/base/output.hpp"
#include "cli/base/unnamed_file.hpp"
#include "core/base/time.hpp"
#include "core/text/text.hpp"
#include "transfer/backup/backup_blocks.hpp"
#include "transfer/backup/backup_content.hpp"

namespace shortlink::cli {
namespace {

ReadBytes reader_of_unnamed(const UnnamedFile& file) {
    return [&file, start = std::size_t{0}](std::size_t size) mutable {
        std::string bytes = file.read(start, std::min(size, file.size() - start));
        start += bytes.size();
        return bytes;
    };
}

ReadBytes reader_of_stream(std::istream& in, const std::string& name) {
    return [&in, name](std::size_t size) {
        std::string bytes(size, '\0');
        if (in.read(bytes.data(), std::ssize(bytes)).bad()) {
            throw std::runtime_error(concat("cannot read ", name, ": ", std::strerror(errno)));
        }
        bytes.resize(static_cast<std::size_t>(in.gcount()));
        return bytes;
    };
}

void visit_blocks(const ReadBytes& read, const std::string& name,
                  const std::function<void(const BackupBlock&)>& visit) {
    const Refusal refusal = for_each_block(read, [&](const BackupBlock& block) {
        visit(block);
        return Refusal();
    });
    if (refusal) {
        throw std::runtime_error(concat(name, " ", refusal->detail));
    }
}

// Returns what there is to say about a sound backup.
Json examine_backup(const ReadBytes& read, const std::string& name) {
    std::optional<BackupHead> head;
    std::size_t bytes = 0;
    visit_blocks(read, name, [&](const BackupBlock& block) {
        head = bytes == 0 ? decode_backup_head(block.content) : std::move(head);
        bytes += block.bytes.size();
    });
    if (!head) {
        throw std::runtime_error(name + " is damaged: its head cannot be read");
    }
    return {{"taken_at", format_time(head->taken_at)}, {"release", head->release}, {"bytes", bytes}};
}

void report_backup(const Arguments& arguments, const Json& facts, std::string_view deed) {
    if (arguments.is_on("json")) {
        print_json(facts);
    } else {
        std::cout << deed << " the store as it was at " << as_text(facts.at("taken_at")) << "\n";
    }
}

Json download_backup(Client& client, UnnamedFile& file) {
    Progress progress;
    const auto keep = [&](std::string_view bytes) {
        file.append(bytes);
        progress.show(concat(file.size() / 1'000'000, " MB received"));
    };
    const std::string advice = "; nothing was saved, and the node's error log may have the cause";
    try {
        client.send({.method = "POST", .path = "backup", .body = "{}", .receive = keep});
    } catch (const ApiError& error) {
        if (file.size() == 0) {
            throw;
        }
        throw std::runtime_error(concat("the backup broke off after ", file.size(), " bytes", advice));
    }
    try {
        return examine_backup(reader_of_unnamed(file), "the backup that came");
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(error.what() + advice);
    }
}

void copy_backup(const UnnamedFile& file, std::ostream& out, const std::string& name) {
    visit_blocks(reader_of_unnamed(file), name, [&](const BackupBlock& block) {
        if (!(out << block.bytes).flush()) {
            throw std::runtime_error(concat("cannot write to ", name, ": ", std::strerror(errno)));
        }
    });
}

UnnamedFile temporary_backup_file() {
    const std::filesystem::path folder = std::filesystem::temp_directory_path();
    return {folder, "a temporary file in " + folder.string()};
}

int run_backup(Client& client, const Arguments& arguments) {
    const std::string name = arguments.text("output");
    if (name.empty()) {
        throw UsageError("name the file with -o, or give -o - for standard output");
    }
    if (name == "-" || (std::filesystem::exists(name) && !std::filesystem::is_regular_file(name))) {
        std::ofstream device;
        if (name != "-") {
            device.open(name, std::ios::binary);
        }
        if (!device) {
            throw std::runtime_error(concat("cannot write to ", name, ": ", std::strerror(errno)));
        }
        UnnamedFile file = temporary_backup_file();
        download_backup(client, file);
        name == "-" ? copy_backup(file, std::cout, "standard output") : copy_backup(file, device, name);
        return all_done;
    }
    const std::filesystem::path target = std::filesystem::weakly_canonical(std::filesystem::absolute(name));
    UnnamedFile file(target.parent_path(), name);
    const Json facts = download_backup(client, file);
    file.save_as(target);
    report_backup(arguments, facts, "Saved");
    return all_done;
}

void upload_backup(Client& client, const ReadBytes& read, const std::string& name, std::int64_t size) {
    Progress progress;
    std::int64_t sent = 0;
    try {
        visit_blocks(read, name, [&](const BackupBlock& block) {
            const ApiRequest request{"POST", "restore", block.bytes, "application/octet-stream", true};
            while (client.call(request).at("stage") == "emptying") {
                progress.show("deleting what an interrupted restore has left");
            }
            sent += std::ssize(block.bytes);
            progress.show_bar(sent, size, "restoring");
        });
    } catch (const std::exception&) {
        progress.clear();
        if (sent > 0) {
            complain("the restore has not ended, and the store serves nothing until one does; run it again");
        }
        throw;
    }
}

int run_restore(Client& client, const Arguments& arguments) {
    const std::string path = arguments.text("file");
    const std::string name = path == "-" ? "standard input" : path;
    std::ifstream file = path == "-" ? std::ifstream() : open_input(path);
    const ReadBytes read = reader_of_stream(path == "-" ? std::cin : file, name);
    Json facts;
    if (path != "-" && std::filesystem::is_regular_file(path)) {
        facts = examine_backup(read, name);
        file.clear();
        file.seekg(0);
        upload_backup(client, read, name, facts.at("bytes"));
    } else {
        // A pipe can be read only once.
        UnnamedFile kept = temporary_backup_file();
        visit_blocks(read, name, [&](const BackupBlock& block) { kept.append(block.bytes); });
        facts = examine_backup(reader_of_unnamed(kept), name);
        upload_backup(client, reader_of_unnamed(kept), name, facts.at("bytes"));
    }
    report_backup(arguments, facts, "Restored");
    return all_done;
}

}  // namespace

std::vector<Command> backup_commands() {
    using enum Option::Kind;
    return {
        {{"backup"},
         "Save the whole store, as it is at one moment",
         {{"output", "-o,--output", text, "PATH", "The file to write, or - for standard output"}},
         run_backup,
         {},
         "Example: shortlinkctl backup -o shortlink.backup\nThe file holds secrets, so keep it private."},
        {{"restore"},
         "Load a backup into an empty store",
         {{"file", "FILE", operand, "", "A file by the command backup, or - for standard input"}},
         run_restore},
    };
}

}  // namespace shortlink::cli
