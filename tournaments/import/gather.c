/* Reads the file's rows, in any order, and chains those of each match. */
#include <ctype.h>

#include "core/player/spec.h"
#include "core/util/text.h"
#include "tournaments/import/import_state.h"

enum { MOST_ROWS = 500000000 };

static const char *cell_of(const spar_import_state *state, const spar_sheet *sheet,
                           spar_role role) {
    return spar_import_has(state, role) ? sheet->cells[state->places[role]] : "";
}

/* A column may have been taken for its name alone. */
static bool blame(const spar_import_state *state, spar_role role, spar_error *error) {
    if (role > SPAR_ROLE_SCORE && !state->options->columns[role]) {
        spar_error_set(error, "%s. If this column means something else, add --%s -", error->message,
                       spar_role_flag(role));
    }
    return SPAR_FAIL_AT(error, "%s", state->columns[state->places[role]].name);
}

/* Names are kept as matches.csv would show them, with spaces for control characters. */
static bool read_label(spar_import_state *state, const spar_sheet *sheet, spar_role role,
                       int32_t *label, spar_error *error) {
    const char *cell = cell_of(state, sheet, role);
    size_t size = strcmp(cell, "-") == 0 ? 0 : strlen(cell);
    *label = size ? spar_string_interner_find(&state->labels, cell, size) : 0;
    if (*label >= 0) {
        return true;
    }
    if (size > SPAR_MAX_LABEL_BYTES) {
        spar_error_set(error, "a name is longer than the limit of %d bytes", SPAR_MAX_LABEL_BYTES);
        return blame(state, role, error);
    }
    if (*cell == '#' && !spar_sheet_check_name(cell, error)) {
        return blame(state, role, error);
    }
    char name[SPAR_MAX_LABEL_BYTES];
    for (size_t i = 0; i < size; i++) {
        name[i] = (unsigned char)cell[i] < ' ' ? (char)' ' : cell[i];
    }
    *label = spar_string_interner_add(&state->labels, name, size);
    return true;
}

static int find_word(const char *words, const char *cell) {
    char lower[24];
    size_t size = 0;
    for (; cell[size] && size + 1 < sizeof lower; size++) {
        lower[size] = (char)tolower((unsigned char)cell[size]);
    }
    lower[size] = '\0';
    return spar_choice_find(words, lower);
}

static int8_t outcome_of(const char *cell) {
    static const char *const words[] = {[SPAR_LOSS] = "loss|lose|lost|loser|defeat|l",
                                        [SPAR_DRAW] = "draw|drew|drawn|tie|tied|d|t|1/2|\xc2\xbd",
                                        [SPAR_WIN] = "win|won|winner|victory|w"};
    int8_t outcome = SPAR_WIN;
    while (outcome && find_word(words[outcome], cell) < 0) {
        outcome--;
    }
    return outcome;
}

static bool read_number(spar_import_state *state, const spar_sheet *sheet, spar_role role,
                        double *value, spar_error *error) {
    *value = NAN;
    return !spar_import_has(state, role) ||
           spar_import_number(state, &state->columns[state->places[role]],
                              cell_of(state, sheet, role), value, error);
}

static bool read_score(spar_import_state *state, const spar_sheet *sheet, spar_import_row *row,
                       spar_error *error) {
    const char *cell = cell_of(state, sheet, SPAR_ROLE_SCORE);
    double score = NAN;
    if (!read_number(state, sheet, SPAR_ROLE_SCORE, &score, error)) {
        row->outcome = outcome_of(cell);
        score = row->outcome ? (row->outcome - SPAR_LOSS) / 2.0 : -1;
    }
    if (score < 0 || score > 1) {
        spar_error_set(error,
                       "expected a number from 0 to 1, or win, draw or loss, found '%s'. To rank "
                       "each match's seats by raw points, add --points %s",
                       cell, state->columns[state->places[SPAR_ROLE_SCORE]].name);
        return blame(state, SPAR_ROLE_SCORE, error);
    }
    row->score = (int16_t)(isnan(score) ? SPAR_NO_SCORE : lrint(score * SPAR_ONE));
    state->rounded_scores += fabs(score * SPAR_ONE - row->score) > 1e-6;
    return true;
}

static bool read_outcome(spar_import_state *state, const spar_sheet *sheet, spar_import_row *row,
                         spar_error *error) {
    const char *cell = cell_of(state, sheet, SPAR_ROLE_OUTCOME);
    if (spar_cell_is_missing(cell)) {
        return true;
    }
    row->outcome = outcome_of(cell);
    double score = NAN;
    if (!row->outcome && read_number(state, sheet, SPAR_ROLE_OUTCOME, &score, error) &&
        (score == 0 || score == 0.5 || score == 1)) {
        row->outcome = (int8_t)(SPAR_LOSS + 2 * score);
    }
    if (!row->outcome) {
        spar_error_set(error, "expected win, draw or loss, found '%s'", cell);
        return blame(state, SPAR_ROLE_OUTCOME, error);
    }
    return true;
}

static bool read_status(const spar_import_state *state, const spar_sheet *sheet,
                        spar_import_row *row, spar_error *error) {
    const char *cell = cell_of(state, sheet, SPAR_ROLE_STATUS);
    row->status = (int8_t)(*cell ? find_word(SPAR_ROW_STATUSES, cell) : SPAR_OK);
    if (row->status < 0 && (spar_cell_is_missing(cell) ||
                            find_word("finished|complete|completed|done|normal", cell) >= 0)) {
        row->status = SPAR_OK;
    }
    if (row->status < 0) {
        spar_error_set(error, "expected one of %s, found '%s'", SPAR_ROW_STATUSES, cell);
        return blame(state, SPAR_ROLE_STATUS, error);
    }
    return true;
}

static bool read_count(spar_import_state *state, const spar_sheet *sheet, spar_role role,
                       int32_t *count, spar_error *error) {
    double value = NAN;
    if (!read_number(state, sheet, role, &value, error)) {
        return blame(state, role, error);
    }
    if (!isnan(value) && (value < 0 || value >= INT32_MAX || value != floor(value))) {
        spar_error_set(error, "expected a whole number from 0 to %d, found '%s'", INT32_MAX - 1,
                       cell_of(state, sheet, role));
        return blame(state, role, error);
    }
    *count = isnan(value) ? SPAR_NO_COUNT : (int32_t)value;
    return true;
}

static bool read_merit(spar_import_state *state, const spar_sheet *sheet, spar_import_row *row,
                       spar_error *error) {
    bool has_points = spar_import_has(state, SPAR_ROLE_POINTS);
    spar_role role = has_points ? SPAR_ROLE_POINTS : SPAR_ROLE_RANK;
    if (!read_number(state, sheet, role, &row->merit, error)) {
        return blame(state, role, error);
    }
    if (!has_points && (row->merit < 0 || row->merit > SPAR_MAX_SEATS)) {
        spar_error_set(error, "expected a place in the match, found '%s'",
                       cell_of(state, sheet, role));
        return blame(state, role, error);
    }
    if (!has_points) {
        row->merit = -row->merit;
    }
    return true;
}

static bool read_seat(spar_import_state *state, const spar_sheet *sheet, spar_import_row *row,
                      spar_error *error) {
    return read_label(state, sheet, SPAR_ROLE_AGENT, &row->agent, error) &&
           read_label(state, sheet, SPAR_ROLE_SIDE, &row->side, error) &&
           read_label(state, sheet, SPAR_ROLE_SEAT, &row->seat, error) &&
           read_score(state, sheet, row, error) && read_outcome(state, sheet, row, error) &&
           read_merit(state, sheet, row, error) && read_status(state, sheet, row, error) &&
           read_count(state, sheet, SPAR_ROLE_DECISIONS, &row->decisions, error);
}

static bool read_facts(spar_import_state *state, const spar_sheet *sheet, int match,
                       spar_error *error) {
    static const spar_role roles[SPAR_FACTS] = {SPAR_ROLE_VARIANT, SPAR_ROLE_POOL, SPAR_ROLE_END,
                                                SPAR_ROLE_SEED, SPAR_ROLE_TICKS};
    int32_t facts[SPAR_FACTS] = {0};
    for (int i = 0; i < SPAR_OF_SEED; i++) {
        if (!read_label(state, sheet, roles[i], &facts[i], error)) {
            return false;
        }
    }
    if (!read_count(state, sheet, SPAR_ROLE_TICKS, &facts[SPAR_OF_TICKS], error)) {
        return false;
    }
    facts[SPAR_OF_TICKS]++;
    const char *seed = cell_of(state, sheet, SPAR_ROLE_SEED);
    if (!spar_cell_is_missing(seed)) {
        facts[SPAR_OF_SEED] = spar_string_interner_add(&state->seeds, seed, strlen(seed));
    }
    int32_t *known = state->matches[match].facts;
    for (int i = 0; i < SPAR_FACTS; i++) {
        if (facts[i] && known[i] && facts[i] != known[i]) {
            spar_error_set(
                error, "'%s' is not what an earlier row of the match '%s' has. " SPAR_IF_IDS_RECUR,
                cell_of(state, sheet, roles[i]), spar_string_interner_word(&state->ids, match));
            return blame(state, roles[i], error);
        }
        known[i] = facts[i] ? facts[i] : known[i];
    }
    return true;
}

static int find_match(spar_import_state *state, const spar_sheet *sheet, spar_error *error) {
    spar_text *id = &state->room;
    spar_text_clear(id);
    for (int i = 0; i < state->id_count; i++) {
        const char *cell = sheet->cells[state->id_places[i]];
        spar_text_append(id, " / ", i ? 3 : 0);
        spar_text_append(id, cell, strlen(cell));
    }
    if (!*sheet->cells[state->id_places[0]]) {
        spar_error_set(error, "the cell is empty, so the row belongs to no match");
        blame(state, SPAR_ROLE_MATCH_ID, error);
        return -1;
    }
    int known = state->ids.count;
    int match = spar_string_interner_add(&state->ids, spar_text_string(id), id->length);
    if (match == known) {
        arrput(state->matches, (spar_import_match){0});
    }
    return match;
}

static bool on_row(void *context, const spar_sheet *sheet, spar_error *error) {
    spar_import_state *state = context;
    if (!state->columns && !spar_import_bind(state, sheet, error)) {
        state->column_count = 0;
        state->header_fault = spar_need(spar_arena_copy(&state->arena, error->message));
        return false;
    }
    int number = (int)arrlen(state->rows);
    if (number == MOST_ROWS) {
        return SPAR_FAIL(error, "more than the limit of %d rows", MOST_ROWS);
    }
    spar_import_row row = {.next = SPAR_NO_ROW};
    int place = find_match(state, sheet, error);
    if (place < 0 || !read_seat(state, sheet, &row, error) ||
        !read_facts(state, sheet, place, error)) {
        return false;
    }
    arrput(state->rows, row);
    spar_import_match *match = &state->matches[place];
    if (match->rows == 0) {
        match->first = number;
    } else {
        state->rows[match->last].next = number;
    }
    match->rows++;
    match->last = number;
    spar_import_add_values(state, sheet, match->facts[SPAR_OF_VARIANT]);
    return true;
}

bool spar_import_gather(spar_import_state *state, const char *text, spar_error *error) {
    spar_string_interner_add(&state->labels, "", 0);
    spar_string_interner_add(&state->seeds, "", 0);
    spar_sheet sheet = {spar_import_rate_header, on_row, state,
                        "the columns match_id, agent and score"};
    if (spar_sheet_parse_text(&sheet, text, error)) {
        return spar_import_check_values(state, error);
    }
    /* The header is read with the first row, which is not to blame for it. */
    return state->header_fault && SPAR_FAIL(error, "%s", state->header_fault);
}
