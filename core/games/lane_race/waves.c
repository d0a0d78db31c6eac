/* What each round sends: planned in compile, and drawn only when the round is fought, so that no
 * state holds a wave that is still to come. */
#include "lane_race.h"

/* A bound on the creeps still in one lane when `round` is over. */
static int left_after(const lane_rules *r, int round, int slowest) {
    /* Every raider takes a shrine, which keeps its site for good. */
    int left = lane_walk(&r->breeds[BREED_RAIDER]) >= r->round_ticks ? r->site_count : 0;
    for (int earlier = 1; earlier <= round; earlier++) {
        const lane_wave *wave = &r->waves[earlier];
        if (wave->span + slowest >= (round - earlier + 1) * r->round_ticks) {
            left += wave->count;
        }
    }
    return left;
}

static void reserve_room(lane_rules *r, spar_setup *setup) {
    int slowest = 0;
    for (int i = FIRST_WAVE_BREED; i < r->breed_count; i++) {
        slowest = spar_max(slowest, lane_walk(&r->breeds[i]));
    }
    r->longest_walk = spar_max(slowest, lane_walk(&r->breeds[BREED_RAIDER]));
    /* Waves never shrink, so the last round is the most crowded. */
    r->carry = left_after(r, r->rounds, slowest);
    int crowd = left_after(r, r->rounds - 1, slowest) + r->waves[r->rounds].count + r->site_count;
    if (crowd > MAX_CREEPS) {
        spar_setup_fail(setup,
                        "wave: a lane could hold %d creeps at once, and the limit is %d; use "
                        "smaller waves, fewer or longer rounds, or a quicker walk",
                        crowd, MAX_CREEPS);
    }
}

void lane_plan_waves(lane_rules *r, spar_setup *setup) {
    int base = spar_setup_int(setup, "wave.base");
    int per_round = spar_setup_int(setup, "wave.per_round");
    int gap = spar_setup_int(setup, "wave.gap_ticks");
    /* Rounds past the last are planned too, for derived values that name a round. */
    for (int round = 1; round <= MAX_ROUNDS; round++) {
        lane_wave *wave = &r->waves[round];
        wave->count = base + per_round * round;
        wave->span = spar_min(wave->count * gap, r->round_ticks);
        for (int i = 0; i < r->breed_count; i++) {
            const lane_breed *breed = &r->breeds[i];
            wave->hp[i] = (int)((int64_t)breed->hp * (100 + breed->growth * (round - 1)) / 100);
            wave->weight[i] = round >= breed->first_round ? breed->weight : 0;
            wave->total_weight += wave->weight[i];
        }
    }
    if (!r->waves[1].total_weight) {
        spar_setup_fail(setup, "creeps: expected a row with first_round 1 and a weight above 0");
    }
    reserve_room(r, setup);
}

static lane_creep draw_creep(const lane_rules *r, const lane_wave *wave, int breed, int born,
                             spar_rng *rng) {
    int path = breed * r->width + spar_rng_below(rng, r->width);
    return (lane_creep){
        .born = born, .hp = wave->hp[breed], .breed = (int16_t)breed, .path = (int16_t)path};
}

int lane_draw_wave(const lane_rules *r, lane_state *s, lane_creep *creeps) {
    const lane_wave *wave = &r->waves[s->round];
    spar_rng rng = s->waves;
    for (int i = 0; i < wave->count; i++) {
        int breed = FIRST_WAVE_BREED;
        for (int lot = spar_rng_below(&rng, wave->total_weight); lot >= wave->weight[breed];) {
            lot -= wave->weight[breed++];
        }
        creeps[i] = draw_creep(r, wave, breed, s->head.ticks + i * wave->span / wave->count, &rng);
    }
    s->waves = rng;
    return wave->count;
}

lane_creep lane_draw_raider(const lane_rules *r, lane_state *s, int lane) {
    return draw_creep(r, &r->waves[s->round], BREED_RAIDER, s->head.ticks, &s->raids[lane]);
}
