/* What follows `where` in a claim, put to one row at a time. */
#ifndef SPAR_ROW_FILTER_H
#define SPAR_ROW_FILTER_H

#include "tournaments/analysis/claim.h"

typedef struct spar_row_filter {
    spar_names names;
    spar_claim claim;
    bool *is_read; /* For each slot of a row. */
    spar_text joined[SPAR_FIXED_COLUMNS];
    spar_arena arena;
} spar_row_filter;

/* Free the filter even if this fails. */
bool spar_row_filter_compile(spar_row_filter *filter, const char *source,
                             const spar_tournament *tournament, spar_error *error);
/* A row that lacks a value which decides it is not picked. */
bool spar_row_filter_picks(spar_row_filter *filter, const spar_read_match *match, int seat);
/* An object of the metrics and tags that it reads, by the names of their columns. */
json_t *spar_row_filter_values(const spar_row_filter *filter, const spar_read_match *match,
                               int seat);
void spar_row_filter_free(spar_row_filter *filter);

#endif
