#include "tournaments/command/print.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/util/json.h"
#include "core/util/text.h"
#include "tournaments/report/report.h"
#include "tournaments/util/format.h"
#include "tournaments/util/system.h"

enum { MAX_COLUMNS = 32 };

void spar_print_json(json_t *value) {
    spar_auto_text text = {0};
    spar_json_write(spar_need(value), JSON_INDENT(2), &text);
    puts(spar_need(text.failed ? NULL : text.data));
    json_decref(value);
}

/* In characters, not bytes. */
static int width_of(const char *cell, size_t length) {
    int width = 0;
    for (size_t i = 0; i < length; i++) {
        width += (cell[i] & 0xc0) != 0x80;
    }
    return width;
}

static int next_column(int column, bool ends_row) {
    if (ends_row) {
        return 0;
    }
    return column + 1 < MAX_COLUMNS ? column + 1 : column;
}

void spar_print_table(spar_text *rows, const char *indent, const char *alignment) {
    int widths[MAX_COLUMNS] = {0};
    const char *start = spar_text_string(rows);
    const char *end = start + strlen(start);
    int column = 0;
    for (const char *cell = start; cell < end;) {
        size_t length = strcspn(cell, "\t\n");
        if (width_of(cell, length) > widths[column]) {
            widths[column] = width_of(cell, length);
        }
        column = next_column(column, cell[length] != '\t');
        cell += length + 1;
    }
    column = 0;
    int owed = 0; /* Spaces are printed only before text, so that no line ends in them. */
    for (const char *cell = start; cell < end;) {
        size_t length = strcspn(cell, "\t\n");
        int gap = widths[column] - width_of(cell, length);
        bool is_left = (size_t)column < strlen(alignment) && alignment[column] == 'l';
        if (column == 0) {
            fputs(indent, stdout);
            owed = 0;
        }
        if (length) {
            printf("%*s%.*s", is_left ? owed : owed + gap, "", (int)length, cell);
            owed = is_left ? gap + 2 : 2;
        } else {
            owed += gap + 2;
        }
        if (cell[length] != '\t') {
            putchar('\n');
        }
        column = next_column(column, cell[length] != '\t');
        cell += length + 1;
    }
    spar_text_free(rows);
}

void spar_print_section(const char *title, spar_text *table, const char *alignment) {
    if (table->length) {
        printf("\n%s\n", title);
    }
    spar_print_table(table, "  ", alignment);
}

void spar_shell_word(spar_text *out, const char *word) {
    bool plain = *word != '\0';
    for (const char *at = word; *at; at++) {
        plain = plain && (spar_is_name_char(*at) || strchr("-+=:,./@", *at));
    }
    if (plain) {
        spar_text_add(out, "%s", word);
        return;
    }
    spar_text_add(out, "'");
    for (; *word; word++) {
        spar_text_add(out, *word == '\'' ? "'\\'%c" : "%c", *word);
    }
    spar_text_add(out, "'");
}

void spar_shell_replay(spar_text *out, const char *folder, int64_t match_id) {
    spar_text_add(out, "spar replay %s", *folder == '-' ? "./" : "");
    spar_shell_word(out, folder);
    spar_text_add(out, " %" PRId64, match_id);
}

void spar_print_compare_hint(const char *before, const char *after) {
    spar_auto_text words = {0};
    spar_shell_word(&words, before);
    spar_text_add(&words, " ");
    spar_shell_word(&words, after);
    fprintf(stderr, "spar compare %s\n", spar_text_string(&words));
}

void spar_print_lines(const json_t *lines, const char *indent) {
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const char *line = json_string_value(json_array_get(lines, i));
        printf("%s", indent);
        for (; line && *line; line++) {
            putchar((unsigned char)*line < ' ' ? ' ' : *line);
        }
        putchar('\n');
    }
}

void spar_add_change(spar_text *out, const json_t *before, const json_t *after) {
    const json_t *both[] = {before, after};
    for (int i = 0; i < 2; i++) {
        spar_text_add(out, "%s%s", i ? " to " : "", both[i] ? "" : "(none)");
        if (both[i]) {
            spar_json_write(both[i], JSON_COMPACT, out);
        }
    }
}

void spar_add_bounds(spar_text *out, double low, double high) {
    if (isfinite(low) && isfinite(high) && low != high) {
        spar_text_add(out, " (%s to %s)", spar_format_figure(low, 4).text,
                      spar_format_figure(high, 4).text);
    }
}

void spar_print_report_path(const char *folder, bool is_written, const spar_error *error,
                            json_t *json) {
    spar_path path = spar_path_join(folder, SPAR_REPORT_FILE);
    if (!is_written) {
        fflush(stdout);
        fprintf(stderr, "spar: there is no new report: %s\n", error->message);
    } else if (json) {
        json_object_set_new(json, "report", json_string(path.text));
    } else {
        printf("Report: %s\n", path.text);
    }
}
