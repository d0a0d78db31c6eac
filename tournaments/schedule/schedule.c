#include "tournaments/schedule/schedule.h"

#include "core/util/error.h"
#include "spar/random.h"
#include "tournaments/util/system.h"

/* Pascal's triangle, with every entry held at just over the limit. */
static const int64_t *binomials(int agents, int seats, spar_arena *arena) {
    int width = seats + 1;
    int64_t *table = spar_take(arena, (size_t)(agents + 1) * (size_t)width, sizeof *table);
    for (int n = 0; n <= agents; n++) {
        table[n * width] = 1;
        for (int k = 1; n > 0 && k <= seats; k++) {
            int64_t sum = table[(n - 1) * width + k - 1] + table[(n - 1) * width + k];
            table[n * width + k] = sum > SPAR_MAX_LINEUPS ? SPAR_MAX_LINEUPS + 1 : sum;
        }
    }
    return table;
}

static int64_t choose(const spar_schedule *schedule, int n, int k) {
    return schedule->binomials[n * (schedule->seats + 1) + k];
}

bool spar_schedule_prepare(spar_schedule *schedule, spar_arena *arena, spar_error *error) {
    int agents = schedule->agents;
    int seats = schedule->seats;
    if (seats == 1 && schedule->kind != SPAR_LINEUPS) {
        schedule->kind = SPAR_SELF_PLAY;
    } else if (schedule->kind == SPAR_SAMPLED && agents <= seats) {
        schedule->kind = SPAR_ROUND_ROBIN;
    }
    schedule->rotations = seats;
    switch (schedule->kind) {
    case SPAR_ROUND_ROBIN:
        schedule->binomials = binomials(agents, seats, arena);
        schedule->groups = agents < seats ? 1 : choose(schedule, agents, seats);
        schedule->rotations = agents < seats ? agents : seats;
        break;
    case SPAR_GAUNTLET:
        if (agents < 2) {
            return SPAR_FAIL(error, "a gauntlet needs at least two agents");
        }
        schedule->groups = agents - 1;
        break;
    case SPAR_SELF_PLAY:
        schedule->groups = agents;
        schedule->rotations = 1;
        break;
    case SPAR_SAMPLED:
        schedule->groups = (agents + seats - 1) / seats;
        break;
    case SPAR_LINEUPS:
    case SPAR_LISTED:
        schedule->rotations = 1;
        break;
    }
    return spar_schedule_size(schedule) <= SPAR_MAX_LINEUPS ||
           SPAR_FAIL(error, "more than the limit of %d line-ups a seed; use \"sampled\"",
                     SPAR_MAX_LINEUPS);
}

/* The combinations in dictionary order, so that a new agent leaves the others' order alone. */
static void nth_combination(const spar_schedule *schedule, int64_t rank, int *members) {
    int agent = 0;
    for (int place = 0; place < schedule->seats; place++, agent++) {
        for (;; agent++) {
            int64_t with_it =
                choose(schedule, schedule->agents - agent - 1, schedule->seats - place - 1);
            if (rank < with_it) {
                break;
            }
            rank -= with_it;
        }
        members[place] = agent;
    }
}

/* Each seed shuffles the field and cuts it into groups. The last fills up from the front. */
static void sampled_group(const spar_schedule *schedule, uint64_t seed, int group, int *members) {
    spar_rng rng = spar_rng_derive(seed, "sampled schedule");
    int order[SPAR_MAX_AGENTS] = {0};
    for (int agent = 0; agent < schedule->agents; agent++) {
        int place = spar_rng_below(&rng, agent + 1);
        order[agent] = order[place];
        order[place] = agent;
    }
    for (int i = 0; i < schedule->seats; i++) {
        members[i] = order[(group * schedule->seats + i) % schedule->agents];
    }
}

void spar_schedule_lineup(const spar_schedule *schedule, uint64_t seed, int lineup, int *agents) {
    int group = lineup / schedule->rotations;
    int rotation = lineup % schedule->rotations;
    int members[SPAR_MAX_SEATS] = {0};
    int size = schedule->rotations;
    switch (schedule->kind) {
    case SPAR_ROUND_ROBIN:
        if (schedule->agents > schedule->seats) {
            nth_combination(schedule, group, members);
            break;
        }
        for (int i = 0; i < size; i++) {
            members[i] = i;
        }
        break;
    case SPAR_GAUNTLET:
        for (int i = 1; i < size; i++) {
            members[i] = 1 + group;
        }
        break;
    case SPAR_SELF_PLAY:
        members[0] = group;
        break;
    case SPAR_SAMPLED:
        sampled_group(schedule, seed, group, members);
        break;
    case SPAR_LINEUPS:
        for (int seat = 0; seat < schedule->seats; seat++) {
            agents[seat] = schedule->lineups[group * schedule->seats + seat];
        }
        return;
    case SPAR_LISTED:
        break;
    }
    /* A group smaller than the table goes round again. */
    for (int seat = 0, member = rotation; seat < schedule->seats; seat++) {
        agents[seat] = members[member];
        member = member + 1 == size ? 0 : member + 1;
    }
}
