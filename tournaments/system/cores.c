#include "tournaments/system/cores.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/file.h"
#include "core/text.h"

int spar_allowed_cores(pid_t process) {
    cpu_set_t allowed;
    return sched_getaffinity(process, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 0;
}

int spar_quota_cores(const char *cpu_max) {
    char *rest = NULL;
    long quota = strtol(cpu_max, &rest, 10);
    long period = strtol(rest, NULL, 10);
    return quota > 0 && period > 0 ? (int)((quota + period - 1) / period) : 0;
}

static void read_into(const char *folder, const char *name, spar_text *text) {
    spar_error ignored;
    spar_path path = spar_path_join(folder, name);
    spar_file_read_bytes(path.text, 1 << 20, text, &ignored);
}

static int within_quota(int cores, spar_text *cpu_max) {
    int quota = spar_quota_cores(spar_text_string(cpu_max));
    spar_text_free(cpu_max);
    return quota && quota < cores ? quota : cores;
}

/* OpenMP runtimes ignore CPU quotas. Any group above ours may hold one. */
static int within_cgroups(int cores) {
    spar_text text = {0};
    read_into("/proc/self", "cgroup", &text);
    const char *own = strstr(spar_text_string(&text), "0::/");
    spar_path group;
    snprintf(group.text, sizeof group.text, "/sys/fs/cgroup%.*s",
             own ? (int)strcspn(own + 3, "\n") : 0, own ? own + 3 : "");
    spar_text_free(&text);
    for (; spar_string_starts(group.text, "/sys/fs/cgroup"); group = spar_path_folder(group.text)) {
        read_into(group.text, "cpu.max", &text);
        cores = within_quota(cores, &text);
    }
    read_into("/sys/fs/cgroup/cpu", "cpu.cfs_quota_us", &text);
    read_into("/sys/fs/cgroup/cpu", "cpu.cfs_period_us", &text);
    return within_quota(cores, &text);
}

int spar_default_threads(void) {
    const char *asked = getenv("OMP_NUM_THREADS");
    long threads = asked ? strtol(asked, NULL, 10) : 0;
    if (threads < 1) {
        int allowed = spar_allowed_cores(0);
        threads = within_cgroups(allowed ? allowed : (int)sysconf(_SC_NPROCESSORS_ONLN));
    }
    return threads < SPAR_MAX_THREADS ? (int)threads : SPAR_MAX_THREADS;
}
