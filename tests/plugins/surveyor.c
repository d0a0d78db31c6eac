/* An agent that notes what the machine gave the thread that it runs on. */
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include <spar/agent.h>

/* Adds "PROCESS THREAD CORES STACK_BYTES" to the file 'survey'. */
static void start(spar_player *player) {
    cpu_set_t allowed;
    pthread_attr_t attributes;
    size_t stack = 0;
    FILE *file = fopen("survey", "ae");
    if (!file || sched_getaffinity(0, sizeof allowed, &allowed) != 0 ||
        pthread_getattr_np(pthread_self(), &attributes) != 0) {
        abort();
    }
    pthread_attr_getstacksize(&attributes, &stack);
    pthread_attr_destroy(&attributes);
    fprintf(file, "%d %d %d %zu\n", getpid(), gettid(), CPU_COUNT(&allowed), stack);
    fclose(file);
    /* Otherwise one thread might play every match before another starts. */
    nanosleep(&(struct timespec){0, 2000000}, NULL);
}

static spar_action act(spar_player *player) {
    return player->legal[0];
}

static const spar_agent_type agent = {
    SPAR_TABLE(spar_agent_type),
    .name = "surveyor",
    .help = "Notes its thread, cores and stack. A test agent.",
    .act = act,
    .start = start,
};

SPAR_EXPORT_AGENT(&agent);
