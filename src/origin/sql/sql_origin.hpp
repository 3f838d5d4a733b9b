// The origin of a node that has a database of its own.
#pragma once

#include <mutex>

#include "origin/sql/admission.hpp"
#include "origin/sql/click_intake.hpp"
#include "origin/sql/link_lister.hpp"
#include "origin/sql/link_reader.hpp"
#include "origin/sql/reload_watch.hpp"

namespace shortlink {

class SqlOrigin final : public Origin {
public:
    SqlOrigin(Store& store, Zone& zone, Commit commit, Identify identify);

    std::vector<LinkRead> lookup(std::span<const std::string> keys) override { return links_.read(keys); }
    Changes changes(const ChangesWanted& wanted) override;
    std::vector<ListedLink> scan(const ScanWanted& wanted) override;
    Admitted admit(const Admission& admission) override;
    std::vector<FileFate> upload(const ClickUpload& files) override { return clicks_.take(files); }
    std::string sealing_key() override { return clicks_.sealing_key(); }

private:
    Changes read_changes(const ChangesWanted& wanted);
    QuotaUses read_quota_uses();

    Store& store_;
    const Freshness& freshness_;
    Commit commit_;
    Identify identify_;
    LinkReader links_;
    LinkLister lister_;
    ReloadWatch reloads_;
    ClickIntake clicks_;

    // Whether any key has a quota on redirects, as of that access_version().
    std::mutex quotas_mutex_;
    Position quotas_checked_at_ = 0;
    bool has_quotas_ = false;
};

}  // namespace shortlink
