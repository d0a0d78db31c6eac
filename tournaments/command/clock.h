/* The times that --for and --until take. */
#ifndef SPAR_CLOCK_H
#define SPAR_CLOCK_H

#include <time.h>

#include "spar/base.h"

/* "8h", "1h30m", "2.5s" or "2d". */
bool spar_parse_duration(const char *text, double *seconds, spar_error *error);

/* "07:00" or "07:00:30": the seconds from `now` until the local clock next shows it. */
bool spar_parse_until(const char *text, time_t now, double *seconds, spar_error *error);

#endif
