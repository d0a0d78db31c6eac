#include "tournaments/results/seed_reader.h"

#include <errno.h>

#include "tournaments/results/manifest.h"
#include "tournaments/util/system.h"

/* Takes account of the bytes just read. */
static void note_bytes(spar_seed_reader *reader) {
    const spar_text *text = &reader->cursor.text;
    spar_hasher_add(reader->hasher, text->data, text->length);
    reader->bytes += (int64_t)text->length;
    if (reader->bytes == reader->vouched_bytes) {
        spar_hash_text hash = spar_hash_format(spar_hasher_value(reader->hasher));
        reader->is_vouched = strcmp(hash.text, reader->vouched_hash) == 0;
    }
}

bool spar_seed_reader_open(spar_seed_reader *reader, const spar_stored *stored, spar_error *error) {
    spar_checkpoint progress = spar_manifest_info(stored->manifest).progress;
    *reader = (spar_seed_reader){.stored = stored,
                                 .hasher = spar_need(spar_hasher_new()),
                                 .vouched_bytes = progress.bytes,
                                 .vouched_hash = progress.hash,
                                 .is_finished = progress.finished};
    const spar_tournament *tournament = &stored->tournament;
    if (!spar_layout_init(&reader->layout, tournament, error)) {
        return false;
    }
    spar_path path = spar_path_join(stored->folder, SPAR_MATCHES_FILE);
    FILE *file = fopen(path.text, "rbe");
    if (!file) {
        return SPAR_FAIL(error, "%s: cannot open: %s", path.text, strerror(errno));
    }
    if (!spar_cursor_open(&reader->cursor, tournament, &reader->layout, file)) {
        return SPAR_FAIL(error, "%s: its header is not as spar wrote it", path.text);
    }
    note_bytes(reader);
    spar_stream_init(&reader->stream, tournament, tournament->per_seed);
    return true;
}

bool spar_seed_reader_next(spar_seed_reader *reader) {
    spar_stream_clear(&reader->stream);
    /* An edited import may have more matches on a seed than its run.json allows. */
    while (reader->stream.count < reader->stream.capacity) {
        spar_read_match *match = spar_stream_reserve(&reader->stream);
        if (!spar_cursor_next(&reader->cursor, &match->fixture, match->record)) {
            return false;
        }
        note_bytes(reader);
        spar_stream_commit(&reader->stream);
        if (match->fixture.ends_seed) {
            reader->seed = match->fixture.seed;
            return true;
        }
    }
    return false;
}

bool spar_seed_reader_check(spar_seed_reader *reader, spar_error *error) {
    int64_t vouched = reader->vouched_bytes;
    while (reader->bytes < vouched && spar_seed_reader_next(reader)) {
    }
    const char *folder = reader->stored->folder;
    if (vouched && !reader->is_vouched) {
        return SPAR_FAIL(
            error, "%s/" SPAR_MATCHES_FILE ": it has been changed or cut short since spar wrote it",
            folder);
    }
    /* A run says that it is unfinished before it adds a row. */
    if (reader->is_finished && (reader->bytes > vouched || spar_cursor_has_more(&reader->cursor))) {
        return spar_scan_fail_extra(folder, error);
    }
    return true;
}

void spar_seed_reader_close(spar_seed_reader *reader) {
    spar_cursor_close(&reader->cursor);
    spar_hasher_free(reader->hasher);
    spar_layout_free(&reader->layout);
    spar_stream_free(&reader->stream);
}
