/* Sorts the matches into variants, each with one number of seats and its own lists of names. */
#include <stdlib.h>

#include "tournaments/import/import_state.h"

enum { MOST_ENDINGS = 200 };

/* The matches of one of the file's variants, by their number of rows. */
typedef struct sizes {
    int64_t counts[SPAR_MAX_SEATS + 1];
    int groups[SPAR_MAX_SEATS + 1]; /* Plus one, or 0. */
    int usual;
} sizes;

typedef struct sorting {
    spar_import_state *state;
    sizes **variants; /* For each label. */
    spar_error first_skip;
    int64_t skipped;
    int64_t uneven; /* Duels whose scores do not add up to 1. */
} sorting;

static bool add_name(spar_label_set **names, int label, int most, const char *what,
                     spar_error *error) {
    if (!*names || spar_label_place(*names, label) < 0) {
        hmputs(*names, (spar_label_set){label});
    }
    return hmlen(*names) <= most ||
           SPAR_FAIL(error, "with it a variant has more than the limit of %d %s", most, what);
}

static void count_sizes(sorting *job) {
    spar_import_state *state = job->state;
    job->variants = spar_take(&state->arena, (size_t)state->labels.count, sizeof(sizes *));
    for (int i = 0; i < state->ids.count; i++) {
        const spar_import_match *match = &state->matches[i];
        sizes **own = &job->variants[match->facts[SPAR_OF_VARIANT]];
        if (!*own) {
            *own = spar_take(&state->arena, 1, sizeof **own);
        }
        if (match->rows > SPAR_MAX_SEATS) {
            continue;
        }
        int64_t count = ++(*own)->counts[match->rows];
        int64_t most = (*own)->counts[(*own)->usual];
        /* Of two sizes that are as common, the smaller is likelier to have lost a row. */
        if (count > most || (count == most && match->rows > (*own)->usual)) {
            (*own)->usual = match->rows;
        }
    }
}

/* Fails, unless the options allow for what the match lacks. Then `is_kept` says how. */
static bool check_whole(sorting *job, const spar_import_match *match, bool *is_kept,
                        spar_error *error) {
    const spar_import_options *options = job->state->options;
    int usual = job->variants[match->facts[SPAR_OF_VARIANT]]->usual;
    const char *lack = spar_import_lack(job->state, match);
    bool is_odd = match->rows != usual && (!options->splits_seats || match->rows == 1);
    *is_kept = !lack && !is_odd && match->rows <= SPAR_MAX_SEATS;
    if (*is_kept) {
        return true;
    }
    if (match->rows > SPAR_MAX_SEATS) {
        return SPAR_FAIL(error, "it has %d rows, and the limit is %d seats. " SPAR_IF_IDS_RECUR,
                         match->rows, SPAR_MAX_SEATS);
    }
    if (is_odd) {
        spar_error_set(error, "it has %d row%s, where most have %d", match->rows,
                       match->rows == 1 ? "" : "s", usual);
    } else {
        spar_error_set(error, "it has %s", lack);
    }
    bool is_short = !is_odd || match->rows < usual;
    return (is_short && options->skips_incomplete) ||
           SPAR_FAIL(
               error, "%s. %s%s", error->message,
               is_short ? "Add --skip-incomplete to leave such matches out" : SPAR_IF_IDS_RECUR,
               is_odd && match->rows > 1 ? ". If the number of seats varies, add --split-seats"
                                         : "");
}

static bool join_group(sorting *job, spar_import_match *match, spar_error *error) {
    spar_import_state *state = job->state;
    int source = match->facts[SPAR_OF_VARIANT];
    int *number = &job->variants[source]->groups[match->rows];
    if (!*number) {
        if (state->group_count == SPAR_MAX_VARIANTS) {
            return SPAR_FAIL(error, "with it there are more than the limit of %d variants",
                             SPAR_MAX_VARIANTS);
        }
        state->groups[state->group_count] = (spar_import_group){source, match->rows};
        *number = ++state->group_count;
    }
    match->group = *number - 1;
    return true;
}

static bool add_match(sorting *job, spar_import_match *match, spar_error *error) {
    spar_import_state *state = job->state;
    spar_seating seating;
    if (!spar_import_seat(state, match, &seating, error) || !join_group(job, match, error)) {
        return false;
    }
    spar_import_group *group = &state->groups[match->group];
    for (int seat = 0; seat < seating.seats; seat++) {
        const spar_import_row *row = &state->rows[seating.rows[seat]];
        if (!add_name(&group->agents, row->agent, SPAR_MAX_AGENTS, "agents", error) ||
            !add_name(&group->sides, row->side, SPAR_MAX_AGENTS, "sides", error)) {
            return false;
        }
        int8_t *first = &group->first_seats[spar_label_place(group->agents, row->agent)];
        *first = (int8_t)(*first ? *first : seat + 1);
        group->has_rotation |= *first != seat + 1;
    }
    job->uneven += seating.seats == 2 && !seating.ending && !state->options->is_cooperative &&
                   abs(seating.results[0].score + seating.results[1].score - SPAR_ONE) > 1;
    state->kept++;
    return add_name(&group->pool, match->facts[SPAR_OF_POOL], SPAR_MAX_VARIANTS, "maps", error) &&
           (seating.ending ||
            add_name(&group->endings, match->facts[SPAR_OF_END], MOST_ENDINGS,
                     "endings. If the column means something else, add --end -", error));
}

static bool sort_match(sorting *job, int number, spar_error *error) {
    spar_import_match *match = &job->state->matches[number];
    bool is_kept = false;
    match->group = -1;
    bool ok =
        check_whole(job, match, &is_kept, error) && (!is_kept || add_match(job, match, error));
    if (!ok || (!is_kept && !job->skipped)) {
        spar_error_locate(error, "the match '%s'",
                          spar_string_interner_word(&job->state->ids, number));
        job->first_skip = *error;
    }
    job->skipped += !is_kept;
    return ok;
}

static void note_fixed_seats(spar_import_state *state) {
    bool are_fixed = false;
    for (int i = 0; i < state->group_count; i++) {
        are_fixed |= state->groups[i].seats > 1 && !state->groups[i].has_rotation;
    }
    if (are_fixed && state->has_seats && !state->options->is_cooperative) {
        SPAR_NOTE(state,
                  "%s agent ever changes seat, so the ratings cannot tell its strength from the "
                  "seat's edge. If the seats are fair, add --seat -.",
                  state->group_count > 1 ? "In some variant no" : "No");
    }
}

bool spar_import_sort(spar_import_state *state, spar_error *error) {
    sorting job = {state};
    spar_import_order_seats(state);
    count_sizes(&job);
    state->groups = spar_take(&state->arena, SPAR_MAX_VARIANTS, sizeof *state->groups);
    for (int i = 0; i < state->ids.count; i++) {
        if (!sort_match(&job, i, error)) {
            return false;
        }
    }
    note_fixed_seats(state);
    if (job.skipped) {
        SPAR_NOTE(state, "Incomplete matches left out: %lld of %d, and ids.csv lists them.",
                  (long long)job.skipped, state->ids.count);
    }
    if (job.uneven) {
        SPAR_NOTE(state,
                  "Matches whose two scores do not add up to 1: %lld. If these are raw points, add "
                  "--points; if the seats play together, --cooperative.",
                  (long long)job.uneven);
    }
    return state->kept || SPAR_FAIL(error, "no match is complete; %s", job.first_skip.message);
}
