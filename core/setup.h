/* What lies behind a spar_setup. */
#ifndef SPAR_CORE_SETUP_H
#define SPAR_CORE_SETUP_H

#include "core/params.h"
#include "core/pool.h"
#include "spar/spar.h"

struct spar_setup {
    const spar_params *params;
    spar_pool *pool;
    struct spar_compiled *rules; /* Set while a game compiles, */
    spar_agent *agent;           /* or this while an agent does. */
    json_t *read;                /* The paths asked for, or NULL if nobody cares. */
    spar_error *error;
    bool failed;
};

/* The value at a path, which must be of `type`. NULL, with the setup failed, if it is not. */
json_t *spar_setup_value(spar_setup *setup, spar_type type, const char *path);

#endif
