/* Shared libraries, each loaded from a private copy of the very bytes that were hashed, so that
 * nothing done to its file can reach the code. The copy is a sealed file in memory, which needs no
 * folder that allows execution and is gone when the process is. */
#ifndef SPAR_CORE_LIBRARY_H
#define SPAR_CORE_LIBRARY_H

#include <jansson.h>

#include "core/util/file.h"

typedef struct spar_library {
    void *handle;
    spar_path path; /* Absolute. */
    uint64_t hash;
    json_t *snapshot; /* What `spar snapshot` put in it, or NULL. */

    /* Each is open, or -1. */
    int copy;
    int relocated_copy; /* What is loaded in its place, if the library names $ORIGIN. */
    int folder;         /* Stands in for a name that a search path cannot hold. */

    int users;
    struct spar_library *next;
} spar_library;

/* Asked, if a library calls a function that nothing supplies, for a better reason than that. */
typedef void spar_library_diagnosis(void *handle, spar_error *error);

/* A file is loaded once for as long as its bytes stay the same. Any thread may call these two. */
spar_library *spar_library_open(const char *path, spar_library_diagnosis *diagnose,
                                spar_error *error);
void spar_library_close(spar_library *library);

/* NULL if the loaded library has no such name. */
const void *spar_library_symbol(void *handle, const char *name);

/* Adds the bytes that were hashed. */
bool spar_library_read(const spar_library *library, spar_text *bytes, spar_error *error);

/* From now on a path keeps the library that it first led to, whatever becomes of its file, in this
 * process and in the programs that it starts. So a command plays one build from start to end. */
void spar_library_pin_paths(void);

#endif
