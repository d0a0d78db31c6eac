#include "tournaments/stats/ratings.h"

#include <math.h>
#include <string.h>

#include "tournaments/stats/bradley_terry.h"
#include "tournaments/stats/matrix.h"
#include "tournaments/system/system.h"

enum { FIRST_REFIT = 8 };

void spar_ratings_init(spar_ratings *ratings, int agents, spar_pool *pool) {
    size_t pairs = (size_t)agents * (size_t)agents;
    size_t n = (size_t)agents + 1;
    *ratings = (spar_ratings){.agents = agents,
                              .meetings = spar_take(pool, pairs, sizeof(spar_meetings)),
                              .surprise = spar_take(pool, n, sizeof(double)),
                              .drift = spar_take(pool, n, sizeof(double)),
                              .scatter = spar_take(pool, n * n, sizeof(double)),
                              .open = spar_take(pool, pairs, sizeof *ratings->open),
                              .opened = spar_take(pool, pairs, sizeof(int))};
    for (size_t pair = 0; pair < pairs; pair++) {
        ratings->meetings[pair].expected = 0.5;
    }
}

static void add_meeting(spar_ratings *ratings, int earlier, int later, double score,
                        double weight) {
    int pair = earlier * ratings->agents + later;
    if (ratings->open[pair].count == 0) {
        ratings->opened[ratings->open_count++] = pair;
    }
    ratings->open[pair].count += weight;
    ratings->open[pair].points += weight * score;
}

void spar_ratings_add(spar_ratings *ratings, int earlier, int later, double score) {
    add_meeting(ratings, earlier, later, score, 1);
}

void spar_ratings_add_unseated(spar_ratings *ratings, int agent, int other, double score) {
    add_meeting(ratings, agent, other, score, 0.5);
    add_meeting(ratings, other, agent, 1 - score, 0.5);
}

/* An imported seed may seat two of hundreds of agents, so zeros are worth skipping. */
static void add_products(double *matrix, const double *vector, int n, double weight) {
    for (int i = 0; i < n; i++) {
        for (int j = vector[i] == 0 ? n : 0; j < n; j++) {
            matrix[i * n + j] += weight * vector[i] * vector[j];
        }
    }
}

/* The spread between seeds should be measured around the final fit, which is not known yet. Where
 * every seed has the same line-ups any fixed guess serves, once its drift is taken out. Where they
 * vary the guess must be good, so it is renewed each time that the seeds double. */
static void refit(spar_ratings *ratings) {
    int agents = ratings->agents;
    add_products(ratings->scatter, ratings->drift, agents + 1, -1 / (double)ratings->stretch);
    memset(ratings->drift, 0, ((size_t)agents + 1) * sizeof(double));
    ratings->stretch = 0;
    ratings->stretches++;
    spar_pool pool = {0};
    spar_fit fit = spar_fit_new(ratings->meetings, agents, &pool);
    for (int pair = 0; pair < agents * agents; pair++) {
        ratings->meetings[pair].expected = spar_fit_expects(&fit, pair / agents, pair % agents);
    }
    spar_pool_free(&pool);
}

void spar_ratings_close_seed(spar_ratings *ratings) {
    int agents = ratings->agents;
    if (!ratings->open_count) {
        return;
    }
    while (ratings->open_count) {
        int pair = ratings->opened[--ratings->open_count];
        struct spar_open_meetings *open = &ratings->open[pair];
        spar_meetings *meetings = &ratings->meetings[pair];
        double surprise = open->points - open->count * meetings->expected;
        ratings->surprise[pair / agents] += surprise;
        ratings->surprise[pair % agents] -= surprise;
        ratings->surprise[agents] += surprise;
        meetings->points += open->points;
        meetings->count += open->count;
        *open = (struct spar_open_meetings){0};
    }
    add_products(ratings->scatter, ratings->surprise, agents + 1, 1);
    for (int i = 0; i <= agents; i++) {
        ratings->drift[i] += ratings->surprise[i];
        ratings->surprise[i] = 0;
    }
    ratings->stretch++;
    ratings->seeds++;
    if (ratings->seeds >= FIRST_REFIT && (ratings->seeds & (ratings->seeds - 1)) == 0) {
        refit(ratings);
    }
}

bool spar_ratings_confuse_seats(const spar_ratings *ratings) {
    int agents = ratings->agents;
    for (int agent = 0; agent < agents; agent++) {
        double earlier = 0;
        double later = 0;
        for (int other = 0; other < agents; other++) {
            earlier += ratings->meetings[agent * agents + other].count;
            later += ratings->meetings[other * agents + agent].count;
        }
        if (earlier > 0 && later > 0) {
            return false;
        }
    }
    return ratings->seeds > 0;
}

static double met(const spar_ratings *ratings, int a, int b) {
    const spar_meetings *all = ratings->meetings;
    return a == b ? 0 : all[a * ratings->agents + b].count + all[b * ratings->agents + a].count;
}

static void spread_group(const spar_ratings *ratings, int agent, int group, spar_rating *out) {
    for (int other = 0; other < ratings->agents; other++) {
        if (!out[other].group && met(ratings, agent, other) > 0) {
            out[other].group = group;
            spread_group(ratings, other, group, out);
        }
    }
}

static bool is_perfect(const spar_ratings *ratings, int agent) {
    double points = 0;
    double count = 0;
    for (int other = 0; other < ratings->agents; other++) {
        const spar_meetings *later = &ratings->meetings[other * ratings->agents + agent];
        points += other == agent ? 0
                                 : ratings->meetings[agent * ratings->agents + other].points +
                                       later->count - later->points;
        count += met(ratings, agent, other);
    }
    return points == 0 || points == count;
}

/* The weights that make a group's zero: its mean, without the agents that won or lost everything.
 * Nobody knows how far out those are, and they would blur every other interval. */
static void weigh_anchor(const spar_ratings *ratings, const spar_rating *out, int group,
                         double *weights) {
    double total = 0;
    for (int pass = 0; pass < 2 && total == 0; pass++) {
        for (int i = 0; i < ratings->agents; i++) {
            weights[i] = out[i].group == group && (pass == 1 || !is_perfect(ratings, i));
            total += weights[i];
        }
    }
    for (int i = 0; i < ratings->agents; i++) {
        weights[i] /= total;
    }
}

typedef struct fitting {
    const spar_ratings *ratings;
    spar_fit fit;
    double *scatter;
    double *contrast; /* The combination of strengths to estimate. */
    double *solved;
    double z;
} fitting;

/* Two seats' rotations on one seed can be one match twice over, so the model's own variance, which
 * takes matches as independent, is doubled to be safe. */
#define WORST_CORRELATION 2.0

static spar_estimate estimate(const fitting *job, int term) {
    int n = job->fit.size;
    memcpy(job->solved, job->contrast, (size_t)n * sizeof(double));
    spar_matrix_solve(job->fit.factor, n, job->solved);
    double value = 0;
    double by_model = 0;
    double by_seeds = 0;
    double by_prior = 0;
    for (int i = 0; i < n; i++) {
        value += job->contrast[i] * job->fit.strengths[i];
        by_model += job->contrast[i] * job->solved[i];
        by_prior += SPAR_PRIOR_PRECISION * job->solved[i] * job->solved[i];
        for (int j = 0; j < n; j++) {
            by_seeds += job->solved[i] * job->scatter[i * n + j] * job->solved[j];
        }
    }
    /* As for scores, the spread seen is trusted only as far as there is evidence: enough seeds,
     * and enough matches that could have gone either way. */
    const spar_ratings *ratings = job->ratings;
    double freedom = (double)(ratings->seeds - ratings->stretches - (ratings->stretch > 0));
    double evidence = fmin(freedom, 4 * job->fit.information[term] / WORST_CORRELATION);
    double seen = freedom > 0 ? fmax(0, by_seeds) * (double)ratings->seeds / freedom : 0;
    /* What only the prior settles, such as strength against seat where nobody changes seat, does
     * not vary from seed to seed, and is no better known for that. */
    seen += by_prior;
    double variance =
        (evidence * seen + SPAR_DOUBT * WORST_CORRELATION * by_model) / (evidence + SPAR_DOUBT);
    double reach = job->z * sqrt(variance);
    return (spar_estimate){value * SPAR_ELO_PER_UNIT, (value - reach) * SPAR_ELO_PER_UNIT,
                           (value + reach) * SPAR_ELO_PER_UNIT};
}

static void rate_group(const fitting *job, int group, double *anchor, spar_rating *out) {
    int agents = job->ratings->agents;
    weigh_anchor(job->ratings, out, group, anchor);
    for (int agent = 0; agent < agents; agent++) {
        if (out[agent].group == group) {
            for (int i = 0; i < agents; i++) {
                job->contrast[i] = (i == agent) - anchor[i];
            }
            out[agent].elo = estimate(job, agent);
        }
    }
}

void spar_ratings_fit(const spar_ratings *ratings, double z, spar_rating *out) {
    int agents = ratings->agents;
    size_t n = (size_t)agents + 1;
    memset(out, 0, n * sizeof *out);
    if (!ratings->seeds) {
        return;
    }
    spar_pool pool = {0};
    fitting job = {
        ratings,
        spar_fit_new(ratings->meetings, agents, &pool),
        memcpy(spar_take(&pool, n * n, sizeof(double)), ratings->scatter, n * n * sizeof(double)),
        spar_take(&pool, n, sizeof(double)),
        spar_take(&pool, n, sizeof(double)),
        z};
    if (ratings->stretch) {
        add_products(job.scatter, ratings->drift, agents + 1, -1 / (double)ratings->stretch);
    }
    double *anchor = spar_take(&pool, n, sizeof *anchor);
    for (int agent = 0, groups = 0; agent < agents; agent++) {
        if (!out[agent].group) {
            spread_group(ratings, agent, groups + 1, out);
            if (out[agent].group) {
                rate_group(&job, ++groups, anchor, out);
            }
        }
    }
    memset(job.contrast, 0, n * sizeof(double));
    job.contrast[agents] = 1;
    out[agents] = (spar_rating){1, estimate(&job, agents)};
    spar_pool_free(&pool);
}
