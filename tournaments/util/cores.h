/* How many cores the program may use. */
#ifndef SPAR_CORES_H
#define SPAR_CORES_H

#include <sys/types.h>

enum { SPAR_MAX_THREADS = 1024 };

/* OMP_NUM_THREADS if it is set, and otherwise the cores that affinity and quotas allow. */
int spar_default_threads(void);

/* The whole cores that a cgroup's cpu.max text allows, or 0 for no limit. */
int spar_quota_cores(const char *cpu_max);

/* As many of `cores` as the quotas allow. `membership` is the text of /proc/self/cgroup, and
 * `mounts` the absolute path of the folder where the hierarchies lie. */
int spar_cores_within_cgroups(int cores, const char *mounts, const char *membership);

/* The cores that a process may run on, or 0 if that is not known. Process 0 is this one. */
int spar_allowed_cores(pid_t process);

#endif
