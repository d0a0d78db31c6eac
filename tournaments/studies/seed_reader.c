#include "tournaments/studies/seed_reader.h"

#include <errno.h>

#include "core/json.h"
#include "tournaments/system/system.h"

bool spar_seed_reader_open(spar_seed_reader *reader, const spar_stored *stored, spar_error *error) {
    *reader = (spar_seed_reader){.stored = stored};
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
    char *records = spar_take(&reader->pool, count, tournament->record_size);
    reader->matches = spar_take(&reader->pool, count, sizeof *reader->matches);
    for (size_t i = 0; i < count; i++) {
        reader->matches[i].record = (spar_record *)(records + i * tournament->record_size);
    }
    return spar_cursor_open(&reader->cursor, tournament, &reader->layout, file) ||
           SPAR_FAIL(error, "%s: its header is not as spar wrote it", path.text);
}

bool spar_seed_reader_next(spar_seed_reader *reader) {
    spar_read_match *group = reader->matches;
    bool is_sound = true;
    for (spar_read_match *match = reader->matches;; match++) {
        if (!spar_cursor_next(&reader->cursor, &match->fixture, match->record)) {
            return false;
        }
        is_sound = is_sound && match->record->ending >= 0;
        if (match->fixture.ends_group) {
            while (group <= match) {
                group++->is_sound = is_sound;
            }
            is_sound = true;
        }
        if (match->fixture.ends_seed) {
            reader->seed = match->fixture.seed;
            return true;
        }
    }
}

bool spar_seed_reader_check(const spar_seed_reader *reader, spar_error *error) {
    const json_t *progress = json_object_get(reader->stored->manifest, "progress");
    return reader->cursor.next > spar_json_get_integer(progress, "matches") ||
           SPAR_FAIL(error,
                     "%s/" SPAR_MATCHES_FILE
                     ": the rows of match %lld are missing, or not as spar wrote them",
                     reader->stored->folder, (long long)reader->cursor.next - 1);
}

void spar_seed_reader_close(spar_seed_reader *reader) {
    if (reader->cursor.file) {
        fclose(reader->cursor.file);
    }
    spar_cursor_close(&reader->cursor);
    spar_layout_free(&reader->layout);
    spar_pool_free(&reader->pool);
}
