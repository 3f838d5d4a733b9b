#include "nginx/http/block_wait.hpp"

#include <memory>

#include "nginx/http/suspension.hpp"
#include "nginx/worker/worker.hpp"

namespace shortlink {
namespace {

// How often a waiting request looks whether the origin has been found unreachable.
constexpr std::chrono::milliseconds block_wait_check{100};
constexpr std::chrono::seconds longest_block_wait{15};

class BlockWait final : public Suspension {
public:
    BlockWait(ngx_http_request_t* r, BlockFollower& blocks, AfterBlocks next)
        : Suspension(r), blocks_(blocks), next_(next) {}
    BlockWait(const BlockWait&) = delete;
    BlockWait& operator=(const BlockWait&) = delete;
    ~BlockWait() { unlink(); }

    ngx_int_t start() {
        blocks_.catch_up([ticket = ticket_](bool usable) {
            if (BlockWait* wait = *ticket) {
                wait->finish(usable);
            }
        });
        return suspend(block_wait_check);
    }

private:
    void finish(bool usable) noexcept {
        resume([r = request(), next = next_, usable] {
            return next(r, usable ? Refusal() : Problem{Error::unavailable, "the list of blocks could not be loaded"});
        });
    }

    void on_timeout() noexcept override {
        const bool cut_off = blocks_.is_cut_off();
        if (cut_off || loop_instant() >= deadline_) {
            finish(cut_off);
        } else {
            extend(block_wait_check);
        }
    }

    void unlink() noexcept override { *ticket_ = nullptr; }

    BlockFollower& blocks_;
    AfterBlocks next_;
    Instant deadline_ = loop_instant() + longest_block_wait;
    std::shared_ptr<BlockWait*> ticket_ = std::make_shared<BlockWait*>(this);  // Null once the request has gone on.
};

}  // namespace

ngx_int_t await_blocks(ngx_http_request_t* r, AfterBlocks next) {
    return pool_new<BlockWait>(r->pool, r, this_worker->node.redirects.blocks, next).start();
}

}  // namespace shortlink
