/* CSV as spreadsheets save it: any common encoding, separator and line end, with titles above the
 * header, blank rows and stray spaces. */
#ifndef SPAR_SHEET_H
#define SPAR_SHEET_H

#include "core/util/error.h"
#include "spar/setup.h"

enum { SPAR_MAX_SHEET_COLUMNS = 4096 };

/* A title can look somewhat like a header, so a sure one wins wherever it stands. A possible one,
 * with a misspelt column say, still earns a better message than none. */
typedef enum spar_header_fit {
    SPAR_NO_HEADER,
    SPAR_POSSIBLE_HEADER,
    SPAR_SURE_HEADER
} spar_header_fit;

typedef struct spar_sheet {
    /* Judges a row, which it finds in `columns`, `names` and `cells`. */
    spar_header_fit (*judge)(void *context, const struct spar_sheet *sheet);
    /* Called for each row of data. An error gets its line added. */
    bool (*on_row)(void *context, const struct spar_sheet *sheet, spar_error *error);
    void *context;
    const char *expected; /* Says what header is wanted, for the message when there is none. */

    /* For the two functions. */
    char separator;
    int line; /* Where the row begins. */
    int columns;
    const char *const *names; /* In lower case, with "_" for spaces. */
    const char *const *cells; /* Trimmed, and "" where the row is short. */
    int filled;               /* The cells from here on are empty. */
    bool is_bare;             /* The row holds no separator. */
} spar_sheet;

bool spar_sheet_parse(spar_sheet *sheet, const char *bytes, size_t count, spar_error *error);
/* The same for what spar_text_decode gave, so that a large file need not be held twice. */
bool spar_sheet_parse_text(spar_sheet *sheet, const char *text, spar_error *error);

/* The position of the first name that is one of "a|b", or -1. */
int spar_sheet_column(const spar_sheet *sheet, const char *wanted);

/* Whether a column of this name is for people to read. */
bool spar_sheet_is_remark(const char *name);

/* Refuses a row's name that is more likely a spreadsheet's own: "Total", or an error like "#REF!".
 */
bool spar_sheet_check_name(const char *name, spar_error *error);

/* Adds the cell for a numeric parameter in plain form: "1.234,5" as "1234.5". It fails where a mark
 * could be either a decimal or a thousands mark. A cell that is no number is added as it is. */
bool spar_sheet_number(const char *cell, char separator, const spar_param *param, spar_text *plain,
                       spar_error *error);

#endif
