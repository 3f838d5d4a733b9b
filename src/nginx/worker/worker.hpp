// The module's state in one worker process. Event loop only.
#pragma once

#include <memory>

#include "nginx/conf/conf.hpp"
#include "nginx/worker/nginx_loop.hpp"
#include "node/node.hpp"

namespace shortlink {

struct Worker {
    explicit Worker(const MainConf& conf);

    NginxLoop loop;
    Node node;
    std::unique_ptr<Timer> retirement_watch;  // nginx has no hook for the start of a graceful exit.
};

void start_worker(const MainConf& conf);
void stop_worker();

// Never null while requests are served: a handler cannot be configured without a node.
extern Worker* this_worker;

}  // namespace shortlink
