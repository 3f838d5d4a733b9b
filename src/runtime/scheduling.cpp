#include "runtime/scheduling.hpp"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>

namespace shortlink {
namespace {

// The first version of the kernel's sched_attr, which glibc 2.36 does not declare.
struct SchedulingAttributes {
    std::uint32_t size;
    std::uint32_t policy;
    std::uint64_t flags;
    std::int32_t nice;
    std::uint32_t priority;
    std::uint64_t runtime;
    std::uint64_t deadline;
    std::uint64_t period;
};

constexpr std::uint64_t shortest_turn_nanoseconds = 100'000;

}  // namespace

void give_way_to_others() {
    const sched_param no_priority{};
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &no_priority);
}

void ask_for_short_turns() {
    SchedulingAttributes attributes{};
    if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) == 0 && attributes.policy == SCHED_OTHER) {
        attributes.runtime = shortest_turn_nanoseconds;
        syscall(SYS_sched_setattr, 0, &attributes, 0);
    }
}

}  // namespace shortlink
