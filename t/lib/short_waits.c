// Preloaded by Stack::Clock. libfaketime does not shorten a timed wait on a condition variable, so this ends each one
// early, as a spurious wake-up. The waiter then reads the faked clock, and either goes on or waits again.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef int Wait(pthread_cond_t*, pthread_mutex_t*, clockid_t, const struct timespec*);

int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t clock,
                           const struct timespec* deadline) {
    (void)deadline;
    const long second = 1000000000;
    struct timespec soon;
    syscall(SYS_clock_gettime, clock, &soon);
    soon.tv_nsec += second / 20;
    soon.tv_sec += soon.tv_nsec / second;
    soon.tv_nsec %= second;
    Wait* const true_wait = (Wait*)dlsym(RTLD_NEXT, "pthread_cond_clockwait");
    true_wait(condition, mutex, clock, &soon);
    return 0;
}
