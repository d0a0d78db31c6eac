/* Delta encoding, with copy instructions as in a binary diff.
 *
 * A frame's steps work through the rows of the frame before, with a cursor:
 *   n           copies n rows;
 *   0, n        moves the cursor by n;
 *   -2n         copies one row, with the n changes that follow;
 *   -2n - 1     repeats the row made last, with the n changes that follow.
 * A change is how many places to go on, and what to add there. A row reads as 0 beyond its end. */
#include "tournaments/replay/delta_encoder.h"

#include <assert.h>

#include "core/util/hash.h"
#include "spar/integers.h"
#include "tournaments/util/containers.h"

/* With printf, a globe's replay takes over half as long again. */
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
    if (json->length && json->data[json->length - 1] == ',') {
        json->length--;
    }
    spar_text_append(json, "]", 1);
}

static const int64_t *row_at(const spar_delta_frame *frame, size_t row) {
    return frame->numbers + frame->rows[row].start;
}

static void leave_room_for_length(spar_delta_encoder *deltas) {
    if (arrlenu(deltas->now.numbers) == deltas->row_start) {
        arrput(deltas->now.numbers, 0);
    }
}

void spar_delta_encoder_add(spar_delta_encoder *deltas, int64_t number) {
    /* JavaScript must keep the difference of any two exact. */
    const int64_t most = INT64_C(1) << 52;
    leave_room_for_length(deltas);
    arrput(deltas->now.numbers, spar_clamp64(number, -most, most));
}

void spar_delta_encoder_end_row(spar_delta_encoder *deltas, int32_t id) {
    leave_room_for_length(deltas);
    int64_t *numbers = deltas->now.numbers + deltas->row_start;
    size_t length = arrlenu(deltas->now.numbers) - deltas->row_start;
    numbers[0] = (int64_t)length;
    spar_delta_row row = {deltas->row_start,
                          id ? (uint64_t)id : spar_hash(numbers, length * sizeof *numbers, 0)};
    arrput(deltas->now.rows, row);
    deltas->row_start += length;
}

/* Counts the changes that make one row into another, and adds them unless `json` is NULL. */
static int64_t add_changes(const int64_t *from, const int64_t *to, spar_text *json) {
    int64_t count = 0;
    for (int64_t i = 0, last = 0; i < to[0]; i++) {
        int64_t change = to[i] - (i < from[0] ? from[i] : 0);
        if (!change) {
            continue;
        }
        if (json) {
            spar_list_add(json, i - last);
            spar_list_add(json, change);
        }
        last = i;
        count++;
    }
    return count;
}

static void end_run(int64_t *run, spar_text *json) {
    if (*run) {
        spar_list_add(json, *run);
    }
    *run = 0;
}

typedef struct place_by_key {
    uint64_t key;
    size_t value;
} place_by_key;

/* The place from 1 that a row had before, or 0. Of equal rows, that at the cursor is cheapest, and
 * then the first. Most frames keep their order, so `places` is filled only once one does not. */
static size_t place_before(const spar_delta_frame *before, uint64_t key, size_t cursor,
                           place_by_key **places) {
    if (cursor < arrlenu(before->rows) && before->rows[cursor].key == key) {
        return cursor + 1;
    }
    if (!*places) {
        for (size_t place = arrlenu(before->rows); place > 0; place--) {
            hmput(*places, before->rows[place - 1].key, place);
        }
    }
    return hmget(*places, key);
}

static void start_frame(spar_delta_encoder *deltas) {
    spar_delta_frame spent = deltas->before;
    arrsetlen(spent.numbers, 0);
    arrsetlen(spent.rows, 0);
    *deltas = (spar_delta_encoder){.before = deltas->now, .now = spent};
}

bool spar_delta_encoder_end_frame(spar_delta_encoder *deltas, spar_text *json) {
    static const int64_t nothing[] = {0};
    assert(deltas->row_start == arrlenu(deltas->now.numbers));
    place_by_key *places = NULL;
    size_t cursor = 0;
    int64_t run = 0;
    spar_text_append(json, "[", 1);
    size_t start = json->length;
    for (size_t i = 0; i < arrlenu(deltas->now.rows); i++) {
        size_t place = place_before(&deltas->before, deltas->now.rows[i].key, cursor, &places);
        if (place && place != cursor + 1) {
            end_run(&run, json);
            spar_list_add(json, 0);
            spar_list_add(json, (int64_t)place - 1 - (int64_t)cursor);
        }
        cursor = place ? place : cursor;
        const int64_t *last = i ? row_at(&deltas->now, i - 1) : nothing;
        const int64_t *base = place ? row_at(&deltas->before, place - 1) : last;
        int64_t changes = add_changes(base, row_at(&deltas->now, i), NULL);
        if (place && !changes) {
            run++;
            continue;
        }
        end_run(&run, json);
        spar_list_add(json, place ? -2 * changes : -2 * changes - 1);
        add_changes(base, row_at(&deltas->now, i), json);
    }
    bool changed = json->length > start || cursor != arrlenu(deltas->before.rows);
    end_run(&run, json);
    spar_list_end(json);
    hmfree(places);
    start_frame(deltas);
    return changed;
}

void spar_delta_encoder_free(spar_delta_encoder *deltas) {
    arrfree(deltas->before.numbers);
    arrfree(deltas->before.rows);
    arrfree(deltas->now.numbers);
    arrfree(deltas->now.rows);
}
