#include "tournaments/studies/tune/moves.h"

#include <math.h>

#include "spar/integers.h"

static int last_of(const spar_problem *problem, int setting) {
    return (int)json_array_size(problem->settings[setting].values) - 1;
}

static double uniform(spar_rng *rng) {
    return spar_rng_next(rng) / 4294967296.0;
}

spar_pick spar_pick_start(const spar_problem *problem) {
    spar_pick pick = {{0}};
    for (int i = 0; i < problem->setting_count; i++) {
        pick.at[i] = problem->settings[i].start;
    }
    return pick;
}

spar_pick spar_pick_between(const spar_problem *problem, const spar_pick *from, const spar_pick *to,
                            double share) {
    spar_pick pick = *from;
    for (int i = 0; i < problem->setting_count; i++) {
        int step = (int)lround(share * (to->at[i] - from->at[i]));
        pick.at[i] = spar_clamp(from->at[i] + step, 0, last_of(problem, i));
    }
    return pick;
}

spar_pick spar_pick_anywhere(const spar_problem *problem, spar_rng *rng) {
    spar_pick pick = spar_pick_start(problem);
    bool is_corner = spar_rng_below(rng, 3) == 0;
    for (int i = 0; i < problem->setting_count; i++) {
        int last = last_of(problem, i);
        if (spar_rng_below(rng, 5) > 0) {
            pick.at[i] = is_corner ? last * spar_rng_below(rng, 2) : spar_rng_below(rng, last + 1);
        }
    }
    return pick;
}

/* Steps of every size, from a sixty-fourth of the range to all of it and now and then a single one,
 * since nothing says on what scale the response moves. */
static void nudge(const spar_problem *problem, spar_pick *pick, spar_rng *rng) {
    int i = spar_rng_below(rng, problem->setting_count);
    int last = last_of(problem, i);
    int halvings = spar_rng_below(rng, 7);
    int longest = last >> halvings;
    while (!longest && halvings) {
        halvings = spar_rng_below(rng, halvings);
        longest = last >> halvings;
    }
    int step = 1 + spar_rng_below(rng, longest ? longest : 1);
    bool goes_up = pick->at[i] == 0 || (pick->at[i] < last && spar_rng_below(rng, 2));
    pick->at[i] = spar_clamp(pick->at[i] + (goes_up ? step : -step), 0, last);
}

spar_pick spar_pick_near(const spar_problem *problem, const spar_pick *leader,
                         const spar_pick *former, spar_rng *rng) {
    spar_pick start = spar_pick_start(problem);
    spar_pick pick = *leader;
    int kind = spar_rng_below(rng, 10);
    if (kind == 0) {
        /* On along the way that the lead has come, which follows a ridge. */
        return spar_pick_between(problem, former, leader, 0.5 + 2 * uniform(rng));
    }
    if (kind == 1) {
        double back = uniform(rng);
        return spar_pick_between(problem, leader, &start, back * back);
    }
    if (kind < 4) {
        /* Can one setting be left alone, perhaps if another makes up for it? */
        int i = spar_rng_below(rng, problem->setting_count);
        pick.at[i] = start.at[i];
    }
    for (bool more = kind != 2; more; more = spar_rng_below(rng, 3) == 0) {
        nudge(problem, &pick, rng);
    }
    return pick;
}
