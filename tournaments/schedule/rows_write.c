/* Formats rows by hand: with a trivial game, printf would cost more than the match. */
#include "core/util/real.h"
#include "core/util/text.h"
#include "tournaments/schedule/rows.h"
#include "tournaments/util/cells.h"
#include "tournaments/util/system.h"

enum { HASH_BYTES = sizeof(spar_hash_text) - 1 };

/* Each put_ function writes a cell and the comma after it, and returns the new end. */

static char *put_bytes(char *at, const char *bytes, size_t size) {
    memcpy(at, bytes, size);
    at[size] = ',';
    return at + size + 1;
}

/* One of the layout's, or a cell of an earlier row. A copy of a fixed size needs no call, and later
 * cells overwrite its excess.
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
    if (value < 0) {
        *at = '-';
        return put_empty(put_digits(at + 1, 0 - (uint64_t)value));
    }
    return put_empty(put_digits(at, (uint64_t)value));
}

static char *put_real(char *at, double value, bool is_fractional) {
    if (isnan(value)) {
        return put_empty(at);
    }
    char *end = spar_real_write(at, value);
    return is_fractional && spar_real_looks_whole(value) ? put_word(end, ".0") : put_empty(end);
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

/* With more than two seats, the others' names are joined. */
static char *put_joined(char *at, const spar_row *row, spar_column column) {
    spar_auto_text names = {0};
    spar_auto_text cell = {0};
    spar_cell_text(&cell, spar_row_text(row, column, &names));
    return put_bytes(at, spar_need(cell.data), cell.length);
}

SPAR_PER_COLUMN char *put_others(char *at, const spar_row *row, spar_column column,
                                 const spar_piece *pieces) {
    if (row->record->seats == 2) {
        int other = !row->seat;
        return put_piece(
            at, pieces[column == SPAR_COLUMN_OPPONENT ? spar_agent_at(row->fixture, other)
                                                      : spar_side_at(row->fixture, other)]);
    }
    if (row->record->seats == 1 || row->record->seats > SPAR_MAX_SEATS) {
        return put_word(at, "-");
    }
    /* A copy, so that the row itself can stay in registers. */
    spar_row copy = *row;
    return put_joined(at, &copy, column);
}

SPAR_PER_COLUMN char *put_cell(char *at, const spar_layout *layout, const spar_variant_cells *cells,
                               const spar_row *row, spar_column column) {
    const spar_variant *variant = row->fixture->variant;
    int64_t code = spar_row_code(row, column);
    switch (spar_columns[column].type) {
    case SPAR_CELL_COUNT:
        return code == SPAR_NO_COUNT ? put_empty(at) : put_int(at, code);
    case SPAR_CELL_RANK:
        return code ? put_int(at, code) : put_empty(at);
    case SPAR_CELL_SCORE:
        return row->own->status == SPAR_OK
                   ? put_score(at, (int)code, spar_layout_shows_point(layout))
                   : put_empty(at);
    case SPAR_CELL_TRUTH:
        if (spar_is_imported(variant)) {
            return put_empty(at);
        }
        return code ? put_word(at, "TRUE") : put_word(at, "FALSE");
    case SPAR_CELL_HASH:
        return spar_is_imported(variant)
                   ? put_empty(at)
                   : put_bytes(at, spar_hash_format((uint64_t)code).text, HASH_BYTES);
    case SPAR_CELL_VARIANT:
        return put_piece(at, cells->name);
    case SPAR_CELL_POOL:
        return put_piece(at, cells->pool[code]);
    case SPAR_CELL_AGENT:
        return put_piece(at, cells->agents[code]);
    case SPAR_CELL_SIDE:
        return put_piece(at, cells->sides[code]);
    case SPAR_CELL_OUTCOME:
        return put_piece(at, layout->outcomes[code]);
    case SPAR_CELL_STATUS:
        return code == SPAR_OK ? put_word(at, "ok")
                               : put_word(at, spar_status_name((spar_status)code));
    case SPAR_CELL_ENDING:
        return put_word(at, spar_record_ending(variant->rules, row->record));
    case SPAR_CELL_OPPONENTS:
        return put_others(at, row, column, cells->agents);
    default:
        return variant->sides.count ? put_others(at, row, column, cells->sides) : put_word(at, "-");
    }
}

/* The first row formats the cells that all rows of its match share, and the others copy them. */
SPAR_PER_COLUMN char *put_column(char *at, const spar_layout *layout,
                                 const spar_variant_cells *cells, const spar_row *row,
                                 spar_column column, spar_piece *shared) {
    if (!spar_layout_has(layout, column)) {
        /* No row reads it, but gcc cannot tell. */
        shared[column] = (spar_piece){at, 0};
        return at;
    }
    if (spar_columns[column].is_per_match && row->seat > 0) {
        /* A hash is too long for put_piece's quick copy, but its size is known. */
        if (spar_columns[column].type == SPAR_CELL_HASH && shared[column].size) {
            return put_bytes(at, shared[column].bytes, HASH_BYTES);
        }
        return put_piece(at, shared[column]);
    }
    char *end = put_cell(at, layout, cells, row, column);
    if (spar_columns[column].is_per_match) {
        shared[column] = (spar_piece){at, (size_t)(end - 1 - at)};
    }
    return end;
}

SPAR_PER_COLUMN char *put_row(char *at, const spar_layout *layout, spar_row row,
                              spar_piece *shared) {
    const spar_fixture *fixture = row.fixture;
    const spar_seat_record *own = row.own;
    const spar_variant_cells *cells = &layout->variants[fixture->variant->number];
#define PUT(id, ...) at = put_column(at, layout, cells, &row, SPAR_COLUMN_##id, shared);
    SPAR_COLUMNS(PUT, PUT)
    if (layout->has_teams) {
        at = put_int(at, fixture->listed[row.seat].team);
    }
    if (cells->params.size) {
        at = put_piece(at - 1, cells->params);
    }
    bool ok = own->status == SPAR_OK;
    bool is_imported = spar_is_imported(fixture->variant);
    int columns = layout->metric_columns + layout->tag_columns;
    for (int column = 0; column < columns; column++) {
        int place = cells->values[column];
        if (place < 0 || (!ok && column < layout->metric_columns)) {
            at = put_empty(at);
        } else if (is_imported) {
            at = put_real(at, spar_seat_value(fixture->variant, own, place),
                          layout->is_fractional[column]);
        } else if (spar_value_is_real(fixture->variant->rules, own->values[place])) {
            at = put_real(at, spar_seat_value(fixture->variant, own, place), true);
        } else {
            int64_t value = own->values[place];
            at = value == SPAR_NO_VALUE ? put_empty(at) : put_int(at, value);
        }
    }
    at[-1] = '\n';
    return at;
}

void spar_rows_write(const spar_layout *layout, const spar_fixture *fixture,
                     const spar_record *record, spar_text *out) {
    size_t room = layout->variants[fixture->variant->number].longest_row * (size_t)record->seats;
    char *at = spar_need(spar_text_reserve(out, room));
    spar_piece shared[SPAR_FIXED_COLUMNS];
    at = put_row(at, layout, spar_row_of(fixture, record, 0), shared);
    for (int seat = 1; seat < record->seats; seat++) {
        at = put_row(at, layout, spar_row_of(fixture, record, seat), shared);
    }
    *at = '\0';
    out->length = (size_t)(at - out->data);
}
