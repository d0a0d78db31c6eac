/* Stochastic local search, with racing and common random numbers.
 *
 * A challenger plays the leader's seeds in rungs, each twice as long as the one before, and is
 * dropped at the first on which even an optimistic loss is no better than the leader's. Racing is
 * from Maron and Moore, "Hoeffding Races" (1993). Where two candidates lie on either side of a
 * target, bisection finds the crossing. In three stages the races get longer. */
#include "tournaments/studies/tune/search.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

#include "spar/integers.h"
#include "tournaments/studies/tune/moves.h"

enum { STAGES = 3, FEWEST_SEEDS = 8, RACE = 10, DONE_WITH = 2, RECALLED = 3 };

int64_t spar_search_budget(const spar_problem *problem, int64_t seeds) {
    return problem->budget ? problem->budget : seeds * (15 + 5 * problem->setting_count);
}

static int64_t seeds_at(const spar_search *search, int rung) {
    return ((search->scales.seeds - 1) >> (search->rungs - 1 - rung)) + 1;
}

static bool is_same(const spar_pick *a, const spar_pick *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

static bool can_go_on(const spar_search *search) {
    return !search->is_halted && search->spent < search->budget &&
           search->count < SPAR_MAX_CANDIDATES;
}

static int enter(spar_search *search, const spar_pick *pick) {
    for (int i = 0; i < search->count; i++) {
        if (is_same(&search->candidates[i].pick, pick)) {
            return i;
        }
    }
    assert(search->count < SPAR_MAX_CANDIDATES);
    search->candidates[search->count] = (spar_candidate){*pick};
    return search->count++;
}

/* `played` is how many seeds the same race has had already. */
static bool read_rung(spar_search *search, spar_candidate *candidate, int rung, int64_t played,
                      spar_reading *reading) {
    spar_error why;
    int64_t seeds = seeds_at(search, rung);
    spar_answer answer = search->measure(search->context, &candidate->pick, seeds, reading, &why);
    search->is_halted |= answer == SPAR_HALTED;
    if (answer == SPAR_REFUSED) {
        candidate->refusal = spar_need(spar_arena_copy(&search->arena, why.message));
    } else if (answer == SPAR_MEASURED) {
        search->spent += seeds - played;
        spar_scales_learn(&search->scales, reading);
        candidate->reading = seeds > candidate->reading.seeds ? *reading : candidate->reading;
    }
    return answer == SPAR_MEASURED;
}

/* The first seeds are the same for everyone, and the leader shows how they mislead: a challenger
 * is taken to gain or lose half as much as the leader did on going the whole way. The other half is
 * put down to the leader's own luck, without which it would not have got through. */
static bool is_promising(const spar_search *search, const spar_pick *pick, spar_reading reading,
                         int rung, spar_optimism optimism) {
    const spar_reading *early = &search->ladder[rung];
    const spar_reading *late = &search->ladder[search->depth];
    for (int i = 0; i < search->scales.problem->target_count; i++) {
        double drift = late->figures[i].value - early->figures[i].value;
        drift = isfinite(drift) ? drift / 2 : 0;
        spar_estimate *figure = &reading.figures[i];
        *figure = (spar_estimate){figure->value + drift, figure->low + drift, figure->high + drift};
    }
    double unfair = fmax(0, early->violation[optimism] - late->violation[SPAR_AS_SEEN]);
    reading.violation[optimism] = fmax(0, reading.violation[optimism] - unfair);
    /* One fault in a few seeds may yet turn out to be rare. */
    reading.is_spoilt = reading.is_spoilt && !early->is_spoilt;
    return spar_loss(&search->scales, pick, &reading, optimism) < search->best;
}

static void promote_if_better(spar_search *search, int number, const spar_reading *ladder) {
    spar_candidate *candidate = &search->candidates[number];
    double loss =
        spar_loss(&search->scales, &candidate->pick, &ladder[search->depth], SPAR_AS_SEEN);
    if (loss < search->best) {
        memcpy(search->ladder, ladder, sizeof search->ladder);
        search->best = loss;
        search->leader = number;
        search->idle = 0;
        candidate->has_led = true;
    }
}

/* Whether more seeds could still show that it meets everything. Hundreds are judged, so their
 * intervals are taken half as wide again. */
static bool could_meet(const spar_search *search, const spar_reading *reading) {
    const spar_problem *problem = search->scales.problem;
    bool could = reading->seeds && reading->keeps_claims && !reading->is_spoilt;
    for (int i = 0; could && i < problem->target_count; i++) {
        const spar_target *target = &problem->targets[i];
        double off = fabs(reading->figures[i].value - target->value);
        could = target->goal != SPAR_HIT_VALUE ||
                (isnan(off) ? reading->seeds < search->scales.seeds
                            : off <= target->tolerance +
                                         1.5 * spar_estimate_half_width(reading->figures[i]));
    }
    return could;
}

/* A pick that comes up again in a stage gets one more race, with more benefit of the doubt. So a
 * small space is searched with care, and a large one widely. */
static const spar_candidate *race(spar_search *search, const spar_pick *pick, bool is_lenient) {
    int number = enter(search, pick);
    spar_candidate *candidate = &search->candidates[number];
    candidate->races = candidate->stage == search->stage ? candidate->races : 0;
    candidate->stage = search->stage;
    search->idle++;
    if (candidate->refusal || candidate->races >= DONE_WITH) {
        return candidate;
    }
    candidate->races += is_lenient ? 2 : 1;
    search->idle += RACE - 1;
    spar_optimism optimism = candidate->races > 1 ? SPAR_LENIENT : SPAR_HOPEFUL;
    spar_reading ladder[SPAR_MAX_RUNGS] = {{0}};
    for (int rung = 0; rung <= search->depth; rung++) {
        if (!read_rung(search, candidate, rung, rung ? ladder[rung - 1].seeds : 0, &ladder[rung]) ||
            (rung < search->depth && isfinite(search->best) &&
             !is_promising(search, pick, ladder[rung], rung, optimism))) {
            return candidate;
        }
    }
    candidate->races = DONE_WITH;
    promote_if_better(search, number, ladder);
    return candidate;
}

static bool could_lead(const spar_search *search, const spar_pick *pick) {
    return spar_loss_floor(&search->scales, pick) < search->best;
}

/* The target that a reading misses by most, or -1. */
static int worst_target(const spar_search *search, const spar_reading *reading) {
    int worst = -1;
    double most = 0;
    for (int i = 0; reading->seeds && i < search->scales.problem->target_count; i++) {
        double miss = fabs(spar_target_miss(&search->scales, reading, i));
        if (miss > most) {
            worst = i;
            most = miss;
        }
    }
    return worst;
}

static bool falls_short(const spar_search *search, const spar_candidate *candidate, int target,
                        double side) {
    return candidate->reading.seeds &&
           side * spar_target_miss(&search->scales, &candidate->reading, target) > 0;
}

/* If `to` reaches or passes a value that `from` misses, finds where on the way that happens.
 * Halving needs no slope, so it finds the edge of a step. */
static void close_in(spar_search *search, const spar_candidate *from, const spar_candidate *to) {
    int target = worst_target(search, &from->reading);
    double side = target < 0 ? 0 : spar_target_miss(&search->scales, &from->reading, target);
    if (target < 0 || !to->reading.seeds || falls_short(search, to, target, side)) {
        return;
    }
    spar_pick ends[] = {from->pick, to->pick};
    while (can_go_on(search)) {
        spar_pick middle = spar_pick_between(search->scales.problem, &ends[0], &ends[1], 0.5);
        if (is_same(&middle, &ends[0]) || is_same(&middle, &ends[1])) {
            return;
        }
        if (could_lead(search, &middle) &&
            falls_short(search, race(search, &middle, search->stage > 0), target, side)) {
            ends[0] = middle;
        } else {
            ends[1] = middle;
        }
    }
}

/* A far pick is worth a look even if it changes too much, for what lies on the way to it. */
static void try_pick(spar_search *search, const spar_pick *pick, bool is_far) {
    if (!could_lead(search, pick) && !(is_far && search->best > 0)) {
        search->idle++;
        return;
    }
    const spar_candidate *leader = &search->candidates[search->leader < 0 ? 0 : search->leader];
    int known = search->count;
    const spar_candidate *candidate = race(search, pick, false);
    if (search->count > known && worst_target(search, &leader->reading) >= 0) {
        close_in(search, leader, candidate);
    } else if (search->count > known && is_far) {
        close_in(search, &search->candidates[0], candidate);
    }
}

/* Each setting alone, at each end of its range. */
static void probe(spar_search *search) {
    const spar_problem *problem = search->scales.problem;
    for (int i = 0; i < 2 * problem->setting_count && can_go_on(search); i++) {
        spar_pick pick = spar_pick_start(problem);
        pick.at[i / 2] = i % 2 * ((int)json_array_size(problem->settings[i / 2].values) - 1);
        if (search->best > 0 || could_lead(search, &pick)) {
            close_in(search, &search->candidates[0], race(search, &pick, false));
        }
    }
}

/* The last that led before `number` was first tried, or the start. */
static int led_before(const spar_search *search, int number) {
    do {
        number--;
    } while (number > 0 && !search->candidates[number].has_led);
    return number > 0 ? number : 0;
}

/* Whether the leader is, on the seeds so far, clearly not good enough. */
static bool is_far_off(const spar_search *search) {
    const spar_reading *reading = &search->ladder[search->depth];
    int target = worst_target(search, reading);
    return search->leader < 0 || !reading->keeps_claims ||
           (target >= 0 && fabs(spar_target_miss(&search->scales, reading, target)) > 1);
}

/* It looks longer before it calls a target out of reach. */
static bool is_stuck(const spar_search *search) {
    int patience = RACE * (30 + 25 * search->scales.problem->setting_count);
    return search->idle >= (is_far_off(search) ? 3 : 1) * patience;
}

static void explore(spar_search *search) {
    const spar_problem *problem = search->scales.problem;
    int far_one_in = search->stage == 0 || is_far_off(search) ? 3 : 10;
    if (search->leader < 0 || spar_rng_below(&search->rng, far_one_in) == 0) {
        spar_pick pick = spar_pick_anywhere(problem, &search->rng);
        try_pick(search, &pick, true);
        return;
    }
    int former = search->leader;
    for (int back = spar_rng_below(&search->rng, 4); back >= 0; back--) {
        former = led_before(search, former);
    }
    spar_pick pick = spar_pick_near(problem, &search->candidates[search->leader].pick,
                                    &search->candidates[former].pick, &search->rng);
    try_pick(search, &pick, false);
}

/* Tries to do without each change in turn, if need be by taking the others further. */
static void simplify(spar_search *search) {
    const spar_problem *problem = search->scales.problem;
    spar_pick start = spar_pick_start(problem);
    for (int i = 0; i < problem->setting_count && search->leader > 0 && can_go_on(search); i++) {
        spar_pick pick = search->candidates[search->leader].pick;
        if (pick.at[i] == start.at[i]) {
            continue;
        }
        pick.at[i] = start.at[i];
        const spar_candidate *fewer = race(search, &pick, true);
        pick = spar_pick_between(problem, &start, &pick, 2);
        if (worst_target(search, &fewer->reading) >= 0 && can_go_on(search)) {
            close_in(search, fewer, race(search, &pick, false));
        }
    }
}

static bool leader_misses(const spar_search *search) {
    const spar_problem *problem = search->scales.problem;
    const spar_reading *reading = &search->ladder[search->depth];
    bool misses = !reading->keeps_claims;
    for (int i = 0; i < problem->target_count; i++) {
        const spar_target *target = &problem->targets[i];
        misses |= target->goal == SPAR_HIT_VALUE &&
                  !(fabs(reading->figures[i].value - target->value) <= target->tolerance);
    }
    return misses;
}

/* The likeliest of those that were dropped before their own seeds ruled them out, or -1. */
static int best_unsettled(const spar_search *search) {
    int best = -1;
    double least = INFINITY;
    for (int i = 0; i < search->count; i++) {
        const spar_candidate *other = &search->candidates[i];
        if (!other->is_settled && other->reading.seeds < search->scales.seeds &&
            could_meet(search, &other->reading)) {
            double loss = spar_loss(&search->scales, &other->pick, &other->reading, SPAR_AS_SEEN);
            best = loss < least ? i : best;
            least = fmin(least, loss);
        }
    }
    return best;
}

/* A race drops a challenger on a hint, which is cheap while the leader is good enough. If it is
 * not, the dropped play on until they are ruled out or have played every seed. */
static void settle(spar_search *search) {
    while (can_go_on(search) && leader_misses(search)) {
        int number = best_unsettled(search);
        if (number < 0) {
            return;
        }
        spar_candidate *candidate = &search->candidates[number];
        spar_reading ladder[SPAR_MAX_RUNGS] = {{0}};
        int rung = 0;
        while (
            rung <= search->depth && could_meet(search, &candidate->reading) &&
            read_rung(search, candidate, rung, rung ? ladder[rung - 1].seeds : 0, &ladder[rung])) {
            rung++;
        }
        candidate->is_settled = true;
        if (rung > search->depth) {
            promote_if_better(search, number, ladder);
        }
    }
}

/* The leader may owe its place to luck, so it must win it again on more seeds. */
static void begin_stage(spar_search *search) {
    int fewest = spar_min(2, search->rungs - 1);
    int depth = spar_max(fewest, search->rungs - 1 - 2 * (STAGES - 1 - search->stage));
    search->idle = 0;
    if (search->stage && depth == search->depth) {
        return;
    }
    search->depth = depth;
    search->best = INFINITY;
    spar_pick start = spar_pick_start(search->scales.problem);
    for (int i = 0, number = search->leader; i <= RECALLED && number > 0 && can_go_on(search);
         i++) {
        race(search, &search->candidates[number].pick, true);
        number = led_before(search, number);
    }
    if (can_go_on(search) && could_lead(search, &start)) {
        race(search, &start, true);
    }
}

void spar_search_run(spar_search *search) {
    static const double ends[STAGES] = {0.35, 0.65, 0.9};
    /* Pages cost nothing until they are touched, and candidates then never move. */
    search->candidates = spar_new(SPAR_MAX_CANDIDATES, sizeof *search->candidates);
    search->leader = -1;
    search->rng = spar_rng_derive(search->scales.problem->today.first_seed, "tune");
    search->rungs = 1;
    while (search->rungs < SPAR_MAX_RUNGS &&
           search->scales.seeds >> search->rungs >= FEWEST_SEEDS) {
        search->rungs++;
    }
    for (; search->stage < STAGES && can_go_on(search); search->stage++) {
        begin_stage(search);
        if (search->stage == 0 || worst_target(search, &search->candidates[0].reading) >= 0) {
            probe(search);
        }
        while (can_go_on(search) && !is_stuck(search) &&
               (double)search->spent < ends[search->stage] * (double)search->budget) {
            explore(search);
        }
        search->has_converged = is_stuck(search);
        simplify(search);
    }
    search->has_converged &= search->stage == STAGES;
    settle(search);
}

bool spar_search_is_exhausted(const spar_search *search) {
    for (int i = 0; i < search->count; i++) {
        if (i != search->leader && could_meet(search, &search->candidates[i].reading)) {
            return false;
        }
    }
    return search->has_converged;
}

void spar_search_free(spar_search *search) {
    free(search->candidates);
    spar_arena_free(&search->arena);
}
