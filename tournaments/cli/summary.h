/* What `spar run` says when it stops. */
#ifndef SPAR_SUMMARY_H
#define SPAR_SUMMARY_H

#include "tournaments/results/results.h"

/* Prints the summary and writes the report. False, with a warning given, if that was not written.
 */
bool spar_summary_give(const spar_results *results, bool finished, bool as_json,
                       double replay_seconds);

/* For --live: the figures so far as one line of JSON, and the last such line with the report. */
void spar_summary_print_line(const spar_results *results);
void spar_summary_give_live(const spar_results *results, bool finished, double replay_seconds);

#endif
