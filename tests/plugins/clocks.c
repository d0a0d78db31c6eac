/* No plug-in: it is preloaded, to make the clocks do what a test cannot wait for. */
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved. */
__attribute__((visibility("default"))) int clock_gettime(clockid_t clock, struct timespec *time) {
    int status = (int)syscall(SYS_clock_gettime, clock, time);
    /* Only these two count a suspend, here of two days. */
    if ((clock == CLOCK_REALTIME || clock == CLOCK_BOOTTIME) && access("slept", F_OK) == 0) {
        time->tv_sec += 2 * 86400;
    }
    /* A process that gets a core for a millionth of the time. Other processes' clocks are below 0.
     */
    if (getenv("CROWDED") && (clock < 0 || clock == CLOCK_PROCESS_CPUTIME_ID)) {
        *time = (struct timespec){0, time->tv_sec * 1000 + time->tv_nsec / 1000000};
    }
    return status;
}
