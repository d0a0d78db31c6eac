#include "tournaments/util/openmp.h"

#include "tournaments/util/system.h"

void spar_openmp_clear(char **environment) {
    /* As prefixes, they cover forms such as OMP_STACKSIZE_ALL and KMP_STACKOFFSET too. */
    static const char *const prefixes[] = {"OMP_PROC_BIND",
                                           "OMP_PLACES",
                                           "GOMP_CPU_AFFINITY",
                                           "KMP_AFFINITY",
                                           "KMP_HW_SUBSET",
                                           "KMP_PLACE_THREADS",
                                           "OMP_THREAD_LIMIT",
                                           "OMP_DYNAMIC",
                                           "OMP_MAX_ACTIVE_LEVELS",
                                           "KMP_ALL_THREADS",
                                           "KMP_MAX_THREADS",
                                           "KMP_DEVICE_THREAD_LIMIT",
                                           "KMP_LIBRARY",
                                           "OMP_STACKSIZE",
                                           "GOMP_STACKSIZE",
                                           "KMP_STACK",
                                           NULL};
    spar_environment_remove(environment, prefixes);
}
