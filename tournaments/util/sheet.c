#include "tournaments/util/sheet.h"

#include <csv.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/encoding.h"
#include "core/util/text.h"
#include "tournaments/util/system.h"

enum { MAX_TITLE_ROWS = 100 };

typedef struct reader {
    spar_sheet *sheet;
    spar_error *error;
    spar_arena arena;
    spar_header_fit wanted;
    int line;
    int row_line; /* Where the row at hand began. */
    int title_rows;
    int data_rows;
    bool has_header;
    bool failed;
    bool is_too_wide; /* No other separator would mend that. */

    spar_text row; /* The cells of the row at hand, each ended by a NUL. */
    int count;
    const char *cells[SPAR_MAX_SHEET_COLUMNS];
    const char *names[SPAR_MAX_SHEET_COLUMNS];
    const char *header[SPAR_MAX_SHEET_COLUMNS];
} reader;

/* Spaces of the kinds that pasting leaves behind, and a stray byte order mark. */
static const char *const spaces[] = {" ",        "\t",           "\r",           "\n",
                                     "\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x8b", "\xef\xbb\xbf"};

/* No space begins or ends with such a byte. */
static bool is_solid(char c) {
    return c > ' ' && c <= '~';
}

static bool trim_once(const char **start, size_t *size) {
    for (int i = 0; i < SPAR_COUNT(spaces); i++) {
        size_t length = strlen(spaces[i]);
        bool leads = *size >= length && memcmp(*start, spaces[i], length) == 0;
        if (leads || (*size >= length && memcmp(*start + *size - length, spaces[i], length) == 0)) {
            *start += leads ? length : 0;
            *size -= length;
            return true;
        }
    }
    return false;
}

static void on_cell(void *bytes, size_t size, void *context) {
    reader *r = context;
    const char *start = bytes;
    while (size && !(is_solid(start[0]) && is_solid(start[size - 1])) && trim_once(&start, &size)) {
    }
    if (r->count < SPAR_MAX_SHEET_COLUMNS) {
        spar_text_append(&r->row, start, size);
        spar_text_append(&r->row, "", 1);
        r->count++;
    } else if (size > 0 && !r->failed) {
        r->failed = r->is_too_wide = true;
        spar_error_set(r->error, "more than the limit of %d columns", SPAR_MAX_SHEET_COLUMNS);
    }
}

static const char *plain_name(reader *r, const char *cell) {
    char *name = spar_need(spar_arena_copy(&r->arena, cell));
    for (char *at = name; *at; at++) {
        *at = *at == ' ' ? '_' : (char)tolower((unsigned char)*at);
    }
    return name;
}

static bool try_header(reader *r) {
    for (int i = 0; i < r->count; i++) {
        r->names[i] = plain_name(r, r->cells[i]);
    }
    r->sheet->columns = r->count;
    r->has_header = r->sheet->judge(r->sheet->context, r->sheet) >= r->wanted;
    r->title_rows += !r->has_header;
    for (int i = 0; r->has_header && i < r->count; i++) {
        r->header[i] = spar_need(spar_arena_copy(&r->arena, r->cells[i]));
        for (int earlier = 0; *r->names[i] && earlier < i; earlier++) {
            if (strcmp(r->names[earlier], r->names[i]) == 0) {
                return SPAR_FAIL(r->error, "the column '%s' appears twice", r->cells[i]);
            }
        }
    }
    return true;
}

static bool is_digits(const char *cell) {
    return *cell && !cell[strspn(cell, "0123456789")];
}

/* A comma typed in a number, or in bare text, pushes the rest of the cell into the next column. */
static bool check_spill(const reader *r, int column) {
    const char *cell = r->cells[column];
    if (*cell && (column >= r->sheet->columns || !*r->names[column])) {
        return SPAR_FAIL(r->error,
                         "'%.200s' in column %d is under no header. If it is part of the cell "
                         "before it, put that cell in quotes",
                         cell, column + 1);
    }
    const char *before = r->cells[column - 1];
    bool split = r->sheet->separator == ',' && is_digits(cell) &&
                 is_digits(before + (*before == '-')) && *r->names[column] != '#' &&
                 spar_sheet_is_remark(r->names[column]);
    return !split || SPAR_FAIL(r->error,
                               "'%.40s,%.40s' could be one number, or a number and a remark. Write "
                               "the number without a comma, or add a word to the remark",
                               before, cell);
}

static bool take_row(reader *r) {
    bool repeats_header = r->count == r->sheet->columns;
    for (int i = 0; i < r->count; i++) {
        /* A nameless first column is the row numbers that pandas and R write. */
        if (i > 0 && !check_spill(r, i)) {
            return false;
        }
        repeats_header = repeats_header && strcmp(r->cells[i], r->header[i]) == 0;
    }
    r->data_rows += !repeats_header;
    return repeats_header || r->sheet->on_row(r->sheet->context, r->sheet, r->error);
}

/* "#1" may be a name, and "#" alone the header of a column of row numbers. */
static bool is_comment(const reader *r) {
    const char *first = r->cells[0];
    return spar_string_starts(first, "# ") || spar_string_starts(first, "##") ||
           (r->count == 1 && (strcmp(first, "#") == 0 || spar_string_starts(first, "```")));
}

static void on_row_end(int terminator, void *context) {
    (void)terminator;
    reader *r = context;
    const char *cell = spar_need(r->row.failed ? NULL : r->row.data);
    int width = r->count;
    r->count = 0;
    for (int i = 0; i < width; i++, cell += strlen(cell) + 1) {
        r->cells[i] = cell;
        r->count = *cell ? i + 1 : r->count;
    }
    r->sheet->line = r->row_line;
    r->sheet->filled = r->count;
    r->sheet->is_bare = width == 1;
    if (!r->failed && r->count > 0 && !is_comment(r)) {
        r->failed = !(r->has_header ? take_row(r) : try_header(r));
    }
    for (int i = 0; i < width; i++) {
        r->cells[i] = "";
    }
    r->row_line = r->failed ? r->row_line : r->line + 1;
    r->count = 0;
    spar_text_clear(&r->row);
}

static int is_space(unsigned char c) {
    return c == ' ';
}

static void start_parser(struct csv_parser *parser, char separator, unsigned char options) {
    csv_init(parser, options);
    csv_set_delim(parser, (unsigned char)separator);
    csv_set_space_func(parser, is_space);
}

/* Feeds libcsv a line at a time, since it counts no lines itself. A stray quote within one line is
 * harmless, but in a row of several lines it has eaten other rows. So a strict parser reads each
 * row too, and is heeded only there. */
static void read_rows(reader *r, const char *text) {
    struct csv_parser parser;
    struct csv_parser strict;
    start_parser(&parser, r->sheet->separator, 0);
    start_parser(&strict, r->sheet->separator, CSV_STRICT);
    bool is_sound = true;
    while (*text && !r->failed && r->title_rows < MAX_TITLE_ROWS) {
        size_t length = strcspn(text, "\r\n");
        bool starts_row = ++r->line == r->row_line;
        r->row_line += starts_row && strspn(text, " ") == length;
        length += text[length] == '\r';
        length += text[length] == '\n';
        if (starts_row) {
            csv_fini(&strict, NULL, NULL, NULL);
        }
        is_sound = (starts_row && !memchr(text, '"', length)) ||
                   ((is_sound || starts_row) &&
                    csv_parse(&strict, text, length, NULL, NULL, NULL) == length);
        if (!is_sound && !starts_row) {
            break;
        }
        if (csv_parse(&parser, text, length, on_cell, on_row_end, r) != length) {
            spar_out_of_memory();
        }
        text += length;
    }
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    if (!r->failed && csv_fini(&parser, on_cell, on_row_end, r) != 0) {
        r->failed = true;
        spar_error_set(r->error, "a quote is opened and not closed at the end of its cell");
    }
    csv_free(&parser);
    csv_free(&strict);
}

typedef enum attempt { NOT_FOUND, READ, REFUSED } attempt;

/* Without a header, the error is set only if a fault may have hidden it. */
static attempt try_separator(spar_sheet *sheet, const char *text, spar_header_fit wanted,
                             spar_error *error) {
    reader *r = spar_new(1, sizeof *r);
    r->sheet = sheet;
    r->error = error;
    r->wanted = wanted;
    r->row_line = 1;
    for (int i = 0; i < SPAR_MAX_SHEET_COLUMNS; i++) {
        r->cells[i] = "";
    }
    sheet->names = r->names;
    sheet->cells = r->cells;
    read_rows(r, text);
    if (r->failed) {
        spar_error_locate(error, "line %d", r->row_line);
    } else if (r->has_header && !r->data_rows) {
        spar_error_set(error, "there are no rows under the header");
    }
    attempt result = r->failed || !r->data_rows ? REFUSED : READ;
    result = r->has_header || r->is_too_wide ? result : NOT_FOUND;
    spar_text_free(&r->row);
    spar_arena_free(&r->arena);
    free(r);
    return result;
}

/* Tries each separator until one shows the header. */
bool spar_sheet_parse_text(spar_sheet *sheet, const char *text, spar_error *error) {
    static const spar_header_fit fits[] = {SPAR_SURE_HEADER, SPAR_POSSIBLE_HEADER};
    attempt result = NOT_FOUND;
    spar_error fault;
    bool always_faulty = true;
    for (int i = 0; i < SPAR_COUNT(fits); i++) {
        for (const char *separator = ",;\t|"; *separator && result == NOT_FOUND; separator++) {
            fault.message[0] = '\0';
            sheet->separator = *separator;
            result = try_separator(sheet, text, fits[i], &fault);
            always_faulty &= fault.message[0] != '\0';
        }
    }
    if (result == NOT_FOUND && !always_faulty) {
        return SPAR_FAIL(error, "found no header row; expected %s", sheet->expected);
    }
    return result == READ || SPAR_FAIL(error, "%s", fault.message);
}

bool spar_sheet_parse(spar_sheet *sheet, const char *bytes, size_t count, spar_error *error) {
    spar_text text = {0};
    bool ok = spar_text_decode(bytes, count, &text, error) &&
              spar_sheet_parse_text(sheet, text.data, error);
    spar_text_free(&text);
    return ok;
}

int spar_sheet_column(const spar_sheet *sheet, const char *wanted) {
    for (int i = 0; i < sheet->columns; i++) {
        if (spar_choice_find(wanted, sheet->names[i]) >= 0) {
            return i;
        }
    }
    return -1;
}

bool spar_sheet_is_remark(const char *name) {
    return *name == '#' ||
           spar_choice_find("|note|notes|comment|comments|remark|remarks|help|description", name) >=
               0;
}

bool spar_sheet_check_name(const char *name, spar_error *error) {
    static const char *const totals[] = {"total", "totals", "subtotal", "grand total", "sum"};
    for (int i = 0; i < SPAR_COUNT(totals); i++) {
        if (strcasecmp(name, totals[i]) == 0) {
            return SPAR_FAIL(error, "'%s' looks like a row of totals. Remove or rename it", name);
        }
    }
    return spar_choice_find("#REF!|#N/A|#NAME?|#VALUE!|#DIV/0!|#NUM!|#NULL!|#ERROR!", name) < 0 ||
           SPAR_FAIL(error, "'%s' is a spreadsheet's error, where a name should be", name);
}
