/* A frame's steps work through the rows of the frame before, with a cursor:
 *   n           copies n rows;
 *   0, n        moves the cursor by n;
 *   -2n         copies one row, with the n changes that follow;
 *   -2n - 1     repeats the row made last, with the n changes that follow.
 * A change is how many places to go on, and what to add there. A row reads as 0 beyond its end. */
#include "tournaments/replay/delta_encoder.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/hash.h"
#include "core/util/text.h"
#include "tournaments/util/system.h"

struct spar_lookup_slot {
    uint64_t key;
    size_t value;
};

static struct spar_lookup_slot *find_slot(const spar_lookup *lookup, uint64_t key) {
    size_t at = (size_t)(key * UINT64_C(0x9e3779b97f4a7c15) >> 32);
    for (;; at++) {
        struct spar_lookup_slot *slot = &lookup->slots[at & (lookup->capacity - 1)];
        if (!slot->value || slot->key == key) {
            return slot;
        }
    }
}

static size_t look_up(const spar_lookup *lookup, uint64_t key) {
    return lookup->count ? find_slot(lookup, key)->value : 0;
}

static void grow(spar_lookup *lookup) {
    spar_lookup larger = {.capacity = lookup->capacity ? 2 * lookup->capacity : 64, lookup->count};
    larger.slots = spar_new(larger.capacity, sizeof *larger.slots);
    for (size_t i = 0; i < lookup->capacity; i++) {
        if (lookup->slots[i].value) {
            *find_slot(&larger, lookup->slots[i].key) = lookup->slots[i];
        }
    }
    free(lookup->slots);
    *lookup = larger;
}

/* A key keeps its first value. */
static void remember(spar_lookup *lookup, uint64_t key, size_t value) {
    if (2 * lookup->count >= lookup->capacity) {
        grow(lookup);
    }
    struct spar_lookup_slot *slot = find_slot(lookup, key);
    if (!slot->value) {
        *slot = (struct spar_lookup_slot){key, value};
        lookup->count++;
    }
}

void spar_list_add(spar_text *json, int64_t number) {
    char digits[24];
    char *at = digits + sizeof digits;
    *--at = ',';
    uint64_t left = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do {
        *--at = (char)('0' + left % 10);
        left /= 10;
    } while (left);
    if (number < 0) {
        *--at = '-';
    }
    spar_text_append(json, at, (size_t)(digits + sizeof digits - at));
}

void spar_list_end(spar_text *json) {
    json->length -= json->length && json->data[json->length - 1] == ',';
    spar_text_append(json, "]", 1);
}

typedef struct entry {
    size_t start;
    uint64_t key;
} entry;

static size_t row_count(const spar_rows *rows) {
    return rows->index.length / sizeof(entry);
}

static const entry *entry_at(const spar_rows *rows, size_t row) {
    return (const entry *)(const void *)rows->index.data + row;
}

static const int64_t *row_at(const spar_rows *rows, size_t row) {
    return (const int64_t *)(const void *)(rows->numbers.data + entry_at(rows, row)->start);
}

static void append(spar_text *text, const void *bytes, size_t count) {
    memcpy(spar_need(spar_text_reserve(text, count)), bytes, count);
    text->length += count;
}

void spar_delta_encoder_add(spar_delta_encoder *track, int64_t number) {
    /* JavaScript must keep the difference of any two exact. */
    const int64_t most = INT64_C(1) << 52;
    int64_t kept = number > most ? most : (number < -most ? -most : number);
    if (track->now.numbers.length == track->row_start) {
        append(&track->now.numbers, &(int64_t){0}, sizeof kept);
    }
    append(&track->now.numbers, &kept, sizeof kept);
}

void spar_delta_encoder_end_row(spar_delta_encoder *track, int32_t id) {
    spar_rows *rows = &track->now;
    if (rows->numbers.length == track->row_start) {
        append(&rows->numbers, &(int64_t){0}, sizeof(int64_t));
    }
    char *row = rows->numbers.data + track->row_start;
    size_t size = rows->numbers.length - track->row_start;
    memcpy(row, &(int64_t){(int64_t)(size / sizeof(int64_t))}, sizeof(int64_t));
    entry added = {track->row_start, id ? (uint64_t)id : spar_hash(row, size, 0)};
    append(&rows->index, &added, sizeof added);
    remember(&rows->places, added.key, row_count(rows));
    track->row_start = rows->numbers.length;
}

/* Counts the changes that make one row into another, and adds them unless `json` is NULL. */
static int64_t tell_changes(const int64_t *from, const int64_t *to, spar_text *json) {
    int64_t count = 0;
    for (int64_t i = 0, last = 0; i < to[0]; i++) {
        int64_t change = to[i] - (i < from[0] ? from[i] : 0);
        if (change && json) {
            spar_list_add(json, i - last);
            spar_list_add(json, change);
            last = i;
        }
        count += change != 0;
    }
    return count;
}

static void end_run(int64_t *run, spar_text *json) {
    if (*run) {
        spar_list_add(json, *run);
    }
    *run = 0;
}

/* The place from 1 that the row had before, or 0. Of equal rows, that at the cursor is cheapest. */
static size_t place_before(const spar_delta_encoder *track, size_t row, size_t cursor) {
    uint64_t key = entry_at(&track->now, row)->key;
    bool is_next =
        cursor < row_count(&track->before) && entry_at(&track->before, cursor)->key == key;
    return is_next ? cursor + 1 : look_up(&track->before.places, key);
}

static void start_frame(spar_delta_encoder *track) {
    spar_rows spent = track->before;
    track->before = track->now;
    spar_text_clear(&spent.numbers);
    spar_text_clear(&spent.index);
    if (spent.places.count) {
        memset(spent.places.slots, 0, spent.places.capacity * sizeof *spent.places.slots);
        spent.places.count = 0;
    }
    track->now = spent;
    track->row_start = 0;
}

bool spar_delta_encoder_end_frame(spar_delta_encoder *track, spar_text *json) {
    static const int64_t nothing[] = {0};
    size_t cursor = 0;
    int64_t run = 0;
    spar_text_append(json, "[", 1);
    size_t start = json->length;
    for (size_t i = 0; i < row_count(&track->now); i++) {
        size_t place = place_before(track, i, cursor);
        if (place && place != cursor + 1) {
            end_run(&run, json);
            spar_list_add(json, 0);
            spar_list_add(json, (int64_t)place - 1 - (int64_t)cursor);
        }
        cursor = place ? place : cursor;
        const int64_t *last = i ? row_at(&track->now, i - 1) : nothing;
        const int64_t *base = place ? row_at(&track->before, place - 1) : last;
        int64_t changes = tell_changes(base, row_at(&track->now, i), NULL);
        if (place && !changes) {
            run++;
            continue;
        }
        end_run(&run, json);
        spar_list_add(json, -2 * changes - !place);
        tell_changes(base, row_at(&track->now, i), json);
    }
    bool changed = json->length > start || cursor != row_count(&track->before);
    end_run(&run, json);
    spar_list_end(json);
    start_frame(track);
    return changed;
}

static void free_rows(spar_rows *rows) {
    spar_text_free(&rows->numbers);
    spar_text_free(&rows->index);
    free(rows->places.slots);
}

void spar_delta_encoder_free(spar_delta_encoder *track) {
    free_rows(&track->before);
    free_rows(&track->now);
}
