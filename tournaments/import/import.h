/* Makes a results folder from another engine's CSV. docs/importing.md says what it may hold. */
#ifndef SPAR_IMPORT_H
#define SPAR_IMPORT_H

#include "tournaments/results/folder.h"

/* What a column can mean. Each is named by the flag of the same name. */
typedef enum spar_role {
    SPAR_ROLE_MATCH_ID,
    SPAR_ROLE_AGENT,
    SPAR_ROLE_SCORE,
    SPAR_ROLE_OUTCOME,
    SPAR_ROLE_POINTS,
    SPAR_ROLE_RANK,
    SPAR_ROLE_SEAT,
    SPAR_ROLE_SEED,
    SPAR_ROLE_VARIANT,
    SPAR_ROLE_POOL,
    SPAR_ROLE_SIDE,
    SPAR_ROLE_STATUS,
    SPAR_ROLE_END,
    SPAR_ROLE_TICKS,
    SPAR_ROLE_DECISIONS,
    SPAR_ROLE_COUNT
} spar_role;

const char *spar_role_flag(spar_role role);

typedef struct spar_import_options {
    const char *file;
    const char *game; /* Or NULL. */
    /* For each role: a column's name, "-" for none, or NULL for the usual one if it is there. */
    const char *columns[SPAR_ROLE_COUNT];
    const char *const *more_ids; /* Further columns that tell matches apart, ended by NULL. */
    bool is_cooperative;
    bool skips_incomplete;
    bool splits_seats;
} spar_import_options;

/* Writes matches.csv, ids.csv and run.json. It touches `out` only once the whole file has proved
 * sound, and moves an earlier import aside. `folder` says where, and is left unlocked. */
spar_exit spar_import(const spar_import_options *options, const char *out, spar_folder *folder,
                      spar_error *error);

#endif
