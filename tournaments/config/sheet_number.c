/* Numbers as spreadsheets show them, in any country. */
#include <string.h>

#include "core/text.h"
#include "tournaments/config/sheet.h"

#define DIGITS "0123456789"

/* Typographic minus signs become "-", and spaces and apostrophes between digits become "'". */
static void simplify(const char *cell, spar_text *out) {
    static const char *const forms[][2] = {
        {"\xe2\x88\x92", "-"}, {"\xe2\x80\x93", "-"}, {" ", "'"},
        {"\xc2\xa0", "'"},     {"\xe2\x80\xaf", "'"}, {"\xe2\x80\x99", "'"}};
    /* A leading apostrophe is how a spreadsheet is told to keep a cell as text. */
    cell += *cell == '\'';
    while (*cell) {
        int i = 0;
        while (i < SPAR_COUNT(forms) && !spar_string_starts(cell, forms[i][0])) {
            i++;
        }
        spar_text_append(out, i < SPAR_COUNT(forms) ? forms[i][1] : cell, 1);
        cell += i < SPAR_COUNT(forms) ? strlen(forms[i][0]) : 1;
    }
}

/* Skips "1,234,567" with any one mark, and returns its end. */
static const char *skip_groups(const char *digits) {
    size_t lead = strspn(digits, DIGITS);
    const char *at = digits + lead;
    char mark = *at;
    if (lead < 1 || lead > 3 || *digits == '0' || !mark || !strchr(".,'", mark)) {
        return at;
    }
    while (*at == mark && strspn(at + 1, DIGITS) == 3) {
        at += 4;
    }
    return at;
}

static void add_plain(const char *number, const char *decimal, spar_text *plain) {
    for (const char *at = number; *at; at++) {
        if (at == decimal) {
            spar_text_append(plain, ".", 1);
        } else if (at > decimal || !strchr(".,'", *at)) {
            spar_text_append(plain, at, 1);
        }
    }
}

bool spar_sheet_number(const char *cell, char separator, bool is_whole, spar_text *plain,
                       spar_error *error) {
    spar_text simple = {0};
    simplify(cell, &simple);
    const char *number = spar_text_string(&simple);
    const char *digits = number + (*number == '-' || *number == '+');
    const char *mark = digits + strspn(digits, DIGITS);
    const char *end = skip_groups(digits);
    bool ok = true;
    if (end == mark + 4 && !*end && *mark != '\'') {
        /* One mark before three digits. Only the file's own decimal mark settles that. */
        ok = (*mark == '.' && separator == ',') ||
             (*mark == ',' && separator == ';' && !is_whole) ||
             SPAR_FAIL(error,
                       "'%s' is ambiguous: '%c' could mark thousands or decimals. Write it "
                       "without a thousands mark, or with other than three decimals",
                       cell, *mark);
        end = mark;
    }
    bool has_decimals = (*end == '.' || *end == ',') && (end == mark || *end != *mark);
    const char *rest = has_decimals ? end + 1 : end;
    if (rest[strspn(rest, DIGITS "eE+-")]) {
        spar_text_add(plain, "%s", cell);
    } else {
        add_plain(number, has_decimals ? end : number + simple.length, plain);
    }
    spar_text_free(&simple);
    return ok;
}
