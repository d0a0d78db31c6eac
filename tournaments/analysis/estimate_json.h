/* An estimate as the members of a JSON object. */
#ifndef SPAR_ESTIMATE_JSON_H
#define SPAR_ESTIMATE_JSON_H

#include "tournaments/stats/interval.h"
#include "tournaments/util/json_rows.h"

/* Sets `key`, `key`_lo and `key`_hi, each as spar_json_rounded gives it. */
void spar_json_set_estimate(json_t *row, const char *key, spar_estimate estimate, double scale);

#endif
