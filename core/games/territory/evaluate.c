/* How each seat stands, by its army, its base and what is left of its home. */
#include "plans.h"

/* All worth is in level-0 army units. */
enum { FLOOR = 20, CYCLES_AHEAD = 20, LEVEL_WORTH = 2, HOME_SHARE = 50, LAST_SECONDS = 120 };

static int64_t worth_of(const territory_rules *r, const territory_state *s, int seat) {
    if (s->out_at[seat]) {
        return 0;
    }
    const territory_side *side = territory_side_of(r, s, seat);
    territory_base base =
        territory_survey_base(&(territory_planner){r, s, side, seat, SPAR_ANY_TARGET});
    int64_t worth = FLOOR + (int64_t)side->might + LEVEL_WORTH * side->levels;
    worth += (int64_t)side->units[DEFENDER] * r->units[DEFENDER].might[r->spawn_level] / 2;
    worth += (int64_t)CYCLES_AHEAD * (base.army_rate + base.producers);
    int64_t home = territory_home_hp(r, s, seat) * HOME_SHARE / territory_whole_hp(r, DUTY_HOME);
    return spar_min64(worth * (100 - HOME_SHARE + home) / 100, MOST);
}

static int share_of(const territory_rules *r, const int64_t *amounts, int seat) {
    return spar_share(amounts[seat], spar_best_rival(amounts, r->seats, seat));
}

/* As the time limit nears, the sum of levels takes over. */
void territory_evaluate(const void *data, const spar_state *state, int32_t *values) {
    const territory_rules *r = data;
    const territory_state *s = (const territory_state *)state;
    int64_t worths[MAX_SEATS];
    int64_t levels[MAX_SEATS];
    for (int seat = 0; seat < r->seats; seat++) {
        worths[seat] = worth_of(r, s, seat);
        levels[seat] = territory_side_of(r, s, seat)->levels;
    }
    int left = spar_min(r->limit_seconds - territory_now(s), LAST_SECONDS);
    for (int seat = 0; seat < r->seats; seat++) {
        values[seat] =
            (share_of(r, worths, seat) * left + share_of(r, levels, seat) * (LAST_SECONDS - left)) /
            LAST_SECONDS;
    }
}
