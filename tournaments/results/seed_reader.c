#include "tournaments/results/seed_reader.h"

#include <errno.h>

#include "core/util/json.h"
#include "tournaments/util/system.h"

static const json_t *progress_of(const spar_seed_reader *reader) {
    return json_object_get(reader->stored->manifest, "progress");
}

/* Takes account of the bytes just read, and returns true. */
static bool note_bytes(spar_seed_reader *reader) {
    const spar_text *text = &reader->cursor.text;
    spar_hasher_add(reader->hasher, text->data, text->length);
    reader->bytes += (int64_t)text->length;
    if (reader->bytes == spar_json_get_integer(progress_of(reader), "bytes")) {
        spar_hash_text hash = spar_hash_format(spar_hasher_value(reader->hasher));
        reader->is_vouched =
            strcmp(hash.text, spar_json_get_string(progress_of(reader), "hash")) == 0;
    }
    return true;
}

bool spar_seed_reader_open(spar_seed_reader *reader, const spar_stored *stored, spar_error *error) {
    *reader = (spar_seed_reader){.stored = stored, .hasher = spar_need(spar_hasher_new())};
    const spar_tournament *tournament = &stored->tournament;
    if (!spar_layout_init(&reader->layout, tournament, error)) {
        return false;
    }
    spar_path path = spar_path_join(stored->folder, SPAR_MATCHES_FILE);
    FILE *file = fopen(path.text, "rbe");
    if (!file) {
        return SPAR_FAIL(error, "%s: cannot open: %s", path.text, strerror(errno));
    }
    size_t count = (size_t)tournament->per_seed;
    char *records = spar_take(&reader->arena, count, tournament->record_size);
    reader->matches = spar_take(&reader->arena, count, sizeof *reader->matches);
    for (size_t i = 0; i < count; i++) {
        reader->matches[i].record = (spar_record *)(records + i * tournament->record_size);
    }
    return (spar_cursor_open(&reader->cursor, tournament, &reader->layout, file) &&
            note_bytes(reader)) ||
           SPAR_FAIL(error, "%s: its header is not as spar wrote it", path.text);
}

bool spar_seed_reader_next(spar_seed_reader *reader) {
    spar_read_match *group = reader->matches;
    bool is_sound = true;
    for (spar_read_match *match = reader->matches;; match++) {
        if (!spar_cursor_next(&reader->cursor, &match->fixture, match->record)) {
            return false;
        }
        note_bytes(reader);
        match->twins_taken = 0;
        is_sound = is_sound && match->record->ending >= 0;
        if (match->fixture.ends_group) {
            while (group <= match) {
                group++->is_sound = is_sound;
            }
            is_sound = true;
        }
        if (match->fixture.ends_seed) {
            reader->seed = match->fixture.seed;
            reader->count = match + 1 - reader->matches;
            return true;
        }
    }
}

bool spar_seed_reader_check(spar_seed_reader *reader, spar_error *error) {
    int64_t vouched = spar_json_get_integer(progress_of(reader), "bytes");
    while (reader->bytes < vouched && spar_seed_reader_next(reader)) {
    }
    const char *folder = reader->stored->folder;
    if (vouched && !reader->is_vouched) {
        return SPAR_FAIL(
            error, "%s/" SPAR_MATCHES_FILE ": it has been changed or cut short since spar wrote it",
            folder);
    }
    /* A run says that it is unfinished before it adds a row. */
    if (json_is_true(json_object_get(progress_of(reader), "finished")) &&
        (reader->bytes > vouched || spar_cursor_has_more(&reader->cursor))) {
        return spar_scan_fail_extra(folder, error);
    }
    return true;
}

void spar_seed_reader_close(spar_seed_reader *reader) {
    if (reader->cursor.file) {
        fclose(reader->cursor.file);
    }
    spar_cursor_close(&reader->cursor);
    spar_hasher_free(reader->hasher);
    spar_layout_free(&reader->layout);
    spar_arena_free(&reader->arena);
}
