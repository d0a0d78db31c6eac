#include "tournaments/stats/nash.h"

#include <math.h>
#include <stdlib.h>

#include "spar/random.h"
#include "tournaments/stats/equilibrium.h"
#include "tournaments/util/system.h"

/* The least and the most of 39 draws leave out a 40th on each side. */
enum { DRAWS = 39, MOST_CONTENDERS = 40 };

/* Agents whose results are all within this many standard errors count as copies. It does not grow
 * with the field, or adding a copy could change who is alike. */
#define ALIKE 3.0
#define TOLERANCE 1e-5

/* A kind is an agent with all its copies. */
typedef struct kind {
    int first; /* Its first agent. */
    int size;
    spar_nash_rating rating;
} kind;

typedef struct field {
    const spar_estimate *payoffs;
    int count;
    double z;
    int *kind_of;
    kind *kinds;
    kind **ranked; /* Best first. */
    int kind_count;
    spar_arena arena;
} field;

static spar_estimate payoff(const field *self, int agent, int other) {
    return self->payoffs[agent * self->count + other];
}

static bool are_close(const field *self, spar_estimate a, spar_estimate b) {
    spar_estimate lower = a.value < b.value ? a : b;
    spar_estimate upper = a.value < b.value ? b : a;
    double error = hypot(lower.high - lower.value, upper.value - upper.low) / self->z;
    return upper.value - lower.value <= ALIKE * error + 1e-12;
}

static bool are_alike(const field *self, int a, int b) {
    for (int other = 0; other < self->count; other++) {
        if (!are_close(self, payoff(self, a, other), payoff(self, b, other))) {
            return false;
        }
    }
    return true;
}

/* Noise would let the equilibrium pick the luckiest of some copies, so they are pooled first. */
static void find_kinds(field *self) {
    for (int agent = 0; agent < self->count; agent++) {
        int number = 0;
        while (number < self->kind_count && !are_alike(self, self->kinds[number].first, agent)) {
            number++;
        }
        if (number == self->kind_count) {
            self->kinds[self->kind_count++].first = agent;
        }
        self->kinds[number].size++;
        self->kind_of[agent] = number;
    }
}

static int by_score(const void *left, const void *right) {
    const kind *a = *(kind *const *)left;
    const kind *b = *(kind *const *)right;
    if (a->rating.score.value != b->rating.score.value) {
        return a->rating.score.value > b->rating.score.value ? -1 : 1;
    }
    return a->first - b->first;
}

static void rate_kinds(field *self) {
    int n = self->kind_count;
    double *scores = spar_take(&self->arena, (size_t)n * (size_t)n, sizeof *scores);
    double *weights = spar_take(&self->arena, (size_t)n, sizeof *weights);
    for (int pair = 0; pair < self->count * self->count; pair++) {
        int a = self->kind_of[pair / self->count];
        int b = self->kind_of[pair % self->count];
        scores[a * n + b] += self->payoffs[pair].value / self->kinds[a].size / self->kinds[b].size;
    }
    spar_equilibrium_find(scores, n, TOLERANCE, weights);
    for (int a = 0; a < n; a++) {
        double score = 0;
        for (int b = 0; b < n; b++) {
            score += scores[a * n + b] * weights[b];
        }
        /* Further digits are the search's, and would order agents that are level. */
        score = fmin(0.5, round(score * 1e4) / 1e4);
        self->kinds[a].rating = (spar_nash_rating){0, weights[a], {score, score, score}};
        self->ranked[a] = &self->kinds[a];
    }
    qsort((void *)self->ranked, (size_t)n, sizeof(kind *), by_score);
}

static kind *kind_of(const field *self, int agent) {
    return &self->kinds[self->kind_of[agent]];
}

static void take_in(const field *self, int agent, double score) {
    spar_estimate *range = &kind_of(self, agent)->rating.score;
    range->low = fmin(range->low, score);
    range->high = fmax(range->high, score);
}

/* The noise in a score against the mix that was found, however the seeds tie its parts together. */
static void allow_for_scores(const field *self) {
    for (int agent = 0; agent < self->count; agent++) {
        double low = 0;
        double high = 0;
        for (int other = 0; other < self->count; other++) {
            double weight = kind_of(self, other)->rating.weight / kind_of(self, other)->size;
            low += weight * payoff(self, agent, other).low;
            high += weight * payoff(self, agent, other).high;
        }
        take_in(self, agent, low);
        take_in(self, agent, high);
    }
}

/* A score that the results allow, spread so that its interval holds 95% of the draws. */
static double draw_score(spar_estimate score, spar_rng *rng) {
    double radius = sqrt(-2 * log((spar_rng_next(rng) + 0.5) / 0x1p32));
    double normal = radius * cos(2 * M_PI * spar_rng_next(rng) / 0x1p32);
    double reach = normal > 0 ? score.high - score.value : score.value - score.low;
    return fmin(1, fmax(0, score.value + normal * reach / SPAR_Z95));
}

/* Whatever mix of the contenders is the true one, a score against it lies among those against each.
 */
static void allow_for_any_mix(const field *self, const int *contenders, int n) {
    for (int agent = 0; agent < self->count; agent++) {
        for (int i = 0; i < n; i++) {
            take_in(self, agent, payoff(self, agent, contenders[i]).low);
            take_in(self, agent, fmin(0.5, payoff(self, agent, contenders[i]).high));
        }
    }
}

/* One round of a parametric bootstrap. `order` has every agent, with the `n` contenders first. */
static void draw_field(const field *self, const int *order, int n, spar_rng *rng) {
    double *scores = spar_new((size_t)n * (size_t)n, sizeof *scores);
    double weights[MOST_CONTENDERS];
    double widths = 0;
    for (int a = 0; a < n; a++) {
        scores[a * n + a] = 0.5;
        for (int b = 0; b < a; b++) {
            spar_estimate seen = payoff(self, order[a], order[b]);
            scores[a * n + b] = draw_score(seen, rng);
            scores[b * n + a] = 1 - scores[a * n + b];
            widths += seen.high - seen.low;
        }
    }
    /* An error of a fiftieth of an interval is lost in the noise. */
    spar_equilibrium_find(scores, n, fmax(TOLERANCE, widths / (n * n) / 25), weights);
    for (int a = 0; a < self->count; a++) {
        double score = 0;
        for (int b = 0; b < n; b++) {
            if (a < n) {
                score += weights[b] * scores[a * n + b];
            } else if (weights[b] > 0) {
                score += weights[b] * draw_score(payoff(self, order[a], order[b]), rng);
            }
        }
        take_in(self, order[a], fmin(0.5, score));
    }
    /* Scores jump when another agent comes out on top, and few draws may show how far. */
    for (int b = 0; b < n; b++) {
        if (weights[b] == 1) {
            allow_for_any_mix(self, &order[b], 1);
        }
    }
    free(scores);
}

/* An agent is out of contention if it clearly loses to the mix, and by a wide margin, since the mix
 * may be off too. */
static bool contends(const field *self, int agent) {
    spar_estimate score = kind_of(self, agent)->rating.score;
    return score.value + 3 * (score.high - score.value) >= 0.5 - 10 * TOLERANCE;
}

/* Other results that the noise allows would give other mixes. */
static void allow_for_mix(field *self) {
    int *order = spar_take(&self->arena, (size_t)self->count, sizeof *order);
    int kinds = 0;
    for (int i = 0; i < self->kind_count; i++) {
        kinds += contends(self, self->kinds[i].first);
    }
    /* Where there are very many copies, some stand for the rest. */
    int most_of_a_kind = self->count;
    if (kinds > 0 && kinds <= MOST_CONTENDERS) {
        most_of_a_kind = MOST_CONTENDERS / kinds;
    }
    int *taken = spar_take(&self->arena, (size_t)self->kind_count, sizeof *taken);
    int contenders = 0;
    int others = self->count;
    for (int agent = 0; agent < self->count; agent++) {
        if (contends(self, agent) && taken[self->kind_of[agent]]++ < most_of_a_kind) {
            order[contenders++] = agent;
        } else {
            order[--others] = agent;
        }
    }
    if (contenders > MOST_CONTENDERS) {
        allow_for_any_mix(self, order, contenders);
        return;
    }
    spar_rng rng = spar_rng_derive(0, "nash");
    for (int draw = 0; contenders > 1 && draw < DRAWS; draw++) {
        draw_field(self, order, contenders, &rng);
    }
}

/* A new rank begins with the first that is clearly below the best of the last. */
static void rank_kinds(const field *self) {
    const kind *leader = self->ranked[0];
    int rank = 1;
    for (int i = 0; i < self->kind_count; i++) {
        if (self->ranked[i]->rating.score.high < leader->rating.score.low - 10 * TOLERANCE) {
            leader = self->ranked[i];
            rank++;
        }
        self->ranked[i]->rating.rank = rank;
    }
}

void spar_nash_rate(const spar_estimate *payoffs, int count, double z, spar_nash_rating *out) {
    field self = {payoffs, count, .z = z};
    self.kind_of = spar_take(&self.arena, (size_t)count, sizeof(int));
    self.kinds = spar_take(&self.arena, (size_t)count, sizeof(kind));
    self.ranked = spar_take(&self.arena, (size_t)count, sizeof(kind *));
    find_kinds(&self);
    rate_kinds(&self);
    allow_for_scores(&self);
    allow_for_mix(&self);
    rank_kinds(&self);
    for (int agent = 0; agent < count; agent++) {
        out[agent] = kind_of(&self, agent)->rating;
        out[agent].weight /= kind_of(&self, agent)->size;
    }
    spar_arena_free(&self.arena);
}
