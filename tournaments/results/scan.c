#include "tournaments/results/scan.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "core/text.h"
#include "tournaments/system/system.h"

typedef struct lines {
    FILE *file;
    char *line;
    size_t capacity;
    spar_text text;
} lines;

/* Adds up to `count` lines to the text, and returns how many were whole. */
static int read_lines(lines *in, int count) {
    for (int whole = 0; whole < count; whole++) {
        ssize_t length = getline(&in->line, &in->capacity, in->file);
        if (length <= 0) {
            return whole;
        }
        spar_text_append(&in->text, in->line, (size_t)length);
        if (in->line[length - 1] != '\n') {
            return whole;
        }
    }
    return count;
}

static void free_lines(lines *in) {
    free(in->line);
    spar_text_free(&in->text);
}

static void scan_body(spar_scan *scan, lines *in) {
    spar_row_reader *reader = spar_row_reader_new(scan->layout);
    spar_record *record = spar_new(1, scan->tournament->record_size);
    for (int64_t id = 0;; id++) {
        spar_fixture fixture;
        spar_tournament_fixture(scan->tournament, id, &fixture);
        int seats = fixture.variant->schedule.seats;
        spar_text_clear(&in->text);
        if (read_lines(in, seats) < seats || !spar_rows_read(reader, &fixture, &in->text, record)) {
            break;
        }
        scan->lines += seats;
        scan->on_match(scan->context, &fixture, record, &in->text);
    }
    scan->has_damage = read_lines(in, 1) > 0;
    free(record);
    spar_row_reader_free(reader);
}

bool spar_scan_matches(spar_scan *scan, FILE *file) {
    lines in = {.file = file};
    scan->lines = 0;
    scan->has_damage = read_lines(&in, 1) == 1;
    if (scan->has_damage && in.text.length == scan->layout->header.size &&
        memcmp(in.text.data, scan->layout->header.bytes, in.text.length) == 0) {
        scan->lines = 1;
        scan->on_match(scan->context, NULL, NULL, &in.text);
        scan_body(scan, &in);
    }
    bool ok = !ferror(file) && !in.text.failed;
    free_lines(&in);
    return ok;
}

bool spar_scan_find(const char *folder, const spar_layout *layout, const spar_fixture *fixture,
                    spar_record *record, spar_error *error) {
    spar_path path = spar_path_join(folder, SPAR_MATCHES_FILE);
    lines in = {.file = fopen(path.text, "rbe")};
    if (!in.file) {
        return SPAR_FAIL(error, "%s: cannot open: %s", path.text, strerror(errno));
    }
    char start[24];
    snprintf(start, sizeof start, "%" PRId64 ",", fixture->id);
    bool found = false;
    do {
        spar_text_clear(&in.text);
        found = read_lines(&in, 1) == 1 && spar_string_starts(spar_text_string(&in.text), start);
    } while (!found && in.text.length);
    bool ok = found || SPAR_FAIL(error, "%s: it has no match %" PRId64, path.text, fixture->id);
    if (found) {
        spar_row_reader *reader = spar_row_reader_new(layout);
        read_lines(&in, fixture->variant->schedule.seats - 1);
        ok = spar_rows_read(reader, fixture, &in.text, record) ||
             SPAR_FAIL(error, "%s: the rows of match %" PRId64 " are not as spar wrote them",
                       path.text, fixture->id);
        spar_row_reader_free(reader);
    }
    fclose(in.file);
    free_lines(&in);
    return ok;
}
