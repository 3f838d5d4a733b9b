#include "service/fleet/node_identity.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <fstream>
#include <tuple>

#include "core/base/crypto.hpp"
#include "core/base/open_file.hpp"
#include "core/fleet/node_report.hpp"
#include "core/text/escapes.hpp"

namespace shortlink {
namespace {

// Empty if the file holds none.
std::string first_node_id_in(const std::string& path) {
    std::ifstream file(path);
    for (std::string id; file >> id;) {
        if (is_node_id(id)) {
            return id;
        }
    }
    return {};
}

}  // namespace

std::string node_id(const Settings& settings) {
    const std::string path = settings.state_path + "/node_id";
    std::string id = first_node_id_in(path);
    if (id.empty()) {
        // Several workers may each append an id at once. All of them then take the first.
        if (const OpenFile file{open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR)}) {
            const std::string line = to_hex(random_bytes(node_id_length / 2)) + "\n";
            std::ignore = write(file.number(), line.data(), line.size());
        }
        id = first_node_id_in(path);
    }
    // A node whose disk takes no id goes by its name and its folder.
    return id.empty() ? to_hex(digest({settings.node_name, settings.state_path})).substr(0, node_id_length) : id;
}

}  // namespace shortlink
