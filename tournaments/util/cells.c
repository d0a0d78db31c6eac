#include "tournaments/util/cells.h"

#include <csv.h>
#include <string.h>

#include "core/util/error.h"
#include "core/util/json.h"
#include "core/util/text.h"

/* Spreadsheets skip blanks before a formula, and East Asian ones take the full-width signs too. */
static bool looks_like_formula(const char *text) {
    static const char *const signs[] = {
        "=", "+", "-", "@", "\xef\xbc\x9d", "\xef\xbc\x8b", "\xef\xbc\x8d", "\xef\xbc\xa0"};
    while (*text && (unsigned char)*text <= ' ') {
        text++;
    }
    for (int i = 0; i < SPAR_COUNT(signs); i++) {
        if (spar_string_starts(text, signs[i])) {
            return true;
        }
    }
    return false;
}

void spar_cell_text(spar_text *out, const char *text) {
    spar_text safe = {0};
    spar_text_add(&safe, "%s%s", looks_like_formula(text) ? "'" : "", text);
    /* Every row stays one line, which is what lets a torn one be found. */
    for (size_t i = 0; i < safe.length; i++) {
        safe.data[i] = (unsigned char)safe.data[i] < ' ' ? ' ' : safe.data[i];
    }
    const char *cell = spar_text_string(&safe);
    /* A semicolon splits a bare cell in many countries' spreadsheets. */
    if (strpbrk(cell, ",;\"") || *cell == ' ' || spar_string_ends(cell, " ")) {
        size_t room = 2 * safe.length + 2;
        char *end = spar_text_reserve(out, room);
        if (end) {
            out->length += csv_write(end, room, cell, safe.length);
            out->data[out->length] = '\0';
        }
    } else {
        spar_text_append(out, cell, safe.length);
    }
    out->failed |= safe.failed;
    spar_text_free(&safe);
}

void spar_cell_json(spar_text *out, const json_t *value) {
    if (json_is_boolean(value)) {
        spar_text_add(out, "%s", json_is_true(value) ? "TRUE" : "FALSE");
    } else if (json_is_number(value)) {
        spar_json_write(value, 0, out);
    } else if (json_is_string(value)) {
        spar_cell_text(out, json_string_value(value));
    } else if (value) {
        spar_text list = {0};
        spar_json_write(value, JSON_COMPACT, &list);
        spar_cell_text(out, spar_text_string(&list));
        spar_text_free(&list);
    }
}

void spar_cell_real(spar_text *out, double value, int decimals) {
    char digits[400];
    int length = snprintf(digits, sizeof digits, "%.*f", decimals, value);
    while (digits[length - 1] == '0' && digits[length - 2] != '.') {
        length--;
    }
    digits[length] = '\0';
    spar_text_add(out, "%s", strcmp(digits, "-0.0") == 0 ? "0.0" : digits);
}

/* JSON keeps a whole value as an integer, so only a column's name tells that it holds fractions:
 * it is part of an estimate, or one of the few figures that have no interval. */
static bool is_fractional(const char *header, const char *column, size_t length) {
    char name[128];
    char lower_end[sizeof name + 4];
    snprintf(name, sizeof name, "%.*s", (int)length, column);
    snprintf(lower_end, sizeof lower_end, ",%s_lo", name);
    return strstr(header, lower_end) || spar_string_ends(name, "_lo") ||
           spar_string_ends(name, "_hi") ||
           spar_choice_find("ms_per_match|ms_per_decision|severity|weight|from|to", name) >= 0;
}

static void add_row(spar_text *text, const char *header, const json_t *row) {
    for (const char *column = header; *column;) {
        size_t length = strcspn(column, ",");
        const json_t *value = json_object_getn(row, column, length);
        if (json_is_real(value) ||
            (json_is_integer(value) && is_fractional(header, column, length))) {
            spar_cell_real(text, json_number_value(value), 6);
        } else if (json_is_null(value)) {
            spar_text_add(text, "-");
        } else {
            spar_cell_json(text, value);
        }
        spar_text_append(text, column[length] ? "," : "\n", 1);
        column += length + (column[length] != '\0');
    }
}

void spar_cell_rows(spar_text *text, const char *header, json_t *rows) {
    for (size_t i = 0; i < json_array_size(rows); i++) {
        add_row(text, header, json_array_get(rows, i));
    }
    json_decref(rows);
}
