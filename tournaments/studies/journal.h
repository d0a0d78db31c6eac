/* journal.bin: an append-only log of what an unfinished study has learnt, by which it continues.
 *
 * It is a header and then entries, each a key, some bytes and a checksum of both. Whatever follows
 * the last sound entry was torn by a crash, and is written over. The bytes are structs as they lie
 * in memory, so this is a cache for the spar that wrote it, and no format to exchange. */
#ifndef SPAR_JOURNAL_H
#define SPAR_JOURNAL_H

#include "core/util/file.h"

typedef struct spar_journal_header {
    char magic[8];
    uint32_t format;
    uint32_t met_bad_input; /* The study stopped for that, so its inputs are expected to change. */
    double seconds;         /* That the study has taken, in all its sittings. */
} spar_journal_header;

/* It starts zeroed. Close it even if creating or opening fails. */
typedef struct spar_journal {
    spar_path path;
    bool is_open;
    int file;
    spar_journal_header header;
    spar_text held; /* The sound part of the file as it was opened, */
    size_t next;    /* and how far that has been read. */
    int64_t end;    /* Of the file's last entry. */
} spar_journal;

/* Makes a journal with its first entry, whole or not at all. It is then still to be opened. */
bool spar_journal_create(const char *path, const char *key, const spar_text *value,
                         spar_error *error);
bool spar_journal_open(spar_journal *journal, const char *path, spar_error *error);

/* Whether some of the entries that it held are still unread. */
static inline bool spar_journal_has_more(const spar_journal *journal) {
    return journal->next < journal->held.length;
}

/* The next entry's bytes, which are not aligned. NULL if none is left, or it has another key. */
const void *spar_journal_read(spar_journal *journal, const char *key, size_t *size);

/* What these write outlives the process. Only after a sync does it outlive the machine. */
bool spar_journal_append(spar_journal *journal, const char *key, const void *value, size_t size,
                         spar_error *error);
bool spar_journal_write_header(const spar_journal *journal, spar_error *error);
bool spar_journal_sync(const spar_journal *journal, spar_error *error);

void spar_journal_close(spar_journal *journal);

#endif
