/* Seats a match's rows, and works out each one's score, outcome and rank from those it has. */
#include <stdlib.h>

#include "tournaments/import/import_state.h"

static int word_order(const char *label) {
    static const char *const words[] = {"first",    "white",  "home",  "x",
                                        "attacker", "second", "third", "fourth"};
    int order = 0;
    while (order < SPAR_COUNT(words) && strcasecmp(label, words[order]) != 0) {
        order++;
    }
    return order;
}

static int by_seat(const void *left, const void *right, void *state) {
    const char *a = spar_import_label(state, *(const int *)left);
    const char *b = spar_import_label(state, *(const int *)right);
    return word_order(a) != word_order(b) ? word_order(a) - word_order(b) : strverscmp(a, b);
}

static int by_name(const void *left, const void *right, void *state) {
    return strcmp(spar_import_label(state, *(const int *)left),
                  spar_import_label(state, *(const int *)right));
}

/* The order depends on the names alone, so two files agree on it. */
void spar_import_order_seats(spar_import_state *state) {
    size_t rows = arrlenu(state->rows);
    size_t labels = (size_t)state->labels.count;
    bool *is_seat = spar_take(&state->arena, labels, sizeof(bool));
    for (size_t row = 0; row < rows; row++) {
        int seat = state->rows[row].seat;
        is_seat[seat] = seat != 0;
        state->has_seats |= seat != 0;
    }
    int *sorted = spar_take(&state->arena, labels, sizeof(int));
    state->seat_order = spar_take(&state->arena, labels, sizeof(int));
    for (size_t label = 0; label < labels; label++) {
        sorted[label] = (int)label;
    }
    qsort_r(sorted, labels, sizeof(int), state->has_seats ? by_seat : by_name, state);
    spar_text names = {0};
    for (size_t i = 0; i < labels; i++) {
        state->seat_order[sorted[i]] = (int)i;
        if (is_seat[sorted[i]] && names.length < 200) {
            spar_text_add(&names, "%s%s", names.length ? ", " : "",
                          spar_import_label(state, sorted[i]));
        }
    }
    if (names.length && *names.data != '0') {
        SPAR_NOTE(state, "Seats are numbered from 0 in the order %s.", names.data);
    }
    spar_text_free(&names);
}

const char *spar_import_lack(const spar_import_state *state, const spar_import_match *match) {
    bool has_fault = false;
    bool has_results = true;
    bool has_merits = true;
    for (int at = match->first; at != SPAR_NO_ROW; at = state->rows[at].next) {
        const spar_import_row *row = &state->rows[at];
        if (!row->agent || (state->has_seats && !row->seat)) {
            return row->agent ? "a row with no seat" : "a row with no agent";
        }
        has_fault |= row->status != SPAR_OK && row->status != SPAR_OPPONENT_FAULT;
        has_results &= row->score != SPAR_NO_SCORE || row->outcome;
        has_merits &= !isnan(row->merit);
    }
    return has_fault || has_results || has_merits ? NULL : "a row with no result";
}

/* Files often list the winner first, so without seats the order of the rows must not count. */
static int64_t key_of(const spar_import_state *state, int number) {
    const spar_import_row *row = &state->rows[number];
    const int *order = state->seat_order;
    return state->has_seats ? order[row->seat]
                            : (int64_t)order[row->agent] << 32 | order[row->side];
}

static bool seat_rows(const spar_import_state *state, const spar_import_match *match,
                      spar_seating *seating, spar_error *error) {
    int *rows = seating->rows;
    seating->seats = 0;
    for (int at = match->first; at != SPAR_NO_ROW; at = state->rows[at].next) {
        int seat = seating->seats++;
        for (; seat && key_of(state, rows[seat - 1]) > key_of(state, at); seat--) {
            rows[seat] = rows[seat - 1];
        }
        rows[seat] = at;
        if (state->has_seats && seat && key_of(state, rows[seat - 1]) == key_of(state, at)) {
            return SPAR_FAIL(error, "it has two rows for the seat '%s'. " SPAR_IF_IDS_RECUR,
                             spar_import_label(state, state->rows[at].seat));
        }
    }
    return true;
}

/* As in a run, a seat at fault loses to the others, whatever the file's scores say. */
static void resolve_faults(const spar_import_state *state, spar_seating *seating) {
    seating->ending = 0;
    for (int seat = 0; seat < seating->seats; seat++) {
        spar_status status = (spar_status)state->rows[seating->rows[seat]].status;
        seating->statuses[seat] = status == SPAR_OPPONENT_FAULT ? SPAR_OK : status;
        if (status >= SPAR_FAULTY_GAME) {
            seating->ending = status == SPAR_SKIPPED ? SPAR_END_SKIPPED : SPAR_GAME_FAULT;
        } else if (seating->statuses[seat] != SPAR_OK && !seating->ending) {
            seating->ending = SPAR_END_FORFEIT;
        }
    }
    for (int seat = 0; seating->ending && seat < seating->seats; seat++) {
        spar_status *status = &seating->statuses[seat];
        if (seating->ending != SPAR_END_FORFEIT) {
            *status = seating->ending == SPAR_END_SKIPPED ? SPAR_SKIPPED : SPAR_FAULTY_GAME;
            seating->results[seat] = (spar_result){0};
        } else if (*status != SPAR_OK) {
            seating->results[seat] = (spar_result){0, SPAR_LOSS, seating->seats};
        } else {
            *status = SPAR_OPPONENT_FAULT;
            seating->results[seat] = state->options->is_cooperative
                                         ? (spar_result){0, SPAR_LOSS, 1}
                                         : (spar_result){SPAR_ONE, SPAR_WIN, 1};
        }
    }
}

static int score_of(int outcome) {
    return (outcome - SPAR_LOSS) * SPAR_ONE / 2;
}

static int outcome_of(int score) {
    if (score == SPAR_ONE) {
        return SPAR_WIN;
    }
    return score == SPAR_ONE / 2 ? SPAR_DRAW : SPAR_LOSS;
}

/* `merits` are what ranks the seats: points or places where each has them, or else the scores. */
static void take_given(const spar_import_state *state, spar_seating *seating, double *merits) {
    bool has_merits = true;
    for (int seat = 0; seat < seating->seats; seat++) {
        const spar_import_row *row = &state->rows[seating->rows[seat]];
        int score =
            row->score == SPAR_NO_SCORE && row->outcome ? score_of(row->outcome) : row->score;
        seating->results[seat] = (spar_result){score, row->outcome, 1};
        merits[seat] = row->merit;
        has_merits &= !isnan(row->merit);
    }
    for (int seat = 0; !has_merits && seat < seating->seats; seat++) {
        merits[seat] = seating->results[seat].score;
    }
}

static bool rank_contest(spar_seating *seating, const double *merits, spar_error *error) {
    spar_result *results = seating->results;
    int firsts = 0;
    for (int seat = 0; seat < seating->seats; seat++) {
        for (int other = 0; other < seating->seats; other++) {
            results[seat].rank += merits[other] > merits[seat];
        }
        firsts += results[seat].rank == 1;
    }
    int first_place = firsts == 1 ? SPAR_WIN : SPAR_DRAW;
    for (spar_result *own = results; own < results + seating->seats; own++) {
        int placed = own->rank > 1 ? SPAR_LOSS : first_place;
        own->score = own->score == SPAR_NO_SCORE ? score_of(placed) : own->score;
        if (!own->outcome) {
            own->outcome = own->score % SPAR_ONE ? placed : outcome_of(own->score);
        }
    }
    for (int pair = 0; pair < seating->seats * seating->seats; pair++) {
        const spar_result *own = &results[pair / seating->seats];
        const spar_result *other = &results[pair % seating->seats];
        if (own->score > other->score && own->rank >= other->rank) {
            return SPAR_FAIL(error,
                             "its scores and its ranks or points put the seats in different "
                             "orders. Set one aside, with --score -, --outcome - or --rank -");
        }
    }
    return true;
}

static bool score_alone(spar_seating *seating, spar_error *error) {
    for (spar_result *own = seating->results; own < seating->results + seating->seats; own++) {
        if (own->score == SPAR_NO_SCORE) {
            return SPAR_FAIL(error, "it has no rivals to rank, so it needs a score from 0 to 1 or "
                                    "an outcome. If it had rivals, each needs a row with its id");
        }
        own->outcome = own->outcome ? own->outcome : outcome_of(own->score);
    }
    return true;
}

bool spar_import_seat(const spar_import_state *state, const spar_import_match *match,
                      spar_seating *seating, spar_error *error) {
    if (!seat_rows(state, match, seating, error)) {
        return false;
    }
    resolve_faults(state, seating);
    if (seating->ending) {
        return true;
    }
    double merits[SPAR_MAX_SEATS];
    take_given(state, seating, merits);
    if (seating->seats == 1 || state->options->is_cooperative) {
        return score_alone(seating, error);
    }
    for (const spar_result *own = seating->results; own < seating->results + seating->seats;
         own++) {
        if (own->outcome && own->outcome != SPAR_DRAW &&
            own->score == SPAR_ONE - score_of(own->outcome)) {
            return SPAR_FAIL(error,
                             "a %s has a score of %d. Set one aside, with --score - or --outcome -",
                             spar_outcome_name(own->outcome), own->score / SPAR_ONE);
        }
    }
    return rank_contest(seating, merits, error);
}
