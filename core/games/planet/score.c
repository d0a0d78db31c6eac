/* Points and results. */
#include "planet.h"

/* Seats that have done equally much for a village divide it. */
static int village_credit(const planet_rules *r, const planet_village *village, int seat) {
    int equals = 1;
    for (int other = 0; other < r->seats; other++) {
        if (village->shares[other] > village->shares[seat]) {
            return 0;
        }
        equals += other != seat && village->shares[other] == village->shares[seat];
    }
    return planet_prosperity(village) / equals;
}

int planet_credit(const planet_rules *r, const planet_state *s, int seat) {
    if (!r->rivals) {
        return planet_total_prosperity(r, s);
    }
    int credit = 0;
    for (int i = 0; i < s->villages; i++) {
        const planet_village *village = &planet_villages(r, s)[i];
        credit += r->credits_villages ? village_credit(r, village, seat) : village->shares[seat];
    }
    return credit;
}

bool planet_goal_is_met(const planet_rules *r, const planet_state *s, int seat) {
    if (!s->goals[seat]) {
        return false;
    }
    const planet_goal *goal = &r->goals[s->goals[seat] - 1];
    const int64_t values[] = {PLANET_GOAL_METRICS(SPAR_LIST_VALUE)};
    return values[goal->measure] >= goal->at_least;
}

static int points_of(const planet_rules *r, const planet_state *s, int seat) {
    int points = planet_credit(r, s, seat);
    for (int other = 0; other < r->seats; other++) {
        if ((other == seat || !r->rivals) && planet_goal_is_met(r, s, other)) {
            points += r->goals[s->goals[other] - 1].points;
        }
    }
    return points;
}

void planet_points(const planet_rules *r, const planet_state *s, int64_t points[MAX_SEATS]) {
    for (int seat = 0; seat < MAX_SEATS; seat++) {
        points[seat] = seat < r->seats ? points_of(r, s, seat) : 0;
    }
}

int64_t planet_mark(const planet_rules *r, const int64_t *points, int seat) {
    return r->rivals ? spar_best_rival(points, r->seats, seat) : r->par;
}

void planet_result(const void *data, const spar_state *state, spar_result *results) {
    const planet_rules *r = data;
    int64_t points[MAX_SEATS];
    planet_points(r, (const planet_state *)state, points);
    for (int seat = 0; seat < r->seats; seat++) {
        int64_t mark = planet_mark(r, points, seat);
        if (!r->rivals) {
            /* A share against the par never reaches 1, so more is always better. */
            int outcome = points[seat] >= mark ? SPAR_WIN : SPAR_LOSS;
            results[seat] = (spar_result){spar_share(points[seat], mark), outcome, 1};
            continue;
        }
        results[seat].score = spar_lead_score(points[seat] - mark);
        results[seat].rank = 1;
        for (int other = 0; other < r->seats; other++) {
            results[seat].rank += points[other] > points[seat];
        }
    }
}
