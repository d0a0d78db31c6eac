/* How well each seat stands: the Kings' health at the end of a rough forecast.
 *
 * A post's power is the share of a typical late wave that it kills. The forecast plays out the
 * remaining rounds with those shares, turning all gold into more power as it comes, so posts, a
 * full purse and shrines each count for what they can still save. */
#include "lane_race.h"

/* The power that kills all of the typical wave. No post counts for more. */
enum { FULL_POWER = 1 << 16, POWER_SCALE = 1 << 8 };

static const lane_wave *typical_wave(const lane_rules *r) {
    return &r->waves[(2 * r->rounds + 2) / 3];
}

/* Its shots at one wave, times what a shot is worth. */
static int32_t post_power(const lane_rules *r, int kind, int site) {
    const lane_wave *wave = typical_wave(r);
    const lane_window *windows = lane_shots(r, kind, site);
    int64_t exposure = 0; /* Ticks in range, summed over the paths by their weights. */
    int64_t worth = 0;    /* The same, each times the share of a kill that one hit is. */
    int longest = 0;
    for (int path = FIRST_WAVE_BREED * r->width; path < r->breed_count * r->width; path++) {
        const lane_window *window = &windows[path];
        if (window->damage) {
            int breed = path / r->width;
            int64_t ticks = (int64_t)(window->until - window->from) * wave->weight[breed];
            int64_t hits = ((int64_t)wave->hp[breed] + window->damage - 1) / window->damage;
            exposure += ticks;
            worth += ticks * FULL_POWER / hits;
            longest = spar_max(longest, window->until - window->from);
        }
    }
    /* It has a target for the whole passage of a dense wave, and for all the exposure of a thin
     * one. */
    int64_t dense = wave->span + longest;
    int64_t thin = exposure * wave->count / wave->total_weight / r->width;
    if (!thin) {
        return 0;
    }
    int64_t busy = dense * thin / (dense + thin);
    int64_t kills = worth / exposure * busy / r->kinds[kind].weapon.reload;
    return (int32_t)spar_clamp64(kills / wave->count, 0, FULL_POWER);
}

static int64_t mean_hp(const lane_rules *r, const lane_wave *wave) {
    int64_t total = 0;
    for (int i = FIRST_WAVE_BREED; i < r->breed_count; i++) {
        total += (int64_t)wave->weight[i] * wave->hp[i];
    }
    return spar_clamp64(total / wave->total_weight, 1, INT32_MAX);
}

static void weigh_wave(const lane_rules *r, lane_wave *wave) {
    const lane_wave *typical = typical_wave(r);
    int64_t toughness = FULL_POWER * mean_hp(r, wave) / mean_hp(r, typical);
    /* A longer wave has more creeps, but also gives the posts longer to shoot. */
    toughness = toughness * (wave->count + typical->count) / spar_max(2 * typical->count, 1);
    wave->toughness = spar_clamp64(toughness, 1, INT32_MAX);
    for (int i = FIRST_WAVE_BREED; i < r->breed_count; i++) {
        wave->threat += (int64_t)wave->count * wave->weight[i] * r->breeds[i].leak;
        wave->bounty += (int64_t)wave->count * wave->weight[i] * r->breeds[i].bounty;
    }
    wave->threat /= wave->total_weight;
    wave->bounty /= wave->total_weight;
}

/* A little under the best buy, so that a good post on the board beats the gold in hand. */
static int64_t power_per_gold(const lane_rules *r, int lane) {
    int64_t best = 0;
    for (int i = FIRST_POST_KIND; i < r->kind_count && !lane_is_house(r, lane); i++) {
        const lane_kind *kind = &r->kinds[i];
        int64_t rate = (int64_t)kind->power[kind->ranking[0]] * POWER_SCALE / kind->price[lane];
        best = spar_max64(best, rate);
    }
    return best * 3 / 4;
}

void lane_prepare_evaluation(lane_rules *r) {
    for (int kind = 0; kind < r->kind_count; kind++) {
        for (int site = 0; site < r->site_count; site++) {
            r->kinds[kind].power[site] = post_power(r, kind, site);
        }
    }
    for (int round = 1; round <= r->rounds; round++) {
        weigh_wave(r, &r->waves[round]);
    }
    for (int lane = 0; lane < LANES; lane++) {
        r->power_per_gold[lane] = power_per_gold(r, lane);
    }
}

typedef struct forecast {
    int64_t king_hp;
    int64_t power;
    int64_t gold;
    int64_t income;
    int64_t power_per_gold;
    int new_shrines;
} forecast;

static forecast survey(const lane_rules *r, const lane_state *s, int lane) {
    const lane_side *side = &s->sides[lane];
    const lane_plot *plots = lane_plots(r, s, lane);
    forecast f = {.king_hp = side->king_hp, .gold = lane_purse(side)};
    for (uint64_t sites = side->built | side->ordered; sites;) {
        int site = spar_bits_pop(&sites);
        int kind = plots[site].order ? plots[site].order : plots[site].kind;
        f.power += r->kinds[kind].power[site];
        f.new_shrines += plots[site].order == KIND_SHRINE;
    }
    f.income = lane_income(r, side) + f.new_shrines * r->shrine_income;
    f.power_per_gold = lane_free_sites(r, side) ? r->power_per_gold[lane] : 0;
    return f;
}

static void spend(forecast *f) {
    f->power += f->gold * f->power_per_gold / POWER_SCALE;
    f->gold = 0;
}

/* Shots overlap and miss, so more power always stops more, and never all. */
static int64_t share_stopped(int64_t power, const lane_wave *wave) {
    enum { UNIT = 1 << 10, MOST = 1 << 20 };
    int64_t ratio = spar_clamp64(power / wave->toughness, 0, MOST / UNIT) * UNIT +
                    spar_max64(power, 0) % wave->toughness * UNIT / wave->toughness;
    int64_t odds = ratio + ratio * ratio / UNIT;
    return odds * FULL_POWER / (odds + UNIT);
}

static void face_wave(forecast *f, const lane_wave *wave) {
    int64_t stopped = share_stopped(f->power, wave);
    f->king_hp -= wave->threat * (FULL_POWER - stopped) / FULL_POWER;
    f->gold += f->income + wave->bounty * stopped / FULL_POWER;
    spend(f);
}

static int64_t forecast_lead(const lane_rules *r, const lane_state *s) {
    forecast sides[LANES] = {survey(r, s, 0), survey(r, s, 1)};
    for (int lane = 0; lane < LANES; lane++) {
        /* A raider is given an even chance of getting through. */
        sides[!lane].king_hp -= sides[lane].new_shrines * r->breeds[BREED_RAIDER].leak / 2;
        if (lane >= s->head.mover) {
            spend(&sides[lane]);
        }
    }
    for (int64_t round = s->round; round <= r->rounds; round++) {
        face_wave(&sides[0], &r->waves[round]);
        face_wave(&sides[1], &r->waves[round]);
        if (sides[0].king_hp <= 0 || sides[1].king_hp <= 0) {
            break;
        }
    }
    return sides[0].king_hp - sides[1].king_hp;
}

/* From 0 to SPAR_ONE, and three quarters for a lead of a sixth of a King. */
static int32_t squash(const lane_rules *r, int64_t lead) {
    return SPAR_ONE / 2 + spar_softsign(lead, r->king_hp / 6 + 1, SPAR_ONE / 2);
}

void lane_evaluate(const void *data, const spar_state *state, int32_t *values) {
    const lane_rules *r = data;
    const lane_state *s = (const lane_state *)state;
    if (spar_state_is_over(state)) {
        spar_result results[LANES];
        lane_result(data, state, results);
        int32_t margin = squash(r, s->sides[0].king_hp - s->sides[1].king_hp);
        values[0] = (results[0].score + margin) / 2;
    } else {
        values[0] = squash(r, forecast_lead(r, s));
    }
    if (r->duel) {
        values[1] = SPAR_ONE - values[0];
    }
}
