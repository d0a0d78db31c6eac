/* Parameter tables, and the calls that read them while a game or an agent is being compiled. */
#ifndef SPAR_SETUP_H
#define SPAR_SETUP_H

#include "spar/base.h"

SPAR_BEGIN_API

typedef enum spar_type {
    SPAR_INT = 1,
    SPAR_REAL,
    SPAR_BOOL,
    SPAR_CHOICE,
    SPAR_TEXT,
    SPAR_INT_LIST,
    SPAR_TEXT_LIST,
    /* Agents only: a script's name, path or JSON object, or "random" for no script. */
    SPAR_SCRIPT,
    /* Agents only: a personality's name, path or JSON object, or "" for none. */
    SPAR_PERSONALITY
} spar_type;

/* "seat0.<path>" may set the parameter for that seat alone. */
#define SPAR_PER_SEAT 1U
/* Data may leave the parameter out, and it is then read as 0, false or empty, and listed nowhere.
 * This suits a column that only some rows of a table use. It takes no default. */
#define SPAR_OPTIONAL 2U
/* `reserved` points to a spar_binding. SPAR_BIND sets both. */
#define SPAR_BOUND 4U

/* One parameter of a game or option of an agent. A table of them ends with {0}. Neither it nor its
 * strings are copied, so they must outlive the registry. */
typedef struct spar_param {
    /* Dotted. A "*" stands for the key of a row that data supplies, as in "towers.*.damage". */
    const char *path;
    spar_type type;
    /* The default, written as for --set. With NULL the value must come from data. Give a keyed
     * table at least one such column, so that a misspelt key is not taken for a new row. */
    const char *value;
    /* Inclusive limits of a number, or of each number in a list. Integers fit in an int. */
    double min;
    double max;
    const char *help;
    /* For SPAR_CHOICE, as in "classic|duel". */
    const char *choices;
    uint32_t flags;
    /* NULL, or set by SPAR_BIND. These lie in arrays and cannot grow, so additions hang here. */
    const void *reserved;
} spar_param;

/* Where spar_setup_read_bound puts a parameter. */
typedef struct spar_binding {
    size_t offset;
    size_t size;
} spar_binding;

/* Ends the row of a SPAR_INT that has no flags and no "*", in a table at file scope, and binds it
 * to an int in a struct: {"turns", SPAR_INT, "30", 1, 99, SPAR_BIND(rules, turns)}. */
#define SPAR_BIND(type, member)                                                                    \
    .flags = SPAR_BOUND,                                                                           \
    .reserved = (&(const spar_binding){offsetof(type, member), sizeof(((type *)0)->member)})

/* Valid only during a compile call. The first failure sticks and is reported when that call
 * returns, and a failed read gives 0 or "", so compile functions need few checks of their own. */
typedef struct spar_setup spar_setup;

/* Each path is a printf format. "seat1.<path>" gives that seat's value, or else the shared one.
 * "<list>.3" gives an item of a list. */
int spar_setup_int(spar_setup *setup, const char *path, ...) SPAR_PRINTF(2);
double spar_setup_real(spar_setup *setup, const char *path, ...) SPAR_PRINTF(2);
bool spar_setup_bool(spar_setup *setup, const char *path, ...) SPAR_PRINTF(2);

/* Reads every bound parameter into `to`, which is the struct that SPAR_BIND named. */
void spar_setup_read_bound(spar_setup *setup, void *to);

/* A SPAR_REAL times `scale`, rounded: how a game, which uses no floating point, reads 1.25. */
int spar_setup_fixed(spar_setup *setup, int scale, const char *path, ...) SPAR_PRINTF(3);

/* The position of the value among the choices, from 0. */
int spar_setup_choice(spar_setup *setup, const char *path, ...) SPAR_PRINTF(2);

/* Strings from this header's calls live as long as the thing being compiled. */
const char *spar_setup_text(spar_setup *setup, const char *path, ...) SPAR_PRINTF(2);

/* The number of items in a list or of rows in a keyed table ("towers"). */
int spar_setup_count(spar_setup *setup, const char *path, ...) SPAR_PRINTF(2);

/* The same, but the path is not a format. Outside these limits the setup fails, and it gives 0. */
int spar_setup_count_within(spar_setup *setup, const char *path, int least, int most);

/* Fails the setup if a row of the table has one of these keys, given as in "any|none". */
void spar_setup_refuse_keys(spar_setup *setup, const char *table, const char *keys);

/* The key of a row. Rows come in the order in which data first named them. */
const char *spar_setup_key(spar_setup *setup, int row, const char *path, ...) SPAR_PRINTF(3);

const char *spar_setup_format(spar_setup *setup, const char *format, ...) SPAR_PRINTF(2);

/* Zeroed memory, freed with the thing being compiled. NULL, with the setup failed, if there is
 * none. */
void *spar_setup_alloc(spar_setup *setup, size_t count, size_t size);

/* Refuses values that are each in range but do not fit together. Start the message with a path. */
void spar_setup_fail(spar_setup *setup, const char *format, ...) SPAR_PRINTF(2);
bool spar_setup_failed(const spar_setup *setup);

SPAR_END_API

#endif
