/* Walks a matches.csv that may be torn, cut short or edited. */
#ifndef SPAR_SCAN_H
#define SPAR_SCAN_H

#include <stdio.h>

#include "tournaments/results/rows.h"

#define SPAR_MATCHES_FILE "matches.csv"

typedef struct spar_scan {
    const spar_tournament *tournament;
    const spar_layout *layout;
    /* Gets each sound match with its bytes, and first the header alone with no fixture. */
    void (*on_match)(void *context, const spar_fixture *fixture, const spar_record *record,
                     const spar_text *bytes);
    void *context;

    /* Afterwards. */
    int64_t lines;   /* Sound ones, up to the last whole match. */
    bool has_damage; /* More follows than a torn last match would leave. */
} spar_scan;

/* Stops at the first match that is not sound. False if the file could not be read. */
bool spar_scan_matches(spar_scan *scan, FILE *file);

/* Reads the record of one match from a results folder. */
bool spar_scan_find(const char *folder, const spar_layout *layout, const spar_fixture *fixture,
                    spar_record *record, spar_error *error);

#endif
