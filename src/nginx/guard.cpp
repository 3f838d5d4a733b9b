#include "nginx/guard.hpp"

#include <algorithm>

#include "api/api.hpp"
#include "api/credentials.hpp"
#include "cache/rate_counters.hpp"
#include "core/bytes.hpp"
#include "nginx/error_page.hpp"
#include "nginx/handlers.hpp"
#include "nginx/request.hpp"
#include "nginx/response.hpp"
#include "nginx/suspension.hpp"
#include "nginx/worker.hpp"
#include "service/access.hpp"

namespace shortlink {
namespace {

// How often a request that waits for the blocks looks whether the store has been found unreachable.
constexpr std::chrono::milliseconds block_wait_check{100};
constexpr std::chrono::seconds longest_block_wait{15};
constexpr std::chrono::seconds viewer_check_slack{1};

class BlockWait final : public Suspension {
public:
    explicit BlockWait(ngx_http_request_t* r) : Suspension(r) {}
    BlockWait(const BlockWait&) = delete;
    BlockWait& operator=(const BlockWait&) = delete;
    ~BlockWait() { unlink(); }

    ngx_int_t start() {
        this_worker->node.access->blocks.catch_up([ticket = ticket_](bool usable) {
            if (BlockWait* wait = *ticket) {
                wait->finish(usable);
            }
        });
        return suspend(block_wait_check);
    }

private:
    void finish(bool usable) noexcept {
        resume([r = request(), usable] {
            const Handler& handler = location_conf(r).handler;
            if (usable) {
                return handler.serve(r);
            }
            const Problem problem{Error::unavailable, "the list of blocks could not be loaded"};
            return handler.protocol != nullptr ? send_response(r, handler.protocol->refuse(read_request(r), problem))
                                               : send_error_page(r, problem);
        });
    }

    void on_timeout() noexcept override {
        const bool cut_off = this_worker->node.access->blocks.is_cut_off();
        if (cut_off || loop_instant() >= deadline_) {
            finish(cut_off);
        } else {
            extend(block_wait_check);
        }
    }

    void unlink() noexcept override { *ticket_ = nullptr; }

    Instant deadline_ = loop_instant() + longest_block_wait;
    std::shared_ptr<BlockWait*> ticket_ = std::make_shared<BlockWait*>(this);  // Null once the request has gone on.
};

// Empty on a Unix socket.
std::optional<IpRange> client_address_of(const ngx_http_request_t* r) {
    const sockaddr* address = r->connection->sockaddr;
    if (address->sa_family == AF_INET) {
        const in_addr& ipv4 = reinterpret_cast<const sockaddr_in*>(address)->sin_addr;
        return IpRange::of_address({reinterpret_cast<const char*>(&ipv4), sizeof ipv4});
    }
    if (address->sa_family == AF_INET6) {
        const in6_addr& ipv6 = reinterpret_cast<const sockaddr_in6*>(address)->sin6_addr;
        return IpRange::of_address({reinterpret_cast<const char*>(&ipv6), sizeof ipv6});
    }
    return std::nullopt;
}

Credentials credentials_of(const ngx_http_request_t* r) {
    Credentials credentials;
    for_each_header(r, [&](std::string_view name, std::string_view value) { credentials.read_header(name, value); });
    return credentials;
}

// An admin who has blocked their own address can still lift the block.
bool is_admin_at_blocks(ngx_http_request_t* r, const LocationConf& conf) {
    return conf.handler.protocol == &rest_protocol && path_after_prefix(r, conf).starts_with("v1/blocks") &&
           this_worker->node.access->admits_admin_key(credentials_of(r).header_key(), view(r->connection->addr_text));
}

// Empty for a request that the limit does not count, as its key is empty.
std::optional<std::uint64_t> limit_counter_of(ngx_http_request_t* r, const Limit& limit) {
    const IpRange subscriber = client_address_of(r).value_or(IpRange()).subscriber();
    const std::string_view key = limit.key != nullptr ? evaluate(r, limit.key) : subscriber.as_bytes();
    if (key.empty()) {
        return std::nullopt;
    }
    const Zone& zone = this_worker->node.zone;
    const std::array<std::uint64_t, 2> both{zone.hash(limit.text), zone.hash(key)};
    return zone.hash({reinterpret_cast<const char*>(both.data()), sizeof both});
}

// Limits with a ban count every request. The others count only what is let in.
Refusal apply_limits(ngx_http_request_t* r, std::span<const Limit> limits) {
    RateCounters counters(this_worker->node.zone.rate_memory());
    const auto count = [&](const Limit& limit) {
        const std::optional<std::uint64_t> counter = limit_counter_of(r, limit);
        return counter ? counters.count(*counter, {limit.requests, limit.period, limit.ban}, loop_instant())
                       : std::chrono::seconds();
    };
    const auto bans = [](const Limit& limit) { return limit.ban.count() > 0; };

    std::chrono::seconds wait{};
    for (const Limit& limit : limits) {
        wait = bans(limit) ? std::max(wait, count(limit)) : wait;
    }
    if (wait.count() > 0) {
        return Problem{Error::blocked, "this client sent too many requests, and is banned for a while", {}, wait};
    }
    std::size_t passed = 0;
    while (passed < limits.size() && (bans(limits[passed]) || (wait = count(limits[passed])).count() == 0)) {
        ++passed;
    }
    if (passed == limits.size()) {
        return {};
    }
    for (const Limit& limit : limits.first(passed)) {
        if (const std::optional<std::uint64_t> counter = bans(limit) ? std::nullopt : limit_counter_of(r, limit)) {
            counters.refund(*counter);
        }
    }
    return Problem{Error::too_many_requests, "this client sent too many requests; try again later", {}, wait};
}

bool lists_viewer(const Record& record, std::string_view name) {
    for (ByteReader viewers(record.viewers); !name.empty() && !viewers.at_end();) {
        if (viewers.text() == name) {
            return true;
        }
    }
    return false;
}

ngx_int_t refuse_stranger(Visit& visit, Error error) {
    return refuse_visit(visit, {error, "this link is private, and opens only for its viewers"});
}

ngx_int_t admit_viewer(Visit& visit, const Result<Caller>& caller) {
    if (!caller && caller.problem().error == Error::too_many_requests) {
        return refuse_visit(visit, caller.problem());
    }
    return caller && lists_viewer(visit.record, caller->name) ? pass_gates(visit)
                                                              : refuse_stranger(visit, Error::wrong_key);
}

Verdict check_viewer(Visit& visit) {
    Node& node = this_worker->node;
    const BlockFollower& blocks = node.access->blocks;
    if (visit.stale || blocks.is_cut_off()) {
        return refuse_visit(visit, {Error::unavailable, "this link is private, and the store does not answer"});
    }
    const std::string_view name = evaluate(visit.r, visit.conf.viewer);
    if (lists_viewer(visit.record, name) && !blocks.list().blocks_user(name) && !blocks.list().is_deleted_user(name)) {
        return {};
    }
    const std::string key(credentials_of(visit.r).key());
    if (key.empty()) {
        return refuse_stranger(visit, Error::missing_key);
    }
    // The thread only carries the visit's address, to a continuation that runs only while the request lives.
    const auto work = [&node, &visit, key,
                       client = std::string(view(visit.r->connection->addr_text))]() -> Continuation {
        return [&visit, caller = node.access->authenticate(key, client)](ngx_http_request_t* /*r*/) {
            return admit_viewer(visit, caller);
        };
    };
    const auto refuse = [&visit](ngx_http_request_t* /*r*/, const Problem& problem) {
        return refuse_visit(visit, problem);
    };
    return run_job(visit.r, node.visitor_lane, {work, refuse, node.settings.store.timeout + viewer_check_slack});
}

}  // namespace

Verdict await_blocks(ngx_http_request_t* r) {
    const BlockFollower& blocks = this_worker->node.access->blocks;
    if (blocks.is_level() || blocks.is_cut_off()) {
        return {};
    }
    const Handler& handler = location_conf(r).handler;
    if (handler.serve != serve_redirect && handler.protocol == nullptr) {
        return {};
    }
    return pool_new<BlockWait>(r->pool, r).start();
}

Refusal admit_client(ngx_http_request_t* r, const LocationConf& conf) {
    const BlockList& blocks = this_worker->node.access->blocks.list();
    if (blocks.has(Block::Kind::address)) {
        const std::optional<IpRange> address = client_address_of(r);
        if (address && blocks.blocks_address(*address) && !is_admin_at_blocks(r, conf)) {
            return Problem{Error::blocked, "this address is blocked"};
        }
    }
    return conf.limits.empty() ? Refusal() : apply_limits(r, conf.limits);
}

Verdict access_gate(Visit& visit) {
    const Access& access = *this_worker->node.access;
    const BlockList& blocks = access.blocks.list();
    if (blocks.blocks_user(visit.record.owner) || blocks.blocks_url(visit.destination)) {
        return refuse_visit(visit, {Error::forbidden, "this link has been blocked"});
    }
    if (const std::chrono::seconds wait = access.quotas.wait(visit.record.key_id, loop_time()); wait.count() > 0) {
        return refuse_visit(visit,
                            {Error::too_many_requests, "this link has used up its quota of redirects", {}, wait});
    }
    return visit.record.viewers.empty() ? Verdict() : check_viewer(visit);
}

}  // namespace shortlink
