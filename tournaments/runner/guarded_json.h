/* An answer from code that may crash or hang, by way of a watched child. */
#ifndef SPAR_GUARDED_JSON_H
#define SPAR_GUARDED_JSON_H

#include <jansson.h>

#include "tournaments/runner/worker_slot.h"

/* Gives the slot's heartbeat a beat as it goes. With NULL, the slot's `why` has the reason. */
typedef json_t *(*spar_json_maker)(const void *context, spar_worker_slot *slot);

/* The object that `make` returns, or NULL. It may be silent for `timeout` seconds at a time. */
json_t *spar_guard_json(const spar_rules *rules, double timeout, spar_json_maker make,
                        const void *context, spar_error *error);

#endif
