/* The cells of every CSV file that spar writes. */
#ifndef SPAR_CELLS_H
#define SPAR_CELLS_H

#include <jansson.h>

#include "spar/base.h"

/* Quoted where needed. Text that a spreadsheet would run as a formula gets a leading apostrophe. */
void spar_cell_text(spar_text *out, const char *text);

/* A parameter's value. NULL gives an empty cell. */
void spar_cell_json(spar_text *out, const json_t *value);

/* At most `decimals` of them and at least one. A reader that types a column by its first rows, as
 * DuckDB does, would otherwise round the fractions that come later. */
void spar_cell_real(spar_text *out, double value, int decimals);

#endif
