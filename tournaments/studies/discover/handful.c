/* The leader has had most of the search, so its rivals look worse than their ways to play are. Each
 * gets a climb of its own, for as long as it stays unlike those before it. */
#include "tournaments/studies/discover/handful.h"

#include "tournaments/studies/discover/climber.h"

/* A strategy is shown if its habits are this far from those of every better one, or half as far for
 * one in the equilibrium, and if it has this share of the best one's rating. */
#define DISTINCT 0.12
#define RESPECTABLE 0.4
#define MOST_UNUSED 0.1 /* Of the required tags, beyond what the best leaves unused. */
#define USED 0.5        /* Times a match, as is this. */
#define UNUSED 0.1
enum { STRETCHES = 3, PROFILE_MATCHES = 96 };

typedef struct picking {
    spar_searcher *search;
    const spar_population *population;
    int count;
    int members[SPAR_MOST_SHOWN];
    const spar_profile *profiles[SPAR_MOST_SHOWN];
    spar_profile *polished[SPAR_MOST_SHOWN]; /* Those of the profiles that it owns. */
} picking;

/* From the nearest of the picks, apart from one. */
static double distance_of(const picking *self, const spar_profile *profile, int apart) {
    double least = INFINITY;
    for (int i = 0; i < self->count; i++) {
        if (i != apart) {
            least = fmin(least, spar_profile_distance(profile, self->profiles[i],
                                                      &self->search->vocabulary));
        }
    }
    return least;
}

static bool is_worth_showing(const picking *self, int member) {
    const spar_population *population = self->population;
    const spar_member *own = &population->members[member];
    return own->profile &&
           own->rating >= RESPECTABLE * population->members[self->members[0]].rating &&
           spar_population_unused(population, member) <=
               spar_population_unused(population, self->members[0]) + MOST_UNUSED &&
           distance_of(self, own->profile, SPAR_NONE) >=
               (own->weight > 0 ? DISTINCT / 2 : DISTINCT);
}

static void choose(picking *self, int best) {
    const spar_member *members = self->population->members;
    for (int next = best; next != SPAR_NONE && self->count < SPAR_MOST_SHOWN;) {
        self->profiles[self->count] = members[next].profile;
        self->members[self->count++] = next;
        next = SPAR_NONE;
        for (int i = 0; i < self->population->count; i++) {
            if (is_worth_showing(self, i) &&
                (next == SPAR_NONE || members[i].rating + members[i].weight >
                                          members[next].rating + members[next].weight)) {
                next = i;
            }
        }
    }
}

/* Of the options that the best uses and the pick does not, the one that the best uses most. */
static spar_tag_list find_shunned(const picking *self, int pick) {
    const spar_vocabulary *vocabulary = &self->search->vocabulary;
    const float *best = self->profiles[0]->uses + vocabulary->move_count;
    const float *own = self->profiles[pick]->uses + vocabulary->move_count;
    spar_tag_list shunned = {0};
    double most = USED;
    for (int tag = 0; tag < vocabulary->tag_count; tag++) {
        if (own[tag] < UNUSED && best[tag] > most) {
            most = best[tag];
            shunned = (spar_tag_list){1, {tag}};
        }
    }
    return shunned;
}

static void polish(picking *self, int pick, spar_strategy *strategy, spar_budget budget) {
    spar_searcher *search = self->search;
    spar_objective mix = spar_population_mix(self->population);
    const spar_strategy *donors[SPAR_MAX_MEMBERS];
    spar_climb climb = {&mix, donors, spar_population_strategies(self->population, donors)};
    spar_tag_list shunned = find_shunned(self, pick);
    SPAR_AUTO_FREE spar_strategy *next = spar_new(1, sizeof *next);
    for (int i = 0; i < STRETCHES && spar_budget_spent(search, budget) < 1; i++) {
        spar_budget own = spar_budget_share(search, budget, 1.0 / (STRETCHES - i));
        spar_strategy_copy(next, strategy);
        spar_strategy_ban(next, &search->vocabulary, &shunned);
        spar_best_respond(search, next, &climb, spar_budget_share(search, own, 0.85));
        next->bans = strategy->bans;
        spar_profile *profile = spar_searcher_profile(
            search, next, &mix,
            spar_budget_at_most(spar_budget_share(search, own, 0.3), PROFILE_MATCHES));
        const spar_strategy *both[] = {strategy, next};
        if (distance_of(self, profile, pick) >= DISTINCT &&
            spar_searcher_race(search, both, 2, &mix, SPAR_RACE_MATURE,
                               spar_budget_share(search, own, 1))) {
            spar_strategy_copy(strategy, next);
            free(self->polished[pick]);
            self->profiles[pick] = self->polished[pick] = profile;
        } else {
            free(profile);
        }
    }
}

int spar_handful_pick(spar_searcher *search, const spar_population *population, int best,
                      spar_strategy *handful, spar_budget budget) {
    picking self = {search, population};
    choose(&self, best);
    for (int i = 0; i < self.count; i++) {
        spar_strategy_copy(&handful[i], population->members[self.members[i]].policy.strategy);
        if (i > 0) {
            polish(&self, i, &handful[i],
                   spar_budget_share(search, budget, 1.0 / (self.count - i)));
        }
    }
    for (int i = 0; i < self.count; i++) {
        free(self.polished[i]);
    }
    return self.count;
}
