#include "tournaments/config/sheet.h"

#include <csv.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/text.h"
#include "tournaments/system/system.h"

enum { MAX_TITLE_ROWS = 100 };

typedef struct reader {
    spar_sheet *sheet;
    spar_error *error;
    spar_pool pool;
    int line;
    int row_line; /* Where the row at hand began. */
    int title_rows;
    bool has_header;
    bool failed;

    spar_text row; /* The cells of the row at hand, each ended by a NUL. */
    int count;
    const char *cells[SPAR_MAX_SHEET_COLUMNS];
    const char *names[SPAR_MAX_SHEET_COLUMNS];
    const char *header[SPAR_MAX_SHEET_COLUMNS];
} reader;

/* Spaces of the kinds that pasting leaves behind, and a stray byte order mark. */
static const char *const spaces[] = {" ",        "\t",           "\r",           "\n",
                                     "\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x8b", "\xef\xbb\xbf"};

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
    while (trim_once(&start, &size)) {
    }
    if (r->count < SPAR_MAX_SHEET_COLUMNS) {
        spar_text_append(&r->row, start, size);
        spar_text_append(&r->row, "", 1);
        r->count++;
    } else if (size > 0 && !r->failed) {
        r->failed = true;
        spar_error_set(r->error, "more than the limit of %d columns", SPAR_MAX_SHEET_COLUMNS);
    }
}

static const char *plain_name(reader *r, const char *cell) {
    char *name = spar_need(spar_pool_copy(&r->pool, cell));
    for (char *at = name; *at; at++) {
        *at = *at == ' ' ? '_' : (char)tolower((unsigned char)*at);
    }
    return name;
}

static bool try_header(reader *r) {
    for (int i = 0; i < r->count; i++) {
        r->names[i] = plain_name(r, r->cells[i]);
    }
    r->has_header = r->sheet->is_header(r->sheet->context, r->names, r->count);
    r->title_rows += !r->has_header;
    r->sheet->columns = r->count;
    for (int i = 0; r->has_header && i < r->count; i++) {
        r->header[i] = spar_need(spar_pool_copy(&r->pool, r->cells[i]));
        for (int earlier = 0; *r->names[i] && earlier < i; earlier++) {
            if (strcmp(r->names[earlier], r->names[i]) == 0) {
                return SPAR_FAIL(r->error, "the column '%s' appears twice", r->cells[i]);
            }
        }
    }
    return true;
}

static bool take_row(reader *r) {
    int columns = r->sheet->columns;
    bool repeats_header = r->count == columns;
    /* A nameless first column is the row numbers that pandas and R write. */
    for (int i = 0; i < r->count; i++) {
        if (i > 0 && *r->cells[i] && (i >= columns || !*r->names[i])) {
            return SPAR_FAIL(r->error,
                             "'%s' in column %d is under no header. If it is part of the cell "
                             "before it, put that cell in quotes",
                             r->cells[i], i + 1);
        }
        repeats_header = repeats_header && strcmp(r->cells[i], r->header[i]) == 0;
    }
    for (int i = r->count; i < columns; i++) {
        r->cells[i] = "";
    }
    return repeats_header || r->sheet->on_row(r->sheet->context, r->sheet, r->error);
}

static void on_row_end(int terminator, void *context) {
    reader *r = context;
    const char *cell = spar_need(r->row.failed ? NULL : r->row.data);
    int used = 0;
    for (int i = 0; i < r->count; i++, cell += strlen(cell) + 1) {
        r->cells[i] = cell;
        used = *cell ? i + 1 : used;
    }
    r->count = used;
    if (!r->failed && used > 0 && r->cells[0][0] != '#') {
        r->failed = !(r->has_header ? take_row(r) : try_header(r));
    }
    r->row_line = r->failed ? r->row_line : r->line + 1;
    r->count = 0;
    spar_text_clear(&r->row);
}

static int is_space(unsigned char c) {
    return c == ' ';
}

/* Feeds libcsv a line at a time, since it counts no lines itself. */
static void read_rows(reader *r, const char *text) {
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)r->sheet->separator);
    csv_set_space_func(&parser, is_space);
    while (*text && !r->failed && r->title_rows < MAX_TITLE_ROWS) {
        size_t length = strcspn(text, "\r\n");
        r->line++;
        r->row_line += r->row_line == r->line && strspn(text, " ") == length;
        length += text[length] == '\r';
        length += text[length] == '\n';
        if (csv_parse(&parser, text, length, on_cell, on_row_end, r) != length) {
            spar_out_of_memory();
        }
        text += length;
    }
    /* Only now strict: a quote inside a bare cell is harmless, but an open one has eaten rows. */
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    if (!r->failed && csv_fini(&parser, on_cell, on_row_end, r) != 0) {
        r->failed = true;
        spar_error_set(r->error, "a quote is opened and never closed");
    }
    csv_free(&parser);
}

/* Tries each separator until one shows the header. */
static bool read_text(spar_sheet *sheet, const char *text, spar_error *error) {
    bool found = false;
    bool failed = false;
    for (const char *separator = ",;\t|"; *separator && !found; separator++) {
        reader *r = spar_new(1, sizeof *r);
        r->sheet = sheet;
        r->error = error;
        r->row_line = 1;
        sheet->separator = *separator;
        sheet->names = r->names;
        sheet->cells = r->cells;
        read_rows(r, text);
        found = r->has_header;
        failed = r->failed;
        if (failed) {
            spar_error_locate(error, "line %d", r->row_line);
        }
        spar_text_free(&r->row);
        spar_pool_free(&r->pool);
        free(r);
    }
    return !failed &&
           (found || SPAR_FAIL(error, "found no header row; expected %s", sheet->expected));
}

bool spar_sheet_parse(spar_sheet *sheet, const char *bytes, size_t count, spar_error *error) {
    spar_text text = {0};
    bool ok = spar_text_decode(bytes, count, &text, error) && read_text(sheet, text.data, error);
    spar_text_free(&text);
    return ok;
}

bool spar_sheet_read(spar_sheet *sheet, const char *path, spar_error *error) {
    spar_text bytes = {0};
    bool ok = spar_file_read_bytes(path, SPAR_MAX_FILE_BYTES, &bytes, error) &&
              (spar_sheet_parse(sheet, bytes.data, bytes.length, error) ||
               SPAR_FAIL_AT(error, "%s", path));
    spar_text_free(&bytes);
    return ok;
}

int spar_sheet_column(const char *const *names, int count, const char *wanted) {
    for (int i = 0; i < count; i++) {
        if (spar_choice_find(wanted, names[i]) >= 0) {
            return i;
        }
    }
    return -1;
}
