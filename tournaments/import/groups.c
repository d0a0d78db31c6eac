/* Sorts the matches into variants, each with one number of seats and its own lists of names. */
#include <stdlib.h>

#include "tournaments/import/intake.h"

enum { MOST_ENDINGS = 200 };

/* The matches of one of the file's variants, by their number of rows. */
typedef struct sizes {
    int64_t counts[SPAR_MAX_SEATS + 1];
    int groups[SPAR_MAX_SEATS + 1]; /* Plus one, or 0. */
    int usual;
} sizes;

typedef struct sorting {
    spar_intake *intake;
    sizes **variants; /* For each label. */
    spar_error first_skip;
    int64_t skipped;
    int64_t uneven; /* Duels whose scores do not add up to 1. */
} sorting;

int spar_intake_place(const spar_lexicon *names, int label) {
    return spar_lexicon_find(names, (const char *)&label, sizeof label);
}

static bool add_name(spar_lexicon *names, int label, int most, const char *what,
                     spar_error *error) {
    return spar_lexicon_add(names, (const char *)&label, sizeof label) < most ||
           SPAR_FAIL(error, "with it a variant has more than the limit of %d %s", most, what);
}

static void count_sizes(sorting *job) {
    spar_intake *intake = job->intake;
    job->variants = spar_take(&intake->pool, (size_t)intake->labels.count, sizeof(sizes *));
    for (int i = 0; i < intake->ids.count; i++) {
        const spar_intake_match *match = spar_intake_match_at(intake, i);
        sizes **own = &job->variants[match->facts[SPAR_OF_VARIANT]];
        *own = *own ? *own : spar_take(&intake->pool, 1, sizeof **own);
        int64_t *counts = (*own)->counts;
        int *usual = &(*own)->usual;
        if (match->rows <= SPAR_MAX_SEATS &&
            ++counts[match->rows] + (match->rows > *usual) > counts[*usual]) {
            *usual = match->rows;
        }
    }
}

/* Fails, unless the options allow for what the match lacks. Then `is_kept` says how. */
static bool check_whole(sorting *job, const spar_intake_match *match, bool *is_kept,
                        spar_error *error) {
    const spar_import_options *options = job->intake->options;
    int usual = job->variants[match->facts[SPAR_OF_VARIANT]]->usual;
    const char *lack = spar_intake_lack(job->intake, match);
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

static bool join_group(sorting *job, spar_intake_match *match, spar_error *error) {
    spar_intake *intake = job->intake;
    int source = match->facts[SPAR_OF_VARIANT];
    int *number = &job->variants[source]->groups[match->rows];
    if (!*number) {
        if (intake->group_count == SPAR_MAX_VARIANTS) {
            return SPAR_FAIL(error, "with it there are more than the limit of %d variants",
                             SPAR_MAX_VARIANTS);
        }
        intake->groups[intake->group_count] = (spar_intake_group){source, match->rows};
        *number = ++intake->group_count;
    }
    match->group = *number - 1;
    return true;
}

static bool add_match(sorting *job, spar_intake_match *match, spar_error *error) {
    spar_intake *intake = job->intake;
    spar_seating seating;
    if (!spar_intake_judge(intake, match, &seating, error) || !join_group(job, match, error)) {
        return false;
    }
    spar_intake_group *group = &intake->groups[match->group];
    for (int seat = 0; seat < seating.seats; seat++) {
        const spar_intake_row *row = spar_intake_row_at(intake, seating.rows[seat]);
        if (!add_name(&group->agents, row->agent, SPAR_MAX_AGENTS, "agents", error) ||
            !add_name(&group->sides, row->side, SPAR_MAX_AGENTS, "sides", error)) {
            return false;
        }
        int8_t *first = &group->first_seats[spar_intake_place(&group->agents, row->agent)];
        *first = (int8_t)(*first ? *first : seat + 1);
        group->has_rotation |= *first != seat + 1;
    }
    job->uneven += seating.seats == 2 && !seating.ending && !intake->options->is_cooperative &&
                   abs(seating.results[0].score + seating.results[1].score - SPAR_ONE) > 1;
    intake->kept++;
    return add_name(&group->pool, match->facts[SPAR_OF_POOL], SPAR_MAX_VARIANTS, "maps", error) &&
           (seating.ending ||
            add_name(&group->endings, match->facts[SPAR_OF_END], MOST_ENDINGS,
                     "endings. If the column means something else, add --end -", error));
}

static bool sort_match(sorting *job, int number, spar_error *error) {
    spar_intake_match *match = spar_intake_match_at(job->intake, number);
    bool is_kept = false;
    match->group = -1;
    bool ok =
        check_whole(job, match, &is_kept, error) && (!is_kept || add_match(job, match, error));
    if (!ok || (!is_kept && !job->skipped)) {
        spar_error_locate(error, "the match '%s'", spar_lexicon_word(&job->intake->ids, number));
        job->first_skip = *error;
    }
    job->skipped += !is_kept;
    return ok;
}

static void note_fixed_seats(spar_intake *intake) {
    bool are_fixed = false;
    for (int i = 0; i < intake->group_count; i++) {
        are_fixed |= intake->groups[i].seats > 1 && !intake->groups[i].has_rotation;
    }
    if (are_fixed && intake->has_seats && !intake->options->is_cooperative) {
        SPAR_NOTE(intake,
                  "%s agent ever changes seat, so the ratings cannot tell its strength from the "
                  "seat's edge. If the seats are fair, add --seat -.",
                  intake->group_count > 1 ? "In some variant no" : "No");
    }
}

bool spar_intake_sort(spar_intake *intake, spar_error *error) {
    sorting job = {intake};
    spar_intake_order_seats(intake);
    count_sizes(&job);
    intake->groups = spar_take(&intake->pool, SPAR_MAX_VARIANTS, sizeof *intake->groups);
    for (int i = 0; i < intake->ids.count; i++) {
        if (!sort_match(&job, i, error)) {
            return false;
        }
    }
    note_fixed_seats(intake);
    if (job.skipped) {
        SPAR_NOTE(intake, "Incomplete matches left out: %lld of %d, and ids.csv lists them.",
                  (long long)job.skipped, intake->ids.count);
    }
    if (job.uneven) {
        SPAR_NOTE(intake,
                  "Matches whose two scores do not add up to 1: %lld. If these are raw points, add "
                  "--points; if the seats play together, --cooperative.",
                  (long long)job.uneven);
    }
    return intake->kept || SPAR_FAIL(error, "no match is complete; %s", job.first_skip.message);
}
