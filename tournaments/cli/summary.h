/* What `spar run` says when it stops. */
#ifndef SPAR_SUMMARY_H
#define SPAR_SUMMARY_H

#include "tournaments/results/results.h"

/* Prints the summary and writes the report. False, with a warning given, if that was not written.
 */
bool spar_summary_give(const spar_results *results, bool finished, bool as_json,
                       double replay_seconds);

/* Says where a folder's report is, in `json` if that is given, or else warns that it has none. */
void spar_summary_name_report(const char *folder, bool is_written, const spar_error *error,
                              json_t *json);

#endif
