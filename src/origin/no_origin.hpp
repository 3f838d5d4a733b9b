// The origin of a node whose links all live in its configuration. No part that would ask it is ever started.
#pragma once

#include "origin/origin.hpp"

namespace shortlink {

class NoOrigin final : public Origin {
public:
    std::vector<LinkRead> lookup(std::span<const std::string> /*keys*/) override { refuse(); }
    Changes changes(const ChangesWanted& /*wanted*/) override { refuse(); }
    std::vector<ListedLink> scan(const ScanWanted& /*wanted*/) override { refuse(); }
    Admitted admit(const Admission& /*admission*/) override { refuse(); }
    std::vector<FileFate> upload(const ClickUpload& /*files*/) override { refuse(); }
    std::string sealing_key() override { refuse(); }

private:
    [[noreturn]] static void refuse() { throw std::logic_error("this node has neither a store nor an origin"); }
};

}  // namespace shortlink
