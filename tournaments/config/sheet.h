/* CSV as spreadsheets save it: any common encoding, separator and line end, with titles above the
 * header, blank rows and stray spaces. */
#ifndef SPAR_SHEET_H
#define SPAR_SHEET_H

#include "core/error.h"

enum { SPAR_MAX_SHEET_COLUMNS = 4096 };

typedef struct spar_sheet {
    /* Whether these names, already made plain, are the header. */
    bool (*is_header)(void *context, const char *const *names, int count);
    /* Called for each row of data. An error gets its line added. */
    bool (*on_row)(void *context, const struct spar_sheet *sheet, spar_error *error);
    void *context;
    const char *expected; /* Says what header is wanted, for the message when there is none. */

    /* For on_row. */
    char separator;
    int columns;
    const char *const *names; /* In lower case, with "_" for spaces. */
    const char *const *cells; /* Trimmed, and "" where the row is short. */
} spar_sheet;

bool spar_sheet_parse(spar_sheet *sheet, const char *bytes, size_t count, spar_error *error);
bool spar_sheet_read(spar_sheet *sheet, const char *path, spar_error *error);

/* The position of the first name that is one of "a|b", or -1. */
int spar_sheet_column(const char *const *names, int count, const char *wanted);

/* Adds a number's cell in plain form: "1.234,5" as "1234.5". It fails where a mark could be either
 * a decimal or a thousands mark. A cell that is no number is added as it is. */
bool spar_sheet_number(const char *cell, char separator, bool is_whole, spar_text *plain,
                       spar_error *error);

#endif
