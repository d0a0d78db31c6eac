#include "tournaments/runner/signals.h"

#include <time.h>

sigset_t spar_signals_that_stop(void) {
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    sigaddset(&stops, SIGUSR1);
    struct sigaction hangup;
    /* Under nohup, a closed terminal must not stop the night. */
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) {
        sigaddset(&stops, SIGHUP);
    }
    return stops;
}

spar_signals spar_signals_block(void) {
    spar_signals signals = {spar_signals_that_stop()};
    sigaddset(&signals.awaited, SIGCHLD);
    sigaddset(&signals.awaited, SIGTSTP);
    sigprocmask(SIG_BLOCK, &signals.awaited, &signals.before);
    return signals;
}

bool spar_signals_await(const spar_signals *signals, const spar_worker_pool *workers, bool hurry) {
    int number = sigtimedwait(&signals->awaited, NULL, &(struct timespec){0, hurry ? 0 : 5000000});
    if (number == SIGTSTP) {
        /* The children are in groups of their own, which Ctrl-Z does not reach. */
        spar_worker_pool_signal(workers, SIGSTOP);
        raise(SIGSTOP);
        spar_worker_pool_signal(workers, SIGCONT);
    }
    return number == SIGINT || number == SIGTERM || number == SIGUSR1 || number == SIGHUP;
}

void spar_signals_restore(const spar_signals *signals) {
    /* A second Ctrl-C, given while the tables were being written, has been obeyed already. A
     * caller that blocks it means to go on to another run, and must not lose it. */
    while (!sigismember(&signals->before, SIGINT) &&
           sigtimedwait(&signals->awaited, NULL, &(struct timespec){0, 0}) > 0) {
    }
    sigprocmask(SIG_SETMASK, &signals->before, NULL);
}
