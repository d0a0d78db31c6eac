/* Reads a match's rows leniently, then proves them by writing them again. */
#include <csv.h>
#include <stdlib.h>

#include "core/text.h"
#include "tournaments/results/rows.h"
#include "tournaments/system/system.h"

struct spar_row_reader {
    const spar_layout *layout;
    struct csv_parser parser;
    spar_text again;
    const spar_variant *variant;
    spar_record *record;
    int seat;
    int column;
};

spar_row_reader *spar_row_reader_new(const spar_layout *layout) {
    spar_row_reader *reader = spar_new(1, sizeof *reader);
    reader->layout = layout;
    csv_init(&reader->parser, CSV_APPEND_NULL);
    return reader;
}

void spar_row_reader_free(spar_row_reader *reader) {
    csv_free(&reader->parser);
    spar_text_free(&reader->again);
    free(reader);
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

static int read_ending(const spar_rules *rules, const char *cell) {
    int ending = spar_rules_count(rules, SPAR_ENDINGS) - 1;
    while (ending > SPAR_END_SKIPPED && strcmp(spar_ending_name(rules, ending), cell) != 0) {
        ending--;
    }
    return ending;
}

static void read_fixed(spar_row_reader *reader, spar_seat_record *own, const char *cell) {
    spar_record *record = reader->record;
    switch (reader->column) {
    case SPAR_COLUMN_OUTCOME:
        while (own->result.outcome < SPAR_WIN &&
               strcmp(spar_outcome_name(own->result.outcome), cell) != 0) {
            own->result.outcome++;
        }
        break;
    case SPAR_COLUMN_SCORE:
        /* A forfeit's score is not written. It follows from the outcome. */
        own->result.score = *cell ? read_score(cell) : SPAR_ONE * (own->result.outcome == SPAR_WIN);
        break;
    case SPAR_COLUMN_RANK:
        own->result.rank = (int32_t)strtol(cell, NULL, 10);
        break;
    case SPAR_COLUMN_STATUS:
        while (own->status < SPAR_SKIPPED &&
               strcmp(spar_status_name((spar_status)own->status), cell) != 0) {
            own->status++;
        }
        break;
    case SPAR_COLUMN_END:
        record->ending = (int16_t)read_ending(reader->variant->rules, cell);
        break;
    case SPAR_COLUMN_TICKS:
        record->ticks = (int32_t)strtol(cell, NULL, 10);
        break;
    case SPAR_COLUMN_DECISIONS:
        own->decisions = strtoll(cell, NULL, 10);
        break;
    case SPAR_COLUMN_STATE_HASH:
        record->state_hash = *cell ? strtoull(cell + 1, NULL, 16) : 0;
        break;
    case SPAR_COLUMN_USED_RANDOM:
        record->used_random = *cell == 'T';
        break;
    default:
        break;
    }
}

static void on_cell(void *bytes, size_t size, void *context) {
    spar_row_reader *reader = context;
    const spar_layout *layout = reader->layout;
    const char *cell = size ? bytes : "";
    int value = reader->column - SPAR_FIXED_COLUMNS - layout->param_columns;
    if (reader->seat < reader->record->seats) {
        spar_seat_record *own = spar_record_seat(reader->record, reader->seat);
        if (value < 0) {
            read_fixed(reader, own, cell);
        } else if (value < layout->metric_columns + layout->tag_columns) {
            int place = layout->variants[reader->variant->number].values[value];
            if (place >= 0) {
                own->values[place] = strtoll(cell, NULL, 10);
            }
        }
    }
    reader->column++;
}

static void on_row_end(int terminator, void *context) {
    spar_row_reader *reader = context;
    reader->seat++;
    reader->column = 0;
}

bool spar_rows_read(spar_row_reader *reader, const spar_fixture *fixture, const spar_text *rows,
                    spar_record *record) {
    spar_record_clear(record, fixture->variant->rules);
    reader->variant = fixture->variant;
    reader->record = record;
    reader->seat = reader->column = 0;
    csv_parse(&reader->parser, rows->data, rows->length, on_cell, on_row_end, reader);
    csv_fini(&reader->parser, NULL, NULL, NULL);
    spar_text_clear(&reader->again);
    spar_rows_write(reader->layout, fixture, record, &reader->again);
    return reader->again.length == rows->length &&
           memcmp(reader->again.data, rows->data, rows->length) == 0;
}
