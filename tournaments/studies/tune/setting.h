/* A game parameter or an agent's option that a tuning may change, and the values that it may take.
 */
#ifndef SPAR_TUNE_SETTING_H
#define SPAR_TUNE_SETTING_H

#include <jansson.h>

#include "spar/setup.h"

enum { SPAR_MAX_SETTINGS = 64, SPAR_MAX_SETTING_VALUES = 10001 };

typedef struct spar_setting {
    const char *agent; /* NULL for a game parameter. */
    const char *name;
    json_t *current;
    json_t *values; /* In rising order, if they are numbers. */
    int start;      /* The position of the current value, or of the nearest to it. */
} spar_setting;

/* A value for each setting, as its position among that setting's values. */
typedef struct spar_pick {
    int at[SPAR_MAX_SETTINGS];
} spar_pick;

/* Reads {"min", "max", "step"} or {"values"}. `param` is NULL for a script's own option, which has
 * no type. Set `current` first, and free the setting even if this fails. */
bool spar_setting_read(spar_setting *setting, const json_t *range, const spar_param *param,
                       spar_error *error);
void spar_setting_free(spar_setting *setting);

/* How far a value is from the start, as a share of the range. Any other choice counts as 1. */
double spar_setting_change(const spar_setting *setting, int at);

/* The value at a position, or NULL if it is the current one. */
json_t *spar_setting_new_value(const spar_setting *setting, int at);

#endif
