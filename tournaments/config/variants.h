/* Named sets of parameters: the alternatives of `variants` and `sweep`, a pool, or sides. */
#ifndef SPAR_VARIANTS_H
#define SPAR_VARIANTS_H

#include "core/params/params.h"
#include "tournaments/schedule/tournament.h"

enum { SPAR_MAX_VARIANT_VALUES = 2000000 };

#define SPAR_VARIANT_KEYS "name|params|agents|schedule|lineups|pool|sides"

typedef struct spar_alternative {
    char *name;
    spar_params params;
    json_t *source; /* Its entry in `variants`, or NULL. */
} spar_alternative;

typedef struct spar_alternatives {
    spar_alternative *items; /* An stb_ds array. */
    int count;
    size_t values;  /* Of all their parameters. */
    bool is_sparse; /* Set before reading: each holds only the values that it sets itself. */
} spar_alternatives;

/* Always gives at least one. Free the list even if this fails. */
bool spar_alternatives_read(spar_alternatives *list, const json_t *config, const spar_params *base,
                            const char *folder, spar_error *error);

/* Adds the entries of `key`, a list or the path of a CSV file. Each may have only these `keys`. */
bool spar_alternatives_read_list(spar_alternatives *list, const json_t *config, const char *key,
                                 const char *keys, const spar_params *base, const char *folder,
                                 spar_error *error);

/* Adds one for each row of a sheet that has a column `name` and one for each parameter. Of a
 * workbook that has a tab called `tab`, which may be NULL, it reads only that. */
bool spar_alternatives_read_sheet(spar_alternatives *list, const spar_params *base,
                                  const spar_text *bytes, const char *tab, spar_error *error);
void spar_alternatives_free(spar_alternatives *list);

/* The entry of "variants" that a variant of this name comes from, swept or not, or NULL. It needs
 * no game. */
const json_t *spar_variant_entry(const json_t *config, const char *name);

/* The compiled variant of this name, or NULL with the nearest one in the error. */
const spar_variant *spar_variant_find(const spar_tournament *tournament, const char *name,
                                      spar_error *error);

#endif
