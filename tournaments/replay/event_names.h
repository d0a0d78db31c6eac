/* The names that an event's help gives to the numbers of a field: `object:none|towers.*` says that
 * an object of 0 is "none", and that the rows of the keyed table `towers` follow. */
#ifndef SPAR_EVENT_NAMES_H
#define SPAR_EVENT_NAMES_H

#include "core/util/json.h"
#include "spar/spar.h"

/* An object with a list for each field that has names. */
json_t *spar_event_names(const spar_rules *rules, int event);

#endif
