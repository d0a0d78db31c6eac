/* What lies behind a spar_setup. */
#ifndef SPAR_CORE_SETUP_H
#define SPAR_CORE_SETUP_H

#include <stdarg.h>
#include <stdio.h>

#include "core/params/params.h"
#include "core/util/arena.h"
#include "spar/spar.h"

struct spar_setup {
    const spar_params *params;
    spar_arena *arena;
    struct spar_compiled *rules; /* Set while a game compiles, */
    spar_agent *agent;           /* or this while an agent does. */
    json_t *read;                /* The paths asked for, or NULL if nobody cares. */
    spar_error *error;
    bool failed;
};

/* Declares `name` and fills it from the printf format `last` and the arguments after it. */
#define SPAR_FORMAT_PATH(name, last)                                                               \
    char name[2 * SPAR_MAX_PARAM_PATH];                                                            \
    va_list arguments;                                                                             \
    va_start(arguments, last);                                                                     \
    vsnprintf(name, sizeof(name), last, arguments);                                                \
    va_end(arguments)

/* The value at a path, which must be of `type`. NULL, with the setup failed, if it is not. */
json_t *spar_setup_value(spar_setup *setup, spar_type type, const char *path);

#endif
