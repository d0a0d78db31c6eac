#include "tournaments/runner/waiting.h"

#include <stdlib.h>
#include <unistd.h>

#include "tournaments/system/disk.h"
#include "tournaments/system/lock.h"
#include "tournaments/system/system.h"

#define WAITING_FILE "waiting.bin"
#define WAITING_HEADER "spar waiting matches, format 1\n"

/* After the header, each entry is a match's number, a checksum and its record. */
typedef struct entry {
    int64_t id;
    uint64_t checksum;
} entry;

void spar_waiting_drop(const char *folder) {
    spar_error ignored;
    if (spar_lock_check(folder, &ignored)) {
        unlink(spar_path_join(folder, WAITING_FILE).text);
        unlink(spar_path_join(folder, WAITING_FILE SPAR_DRAFT_SUFFIX).text);
    }
}

void spar_waiting_save(const spar_window *window, const char *folder) {
    spar_text bytes = {0};
    int64_t first = window->written;
    int64_t end = window->limit < first + window->slots ? window->limit : first + window->slots;
    /* Nothing is stuck if the next match is finished: the writer is just behind, and about to catch
     * up. Copying that backlog would cost a window's worth of memory. */
    if (first < end && spar_window_get(window, first)) {
        return;
    }
    for (int64_t id = first; id < end; id++) {
        const spar_record *record = spar_window_get(window, id);
        if (record && record->ending != SPAR_END_SKIPPED) {
            entry head = {id, spar_hash(record, spar_window_record_size(window, id), (uint64_t)id)};
            spar_text_add(&bytes, "%s", bytes.length ? "" : WAITING_HEADER);
            spar_text_append(&bytes, &head, sizeof head);
            spar_text_append(&bytes, record, spar_window_record_size(window, id));
        }
    }
    spar_error ignored;
    if (bytes.length) {
        spar_file_replace(spar_path_join(folder, WAITING_FILE).text, &bytes, &ignored);
    } else {
        spar_waiting_drop(folder);
    }
    spar_text_free(&bytes);
}

void spar_waiting_load(spar_window *window, const char *folder) {
    spar_path path = spar_path_join(folder, WAITING_FILE);
    spar_text bytes = {0};
    spar_error ignored;
    size_t at = strlen(WAITING_HEADER);
    bool ok = spar_file_read_bytes(path.text, 2 * window->size, &bytes, &ignored) &&
              bytes.length >= at && memcmp(bytes.data, WAITING_HEADER, at) == 0;
    spar_record *record = spar_new(1, window->followed_size);
    for (entry head; ok && at + sizeof head <= bytes.length;) {
        memcpy(&head, bytes.data + at, sizeof head);
        size_t size = spar_window_record_size(window, head.id);
        at += sizeof head + size;
        if (at > bytes.length) {
            break;
        }
        memcpy(record, bytes.data + at - size, size);
        if (head.id >= window->written && head.id < window->written + window->slots &&
            head.checksum == spar_hash(record, size, (uint64_t)head.id)) {
            spar_window_put(window, head.id, record);
        }
    }
    free(record);
    spar_text_free(&bytes);
}
