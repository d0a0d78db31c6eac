/* However waiting.bin is damaged, a record that comes out of it is one that went in. Random bytes
 * would never pass its checksums, so the input is a list of edits to a sound file. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/fuzz/fuzz.h"
#include "tournaments/runner/pending_cache.h"
#include "tournaments/runner/reorder_buffer.h"

enum { FIRST = 5, WAITING = 4 };

/* In the working folder, which tests/fuzz/run makes for the purpose. */
#define FILE_NAME "waiting.bin"

static spar_reorder_buffer *saved_window(spar_text *bytes) {
    const spar_tournament *tournament = fuzz_tournament();
    spar_reorder_buffer *reorder =
        spar_reorder_buffer_new(tournament, FIRST, FIRST + WAITING + 1, 1);
    spar_record *record = calloc(1, reorder->followed_size);
    MUST(record);
    for (int id = FIRST + 1; id <= FIRST + WAITING; id++) {
        spar_record_clear(record, tournament->variants[0].rules);
        record->ticks = id;
        spar_reorder_buffer_put(reorder, id, record);
    }
    free(record);
    spar_pending_cache_save(reorder, ".");
    spar_error error;
    MUST(spar_file_read_bytes(FILE_NAME, SPAR_MAX_FILE_BYTES, bytes, &error));
    return reorder;
}

/* Each edit is four bytes: its kind, a position in two, and a value. */
static void edit(spar_text *file, const spar_text *sound, const unsigned char *code) {
    size_t at = (size_t)(code[1] << 8 | code[2]) % sound->length;
    if (code[0] % 3 == 0) {
        size_t left = sound->length - at;
        spar_text_append(file, sound->data + at, left < code[3] ? left : code[3]);
    } else if (at < file->length && code[0] % 3 == 1) {
        file->data[at] = (char)code[3];
    } else if (at < file->length) {
        file->length = at;
    }
}

static void write_edited(const spar_text *sound, const spar_text *edits) {
    spar_text bytes = {0};
    spar_text_append(&bytes, sound->data, sound->length);
    for (size_t at = 0; at + 4 <= edits->length; at += 4) {
        edit(&bytes, sound, (const unsigned char *)edits->data + at);
    }
    FILE *file = fopen(FILE_NAME, "wbe");
    MUST(file && fwrite(bytes.data, 1, bytes.length, file) == bytes.length && fclose(file) == 0);
    spar_text_free(&bytes);
}

bool fuzz_one(const spar_text *input) {
    static spar_text sound;
    static spar_reorder_buffer *saved;
    saved = saved ? saved : saved_window(&sound);
    write_edited(&sound, input);
    spar_reorder_buffer *reorder =
        spar_reorder_buffer_new(fuzz_tournament(), FIRST, FIRST + 2 * WAITING, 1);
    spar_pending_cache_load(reorder, ".");
    int found = 0;
    for (int id = 0; id < FIRST + 2 * WAITING; id++) {
        const void *record = spar_reorder_buffer_get(reorder, id);
        const void *original = spar_reorder_buffer_get(saved, id);
        MUST(!record || (original && memcmp(record, original,
                                            spar_reorder_buffer_record_size(reorder, id)) == 0));
        found += record != NULL;
    }
    MUST(input->length >= 4 || found == WAITING);
    spar_reorder_buffer_free(reorder);
    return found > 0;
}
