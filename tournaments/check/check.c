#include "tournaments/check/check.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "tournaments/system/system.h"

bool spar_checks_try(spar_checks *checks, int check, bool holds, const char *format, ...) {
    spar_check *item = &checks->items[check];
    item->trials++;
    if (!holds && !item->failure.message[0]) {
        char message[512];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(message, sizeof message, format, arguments);
        va_end(arguments);
        spar_error_set(&item->failure, "%s: %s", checks->place, message);
    }
    return holds;
}

bool spar_checks_passed(const spar_checks *checks) {
    for (int i = 0; i < checks->count; i++) {
        if (checks->items[i].failure.message[0]) {
            return false;
        }
    }
    return true;
}

typedef struct guarded {
    void (*suite)(spar_checks *, spar_lane *, const void *);
    spar_checks *checks;
    spar_lane *lane;
    const void *subject;
} guarded;

static void run_suite(void *context) {
    const guarded *job = context;
    dup2(STDERR_FILENO, STDOUT_FILENO);
    job->suite(job->checks, job->lane, job->subject);
}

void spar_checks_run(spar_checks *checks, const spar_check *list, int count,
                     const spar_rules *rules, double move_timeout,
                     void (*suite)(spar_checks *, spar_lane *, const void *), const void *subject) {
    spar_lanes lanes = spar_lanes_new(1, spar_record_size(rules));
    guarded job = {suite, spar_shared_new(sizeof *checks), spar_lanes_at(&lanes, 0), subject};
    memcpy(job.checks->items, list, (size_t)count * sizeof *list);
    job.checks->items[count] = (spar_check){.name = "survives", "it never crashes or hangs"};
    job.checks->count = count + 1;
    bool survived = spar_guard(job.lane, move_timeout, run_suite, &job);
    *checks = *job.checks;
    spar_checks_try(checks, count, survived, "%s", job.lane->why.message);
    spar_shared_free(job.checks, sizeof *checks);
    spar_lanes_free(&lanes);
}
