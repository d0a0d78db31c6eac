/* Reads a match's rows leniently, then proves them by writing them again. Only what spar writes can
 * pass, so the cells are cut by hand: a general parser would take most of a report's time. */
#include <math.h>

#include "core/util/real.h"
#include "core/util/text.h"
#include "tournaments/schedule/rows.h"

static bool is_word(spar_piece cell, const char *word) {
    return *cell.bytes == *word && strncmp(cell.bytes, word, cell.size) == 0 && !word[cell.size];
}

static int read_score(const char *cell) {
    int score = 0;
    if (cell[0] == '0' && cell[1] == '.') {
        cell += 2;
        for (int unit = SPAR_ONE / 10; unit && *cell >= '0' && *cell <= '9'; unit /= 10) {
            score += (*cell++ - '0') * unit;
        }
        return score;
    }
    return *cell == '1' ? SPAR_ONE : 0;
}

static int read_outcome(spar_piece cell) {
    switch (*cell.bytes) {
    case 'w':
        return SPAR_WIN;
    case 'l':
        return SPAR_LOSS;
    default:
        return *cell.bytes == 'd' ? SPAR_DRAW : 0;
    }
}

static int read_status(spar_piece cell) {
    int status = SPAR_OK;
    while (cell.size != strlen("ok") && status < SPAR_SKIPPED &&
           !is_word(cell, spar_status_name((spar_status)status))) {
        status++;
    }
    return status;
}

static int read_ending(const spar_rules *rules, spar_piece cell) {
    int ending = spar_rules_count(rules, SPAR_ENDINGS) - 1;
    while (ending > SPAR_END_SKIPPED && !is_word(cell, spar_ending_name(rules, ending))) {
        ending--;
    }
    /* An engine's endings need not be declared. */
    return spar_rules_are_external(rules) && !is_word(cell, spar_ending_name(rules, ending))
               ? 0
               : ending;
}

static uint64_t read_hash(spar_piece cell) {
    uint64_t hash = 0;
    for (size_t i = 1; i < cell.size; i++) {
        unsigned digit = (unsigned char)cell.bytes[i];
        hash = hash << 4 | (((digit & 15) + 9 * (digit >> 6)) & 15);
    }
    return hash;
}

static int64_t read_real(spar_piece cell) {
    double value = NAN;
    return spar_real_pack(cell.size && spar_real_read(cell.bytes, &value) ? value : NAN);
}

static int64_t read_whole_or_real(spar_piece cell) {
    double real = 0;
    bool is_real = strspn(cell.bytes, "-0123456789") < cell.size;
    return is_real && spar_real_read(cell.bytes, &real) ? spar_value_from_real(real)
                                                        : spar_piece_integer(cell);
}

#define EVERY_BYTE UINT64_C(0x0101010101010101)

static int count_in_word(uint64_t word, uint8_t wanted) {
    const uint64_t low_bits = 0x7f * EVERY_BYTE;
    uint64_t unlike = word ^ wanted * EVERY_BYTE;
    uint64_t alike = ~(((unlike & low_bits) + low_bits) | unlike) >> 7 & EVERY_BYTE;
    return (int)(alike * EVERY_BYTE >> 56);
}

/* Until a quote or the last of the commas comes near, it counts them eight bytes at a time. */
static const char *skip_cells(const char *at, const char *end, int count) {
    for (uint64_t word; count > 0 && end - at >= (ptrdiff_t)sizeof word; at += sizeof word) {
        memcpy(&word, at, sizeof word);
        int commas = count_in_word(word, ',');
        if (commas >= count || count_in_word(word, '"')) {
            break;
        }
        count -= commas;
    }
    while (count-- > 0) {
        spar_piece_cut(&at);
    }
    return at;
}

SPAR_PER_COLUMN int64_t read_code(spar_piece cell, spar_cell_type type, const spar_rules *rules,
                                  const spar_seat_record *own) {
    switch (type) {
    case SPAR_CELL_COUNT:
        return cell.size ? spar_piece_integer(cell) : SPAR_NO_COUNT;
    case SPAR_CELL_SCORE:
        if (cell.size) {
            return read_score(cell.bytes);
        }
        /* A forfeit's score is not written. It follows from the outcome. */
        return own->result.outcome == SPAR_WIN ? SPAR_ONE : 0;
    case SPAR_CELL_TRUTH:
        return *cell.bytes != 'F';
    case SPAR_CELL_HASH:
        return (int64_t)read_hash(cell);
    case SPAR_CELL_OUTCOME:
        return read_outcome(cell);
    case SPAR_CELL_STATUS:
        return read_status(cell);
    case SPAR_CELL_ENDING:
        return read_ending(rules, cell);
    default:
        assert(type == SPAR_CELL_RANK);
        return spar_piece_integer(cell);
    }
}

#define BIT_IF_STORED(id, ...) | UINT64_C(1) << SPAR_COLUMN_##id
#define FIRST_STORED __builtin_ctzll(0 SPAR_COLUMNS(SPAR_COLUMN_SKIP, BIT_IF_STORED))

/* What the fixture says already is skipped, as is what a later seat repeats of the first. */
SPAR_PER_COLUMN void read_column(const char **at, const spar_layout *layout,
                                 const spar_rules *rules, spar_record *record,
                                 spar_seat_record *own, spar_column column) {
    const struct spar_column_info *info = &spar_columns[column];
    if ((int)column < FIRST_STORED) {
        return;
    }
    spar_piece cell = spar_layout_has(layout, column) ? spar_piece_cut(at) : (spar_piece){"", 0};
    if (info->is_stored && (!info->is_per_match || own == spar_record_seat(record, 0))) {
        spar_record_set(record, own, column, read_code(cell, info->type, rules, own));
        if (info->type == SPAR_CELL_ENDING && spar_rules_are_external(rules) &&
            record->ending >= 0 && cell.size < SPAR_END_NAME_BYTES) {
            memcpy(spar_record_end_name(record), cell.bytes, cell.size);
        }
    }
}

static const char *read_row(const spar_layout *layout, const spar_variant *variant, const char *at,
                            const char *end, spar_record *record, int seat) {
    spar_seat_record *own = spar_record_seat(record, seat);
    at = skip_cells(at, end, FIRST_STORED);
#define READ(id, ...) read_column(&at, layout, variant->rules, record, own, SPAR_COLUMN_##id);
    SPAR_COLUMNS(READ, READ)
    at = skip_cells(at, end, layout->has_teams + layout->param_columns);
    const int *places = layout->variants[variant->number].values;
    for (int column = 0; column < layout->metric_columns + layout->tag_columns; column++) {
        spar_piece cell = spar_piece_cut(&at);
        if (places[column] < 0) {
            continue;
        }
        if (spar_is_imported(variant)) {
            own->values[places[column]] = read_real(cell);
        } else if (cell.size) {
            own->values[places[column]] = spar_rules_are_external(variant->rules)
                                              ? read_whole_or_real(cell)
                                              : spar_piece_integer(cell);
        } else if (own->status == SPAR_OK || column >= layout->metric_columns) {
            own->values[places[column]] = SPAR_NO_VALUE;
        }
    }
    return at;
}

bool spar_rows_read(const spar_layout *layout, const spar_fixture *fixture, const spar_text *rows,
                    spar_record *record, spar_text *room) {
    spar_record_clear(record, fixture->variant->rules);
    record->seats = (int16_t)spar_fixture_seats(fixture);
    const char *at = spar_text_string(rows);
    const char *end = at + rows->length;
    for (int seat = 0; seat < record->seats; seat++) {
        at = read_row(layout, fixture->variant, at, end, record, seat);
    }
    spar_text_clear(room);
    spar_rows_write(layout, fixture, record, room);
    return room->length == rows->length && memcmp(room->data, rows->data, rows->length) == 0;
}
