/* Ratings from a Bradley-Terry fit, with cluster-robust ("sandwich") intervals: the covariance is
 * H^-1 (sum over seeds of g g^T) H^-1, for the fit's information H and each seed's score vector g.
 *
 * Liang and Zeger, "Longitudinal Data Analysis Using Generalized Linear Models", 1986. */
#include "tournaments/stats/ratings.h"

#include <math.h>
#include <string.h>

#include "tournaments/stats/bradley_terry.h"
#include "tournaments/stats/graph.h"
#include "tournaments/stats/matrix.h"
#include "tournaments/util/system.h"

enum { FIRST_REFIT = 8 };

void spar_ratings_init(spar_ratings *ratings, int agents, spar_arena *arena) {
    size_t pairs = (size_t)agents * (size_t)agents;
    size_t n = (size_t)agents + 1;
    *ratings = (spar_ratings){.agents = agents,
                              .meetings = spar_take(arena, pairs, sizeof(spar_meetings)),
                              .attendance = spar_take(arena, n, sizeof *ratings->attendance),
                              .surprise = spar_take(arena, n, sizeof(double)),
                              .drift = spar_take(arena, n, sizeof(double)),
                              .scatter = spar_take(arena, n * n, sizeof(double)),
                              .open = spar_take(arena, pairs, sizeof *ratings->open),
                              .opened = spar_take(arena, pairs, sizeof(int))};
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
    spar_arena arena = {0};
    spar_fit fit = spar_fit_new(ratings->meetings, agents, &arena);
    for (int pair = 0; pair < agents * agents; pair++) {
        ratings->meetings[pair].expected = spar_fit_expects(&fit, pair / agents, pair % agents);
    }
    spar_arena_free(&arena);
}

static void attend(spar_ratings *ratings, int agent) {
    struct spar_attendance *own = &ratings->attendance[agent];
    own->seeds += own->last <= ratings->seeds;
    own->last = ratings->seeds + 1;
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
        if (pair / agents != pair % agents) {
            attend(ratings, pair / agents);
            attend(ratings, pair % agents);
        }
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

static double points_against(const spar_ratings *ratings, int agent, int other) {
    const spar_meetings *later = &ratings->meetings[other * ratings->agents + agent];
    return ratings->meetings[agent * ratings->agents + other].points + later->count - later->points;
}

typedef struct fitting {
    const spar_ratings *ratings;
    bool *reaches;  /* By agent, then other: a chain of points taken leads from one to the other. */
    spar_fit whole; /* Of all meetings. */
    /* Of those between peers. The rest were all won by one side, so they say nothing of the peers'
     * strengths or of the seat, and the prior would only drag those about. */
    spar_fit peers;
    double *scatter;
    double *anchor;   /* The weights that make the zero of the group at hand. */
    double *contrast; /* The combination of strengths to estimate. */
    double *solved;
    double z;
    spar_rating *out;
} fitting;

static bool reaches(const fitting *job, int agent, int other) {
    return agent == other || job->reaches[agent * job->ratings->agents + other];
}

static bool are_peers(const fitting *job, int a, int b) {
    return reaches(job, a, b) && reaches(job, b, a);
}

/* Two seats' rotations on one seed can be one match twice over, so the model's own variance, which
 * takes matches as independent, is doubled to be safe. */
#define WORST_CORRELATION 2.0

static spar_estimate estimate(const fitting *job, const spar_fit *fit, int term) {
    int n = fit->size;
    memcpy(job->solved, job->contrast, (size_t)n * sizeof(double));
    spar_matrix_solve(fit->factor, n, job->solved);
    double value = 0;
    double by_model = 0;
    double by_seeds = 0;
    double by_prior = 0;
    for (int i = 0; i < n; i++) {
        value += job->contrast[i] * fit->strengths[i];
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
    double evidence = fmin(freedom, 4 * fit->information[term] / WORST_CORRELATION);
    double seen = freedom > 0 ? fmax(0, by_seeds) * (double)ratings->seeds / freedom : 0;
    /* What only the prior settles, such as strength against seat where nobody changes seat, does
     * not vary from seed to seed, and is no better known for that. */
    seen += by_prior;
    double variance = (evidence * seen + SPAR_PRIOR_SEEDS * WORST_CORRELATION * by_model) /
                      (evidence + SPAR_PRIOR_SEEDS);
    double reach = job->z * sqrt(variance);
    return (spar_estimate){value * SPAR_ELO_PER_UNIT, (value - reach) * SPAR_ELO_PER_UNIT,
                           (value + reach) * SPAR_ELO_PER_UNIT};
}

static int count_peers(const fitting *job, int agent) {
    int count = 0;
    for (int other = 0; other < job->ratings->agents; other++) {
        count += are_peers(job, agent, other);
    }
    return count;
}

/* An agent of the group's core, or -1 if no two are peers. Of sets of one size, the stronger. */
static int find_core(const fitting *job, int group) {
    int core = -1;
    int most = 1;
    for (int agent = 0; agent < job->ratings->agents; agent++) {
        int count = job->out[agent].group == group ? count_peers(job, agent) : 0;
        if (count > most || (core >= 0 && count == most && reaches(job, agent, core))) {
            core = agent;
            most = count;
        }
    }
    return core;
}

static spar_rating_kind kind_of(const fitting *job, int agent, int core) {
    bool took_points = false;
    bool gave_points = false;
    for (int other = 0; other < job->ratings->agents; other++) {
        took_points |= other != agent && reaches(job, agent, other);
        gave_points |= other != agent && reaches(job, other, agent);
    }
    if (!took_points || !gave_points) {
        return took_points ? SPAR_WON_ALL : SPAR_LOST_ALL;
    }
    if (core < 0) {
        return SPAR_UNPLACED;
    }
    if (reaches(job, core, agent)) {
        return reaches(job, agent, core) ? SPAR_IN_CORE : SPAR_LOST_TO_CORE;
    }
    return reaches(job, agent, core) ? SPAR_BEAT_CORE : SPAR_UNPLACED;
}

/* Zero is the mean of the core. Nobody knows how far out the others are, and they would blur every
 * interval. */
static void rate_group(const fitting *job, int group) {
    int agents = job->ratings->agents;
    int core = find_core(job, group);
    double total = 0;
    for (int i = 0; i < agents; i++) {
        job->anchor[i] = core < 0 ? job->out[i].group == group : are_peers(job, i, core);
        total += job->anchor[i];
    }
    for (int agent = 0; agent < agents; agent++) {
        spar_rating *own = &job->out[agent];
        if (own->group != group) {
            continue;
        }
        for (int i = 0; i < agents; i++) {
            job->contrast[i] = (i == agent) - job->anchor[i] / total;
        }
        own->kind = kind_of(job, agent, core);
        own->elo = estimate(job, own->kind == SPAR_IN_CORE ? &job->peers : &job->whole, agent);
    }
}

/* From here on `sign` is 1 for an agent that lost, and so has an upper bound. For one that won it
 * is -1, and all is mirrored. These are the rivals that it has no answer to. */
static bool is_beyond(const fitting *job, int agent, int other, int sign) {
    return met(job->ratings, agent, other) > 0 &&
           !(sign > 0 ? reaches(job, agent, other) : reaches(job, other, agent));
}

/* The points that an agent of this rating should have taken from those rivals, at their best. */
static double points_expected(const fitting *job, int agent, int sign, double elo) {
    int agents = job->ratings->agents;
    const spar_meetings *meetings = job->ratings->meetings;
    double seat = job->peers.strengths[agents];
    double points = 0;
    for (int other = 0; other < agents; other++) {
        if (!is_beyond(job, agent, other, sign)) {
            continue;
        }
        const spar_rating *rival = &job->out[other];
        double best = sign > 0 ? rival->elo.high : rival->elo.low;
        if (rival->kind == SPAR_UNPLACED || !isfinite(best)) {
            best = rival->elo.value;
        }
        double lead = (elo - best) / SPAR_ELO_PER_UNIT;
        points += meetings[agent * agents + other].count / (1 + exp(-sign * (lead + seat)));
        points += meetings[other * agents + agent].count / (1 + exp(-sign * (lead - seat)));
    }
    return points;
}

/* The rating at which it would expect, against those rivals, Clopper and Pearson's bound on a score
 * of nothing. That takes each seed as one trial. */
static void bound(const fitting *job, int agent, int sign) {
    double beyond = 0;
    double all = 0;
    for (int other = 0; other < job->ratings->agents; other++) {
        all += met(job->ratings, agent, other);
        beyond += is_beyond(job, agent, other, sign) ? met(job->ratings, agent, other) : 0;
    }
    spar_estimate *elo = &job->out[agent].elo;
    double edge = sign > 0 ? elo->high : elo->low;
    if (beyond > 0) {
        double seeds = fmax(1, (double)job->ratings->attendance[agent].seeds * beyond / all);
        double points = beyond * (1 - pow(erfc(job->z / sqrt(2)) / 2, 1 / seeds));
        edge = 0;
        for (int halving = 0; halving < 24; halving++) {
            double step = sign * ldexp(1e4, -halving);
            edge += points_expected(job, agent, sign, edge) < points ? step : -step;
        }
    }
    if (sign > 0) {
        *elo = (spar_estimate){fmin(elo->value, edge), -INFINITY, edge};
    } else {
        *elo = (spar_estimate){fmax(elo->value, edge), edge, INFINITY};
    }
}

/* A bound rests on those of the rivals nearer the core, so it is worked out after them. They are
 * reached by fewer agents, or for winners reach fewer. */
static void bound_outsiders(const fitting *job, spar_arena *arena) {
    int agents = job->ratings->agents;
    int *signs = spar_take(arena, (size_t)agents, sizeof *signs);
    int *depths = spar_take(arena, (size_t)agents, sizeof *depths);
    for (int agent = 0; agent < agents; agent++) {
        spar_rating *own = &job->out[agent];
        if (own->kind == SPAR_LOST_ALL || own->kind == SPAR_LOST_TO_CORE) {
            signs[agent] = 1;
        } else if (own->kind == SPAR_WON_ALL || own->kind == SPAR_BEAT_CORE) {
            signs[agent] = -1;
        }
        for (int other = 0; signs[agent] && other < agents; other++) {
            depths[agent] +=
                signs[agent] > 0 ? reaches(job, other, agent) : reaches(job, agent, other);
        }
        if (signs[agent] > 0) {
            own->elo.low = -INFINITY;
        } else if (signs[agent] < 0) {
            own->elo.high = INFINITY;
        }
    }
    for (int depth = 1; depth <= agents; depth++) {
        for (int agent = 0; agent < agents; agent++) {
            if (depths[agent] == depth) {
                bound(job, agent, signs[agent]);
            }
        }
    }
}

static void fit_both(fitting *job, spar_arena *arena) {
    const spar_ratings *ratings = job->ratings;
    int agents = ratings->agents;
    size_t pairs = (size_t)agents * (size_t)agents;
    job->reaches = spar_take(arena, pairs, sizeof(bool));
    for (int pair = 0; pair < agents * agents; pair++) {
        job->reaches[pair] = points_against(ratings, pair / agents, pair % agents) > 0;
    }
    spar_graph_close(job->reaches, agents);
    spar_meetings *kept = spar_take(arena, pairs, sizeof *kept);
    bool keeps_all = true;
    for (int pair = 0; pair < agents * agents; pair++) {
        if (are_peers(job, pair / agents, pair % agents)) {
            kept[pair] = ratings->meetings[pair];
        } else if (ratings->meetings[pair].count > 0) {
            keeps_all = false;
        }
    }
    job->whole = spar_fit_new(ratings->meetings, agents, arena);
    job->peers = keeps_all ? job->whole : spar_fit_new(kept, agents, arena);
}

void spar_ratings_fit(const spar_ratings *ratings, double z, spar_rating *out) {
    int agents = ratings->agents;
    size_t n = (size_t)agents + 1;
    memset(out, 0, n * sizeof *out);
    if (!ratings->seeds) {
        return;
    }
    spar_arena arena = {0};
    fitting job = {ratings,
                   .scatter = spar_take(&arena, n * n, sizeof(double)),
                   .anchor = spar_take(&arena, n, sizeof(double)),
                   .contrast = spar_take(&arena, n, sizeof(double)),
                   .solved = spar_take(&arena, n, sizeof(double)),
                   .z = z,
                   .out = out};
    memcpy(job.scatter, ratings->scatter, n * n * sizeof(double));
    if (ratings->stretch) {
        add_products(job.scatter, ratings->drift, agents + 1, -1 / (double)ratings->stretch);
    }
    fit_both(&job, &arena);
    for (int agent = 0, groups = 0; agent < agents; agent++) {
        if (!out[agent].group) {
            spread_group(ratings, agent, groups + 1, out);
            if (out[agent].group) {
                rate_group(&job, ++groups);
            }
        }
    }
    bound_outsiders(&job, &arena);
    memset(job.contrast, 0, n * sizeof(double));
    job.contrast[agents] = 1;
    out[agents] = (spar_rating){1, estimate(&job, &job.peers, agents), SPAR_IN_CORE};
    spar_arena_free(&arena);
}
