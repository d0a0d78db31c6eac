/* Picks the rows of a spot check from an agent's reservoir. */
#ifndef SPAR_ROW_CHOICE_H
#define SPAR_ROW_CHOICE_H

#include "tournaments/results/results.h"
#include "tournaments/runner/inspection.h"

/* How much a row can show, from least to most. */
typedef enum spar_row_grade {
    SPAR_NO_ROWS,
    SPAR_ROWS_UNREPEATABLE, /* Only whether its agents write to static memory. */
    SPAR_ROWS_ISOLATED,     /* Whether it is right, if it is the only one in its process. */
    SPAR_ROWS_PLAIN
} spar_row_grade;

spar_row_grade spar_row_grade_of(const spar_results *results, int64_t id, bool isolates_all);

bool spar_has_unchecked_rows(const spar_results *results, int identity);

/* Begins a plan with the rows of the best grade, the newest first, and marks the agent's rows as
 * checked. Returns that grade. */
spar_row_grade spar_choose_rows(spar_results *results, int identity, bool isolates_all,
                                bool takes_checked, spar_inspection *inspection);

/* Takes that mark from the rows of a plan that was dropped. */
void spar_uncheck_rows(spar_results *results, const spar_inspection *inspection);

#endif
