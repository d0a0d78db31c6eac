/* Formats rows by hand: with a trivial game, printf would cost more than the match. */
#include "core/util/text.h"
#include "tournaments/schedule/rows.h"
#include "tournaments/util/cells.h"
#include "tournaments/util/real.h"
#include "tournaments/util/system.h"

/* Each put_ function writes a cell and the comma after it, and returns the new end. */

static char *put_bytes(char *at, const char *bytes, size_t size) {
    memcpy(at, bytes, size);
    at[size] = ',';
    return at + size + 1;
}

/* One of the layout's. A copy of a fixed size needs no call, and later cells overwrite its excess.
 */
static inline char *put_piece(char *at, spar_piece piece) {
    if (piece.size > SPAR_SHORT_PIECE) {
        return put_bytes(at, piece.bytes, piece.size);
    }
    memcpy(at, piece.bytes, SPAR_SHORT_PIECE);
    at[piece.size] = ',';
    return at + piece.size + 1;
}

/* Inline, so that a literal becomes a store or two. */
static inline char *put_word(char *at, const char *word) {
    return put_bytes(at, word, strlen(word));
}

static char *put_empty(char *at) {
    *at = ',';
    return at + 1;
}

static char *put_digits(char *at, uint64_t rest) {
    if (rest >= 100) {
        at = put_digits(at, rest / 100);
        rest %= 100;
    } else if (rest < 10) {
        *at = (char)('0' + rest);
        return at + 1;
    }
    at[0] = (char)('0' + (unsigned)rest / 10);
    at[1] = (char)('0' + (unsigned)rest % 10);
    return at + 2;
}

static inline char *put_int(char *at, int64_t value) {
    if (value >= 0 && value < 10) {
        *at = (char)('0' + value);
        return put_empty(at + 1);
    }
    *at = '-';
    return put_empty(
        put_digits(at + (value < 0), value < 0 ? 0 - (uint64_t)value : (uint64_t)value));
}

static char *put_count(char *at, int64_t count) {
    return count == SPAR_NO_COUNT ? put_empty(at) : put_int(at, count);
}

static char *put_real(char *at, double value, bool is_fractional) {
    if (isnan(value)) {
        return put_empty(at);
    }
    char *end = spar_real_write(at, value);
    return is_fractional && spar_real_looks_whole(value) ? put_word(end, ".0") : put_empty(end);
}

/* Another engine tells neither its state nor its use of chance. */
static char *put_proof(char *at, const spar_variant *variant, const spar_record *record) {
    if (spar_is_imported(variant)) {
        return put_word(at, ",");
    }
    spar_hash_text hash = spar_hash_format(record->state_hash);
    at = put_bytes(at, hash.text, sizeof hash.text - 1);
    return record->used_random ? put_word(at, "TRUE") : put_word(at, "FALSE");
}

static char *put_score(char *at, int score, bool shows_point) {
    *at++ = (char)('0' + score / SPAR_ONE);
    score %= SPAR_ONE;
    if (!score) {
        return shows_point ? put_word(at, ".0") : put_empty(at);
    }
    *at++ = '.';
    for (; score; score = score * 10 % SPAR_ONE) {
        *at++ = (char)('0' + score * 10 / SPAR_ONE);
    }
    return put_empty(at);
}

/* `chosen` is the piece of each seat, and `join` gives the others' names where there are several.
 */
static char *put_rivalry(char *at, const spar_fixture *fixture, int seat, const spar_piece *pieces,
                         const int *chosen,
                         const char *(*join)(const spar_fixture *, int, spar_text *)) {
    at = put_piece(at, pieces[chosen[seat]]);
    int seats = fixture->variant->rules->seats;
    if (seats < 3) {
        return seats == 1 ? put_word(at, "-") : put_piece(at, pieces[chosen[!seat]]);
    }
    spar_text names = {0};
    spar_text cell = {0};
    spar_cell_text(&cell, join(fixture, seat, &names));
    at = put_bytes(at, spar_need(cell.data), cell.length);
    spar_text_free(&names);
    spar_text_free(&cell);
    return at;
}

/* The stretches of cells that all rows of a match share. The first row formats them, and the others
 * copy. */
typedef struct shared {
    spar_piece start;
    spar_piece ending;
    spar_piece proof;
} shared;

static char *put_again(char *at, spar_piece piece) {
    return (char *)memcpy(at, piece.bytes, piece.size) + piece.size;
}

static char *keep(spar_piece *piece, const char *from, char *to) {
    *piece = (spar_piece){from, (size_t)(to - from)};
    return to;
}

static char *put_start(char *at, const spar_variant_cells *cells, const spar_fixture *fixture) {
    at = put_int(at, fixture->id);
    at = put_piece(at, cells->name);
    at = put_piece(at, cells->pool[fixture->scenario->pool]);
    return put_int(at, (int64_t)fixture->seed);
}

static char *put_ending(char *at, const spar_variant *variant, const spar_record *record) {
    return put_count(put_word(at, spar_ending_name(variant->rules, record->ending)), record->ticks);
}

static char *put_row(char *at, const spar_layout *layout, const spar_fixture *fixture,
                     const spar_record *record, int seat, shared *same) {
    const spar_variant_cells *cells = &layout->variants[fixture->variant->number];
    const spar_seat_record *own = spar_record_seat(record, seat);
    bool ok = own->status == SPAR_OK;
    at = seat ? put_again(at, same->start) : keep(&same->start, at, put_start(at, cells, fixture));
    at = fixture->variant->has_no_seats ? put_empty(at) : put_int(at, seat);
    at = put_rivalry(at, fixture, seat, cells->agents, fixture->agents, spar_fixture_opponents);
    at = fixture->variant->sides.count ? put_rivalry(at, fixture, seat, cells->sides,
                                                     fixture->sides, spar_fixture_opponent_sides)
                                       : put_word(at, "-,-");
    at = put_piece(at, layout->outcomes[own->result.outcome]);
    at = ok ? put_score(at, own->result.score, layout->shows_point) : put_empty(at);
    at = own->result.rank ? put_int(at, own->result.rank) : put_empty(at);
    at = ok ? put_word(at, "ok") : put_word(at, spar_status_name((spar_status)own->status));
    at = seat ? put_again(at, same->ending)
              : keep(&same->ending, at, put_ending(at, fixture->variant, record));
    at = put_count(at, own->decisions);
    at = seat ? put_again(at, same->proof)
              : keep(&same->proof, at,
                     put_piece(put_proof(at, fixture->variant, record) - 1, cells->params));
    bool is_imported = spar_is_imported(fixture->variant);
    int columns = layout->metric_columns + layout->tag_columns;
    for (int column = 0; column < columns; column++) {
        int place = cells->values[column];
        if (place < 0 || (!ok && column < layout->metric_columns)) {
            at = put_empty(at);
        } else if (is_imported) {
            at = put_real(at, spar_seat_value(fixture->variant, own, place),
                          layout->is_fractional[column]);
        } else {
            at = put_int(at, own->values[place]);
        }
    }
    at[-1] = '\n';
    return at;
}

void spar_rows_write(const spar_layout *layout, const spar_fixture *fixture,
                     const spar_record *record, spar_text *out) {
    size_t room = layout->variants[fixture->variant->number].longest_row * (size_t)record->seats;
    char *at = spar_need(spar_text_reserve(out, room));
    shared same = {0};
    for (int seat = 0; seat < record->seats; seat++) {
        at = put_row(at, layout, fixture, record, seat, &same);
    }
    *at = '\0';
    out->length = (size_t)(at - out->data);
}
