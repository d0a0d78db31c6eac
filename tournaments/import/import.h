/* Makes a results folder from another engine's CSV. docs/importing.md says what it may hold. */
#ifndef SPAR_IMPORT_H
#define SPAR_IMPORT_H

#include "tournaments/results/folder.h"

/* What a column can mean: the flag that names it, that flag's help, and the names under which it is
 * found without one. Those are a header's without its spaces and marks, the likeliest first. */
// clang-format off
#define SPAR_IMPORT_ROLES(ROLE) \
    ROLE(MATCH_ID,  "match-id",  "what a match's rows share; repeat it if that takes several", \
                                 "matchid", "gameid", "match") \
    ROLE(AGENT,     "agent",     "who played the seat", "agent") \
    ROLE(SCORE,     "score",     "from 0 to 1, or win, draw or loss", "score") \
    ROLE(OUTCOME,   "outcome",   "win, draw or loss", "outcome", "result") \
    ROLE(POINTS,    "points",    "raw points: the seat with the most wins", NULL) \
    ROLE(RANK,      "rank",      "the place in the match: the lowest wins", "rank") \
    ROLE(SEAT,      "seat",      "the order of play, as numbers or names", "seat") \
    ROLE(SEED,      "seed",      "matches that share one count as one sample", "seed") \
    ROLE(VARIANT,   "variant",   "alternatives, judged apart", "variant") \
    ROLE(POOL,      "pool",      "the map or stage", "pool", "map") \
    ROLE(SIDE,      "side",      "the seat's faction or load-out", "side", "faction") \
    ROLE(STATUS,    "status",    "ok, or the seat's fault", "status") \
    ROLE(END,       "end",       "why the match ended", "end") \
    ROLE(TICKS,     "ticks",     "the match's length", "ticks") \
    ROLE(DECISIONS, "decisions", "how often the seat acted", "decisions")
// clang-format on

#define SPAR_ROLE_CONSTANT(id, ...) SPAR_ROLE_##id,
typedef enum spar_role { SPAR_IMPORT_ROLES(SPAR_ROLE_CONSTANT) SPAR_ROLE_COUNT } spar_role;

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
