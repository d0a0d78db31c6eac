/* lane_race's fights against a plain reference that tests everything on every tick, and the game at
 * the edges of its parameters. */
#include "core/games/lane_race/lane_race.h"
#include "tests/support/test.h"

enum { MAX_LOGGED = 1 << 16, MAX_WALKERS = 4096 };

typedef struct journal {
    int count;
    spar_event events[MAX_LOGGED];
} journal;

static void write_down(journal *log, spar_event event) {
    if (log->count == MAX_LOGGED) {
        test_stop("the journal is full", __FILE__, __LINE__);
    }
    log->events[log->count++] = event;
}

typedef struct walker {
    int breed;
    int x;
    int y;
    int hp;
    int step_wait;
    int strike_wait;
} walker;

typedef struct tower {
    const lane_kind *kind; /* NULL if no post stands here. */
    int hp;
    int wait;
} tower;

/* One lane. It takes the game's word only for what was built and which creeps entered. */
typedef struct reference {
    const lane_rules *r;
    int lane;
    int tick;
    int king_hp;
    int walker_count;
    walker walkers[MAX_WALKERS];
    tower towers[MAX_SITES];
    int heard; /* How far it has read `told`. */
    journal told;
    journal found;
} reference;

static void find(reference *ref, int kind, int subject, int object, int value) {
    write_down(&ref->found, (spar_event){kind, ref->tick, ref->lane, subject, object, value});
}

static bool in_range(const walker *creep, const lane_site *site, int range) {
    int dx = creep->x - site->x;
    int dy = creep->y - site->y;
    return creep->hp > 0 && dx * dx + dy * dy <= range * range;
}

static void admit(reference *ref) {
    const lane_rules *r = ref->r;
    while (ref->heard < ref->told.count && ref->told.events[ref->heard].tick <= ref->tick) {
        spar_event event = ref->told.events[ref->heard++];
        if (event.kind == EVENT_BUILT && event.object != KIND_SHRINE) {
            const lane_kind *kind = &r->kinds[event.object];
            ref->towers[event.subject] = (tower){kind, kind->hp};
        } else if (event.kind == EVENT_SPAWN) {
            const lane_breed *breed = &r->breeds[event.object];
            int hp = breed->hp + breed->hp * breed->growth * (ref->tick / r->round_ticks) / 100;
            REQUIRE(ref->walker_count < MAX_WALKERS);
            ref->walkers[ref->walker_count++] =
                (walker){event.object, event.value, breed->steps, hp, breed->pace + 1};
        }
    }
}

static void walk(reference *ref) {
    for (int id = 0; id < ref->walker_count; id++) {
        walker *creep = &ref->walkers[id];
        const lane_breed *breed = &ref->r->breeds[creep->breed];
        if (creep->hp <= 0 || --creep->step_wait > 0) {
            continue;
        }
        creep->step_wait = breed->pace;
        if (--creep->y == 0) {
            creep->hp = 0;
            ref->king_hp -= breed->leak;
            find(ref, EVENT_LEAK, id, creep->breed, breed->leak);
        }
    }
}

static void shoot(reference *ref, int site) {
    tower *post = &ref->towers[site];
    if (!post->kind || --post->wait > 0) {
        return;
    }
    const lane_weapon *weapon = &post->kind->weapon;
    for (int id = 0; id < ref->walker_count; id++) {
        walker *creep = &ref->walkers[id];
        const lane_breed *breed = &ref->r->breeds[creep->breed];
        int damage = breed->flying ? weapon->air_damage : weapon->damage;
        if (damage && in_range(creep, &ref->r->sites[site], weapon->range)) {
            damage = damage > breed->armor ? damage - breed->armor : 1;
            creep->hp -= damage;
            post->wait = weapon->reload;
            find(ref, EVENT_SHOT, site, id, damage);
            if (creep->hp <= 0) {
                find(ref, EVENT_KILL, id, site, breed->bounty);
            }
            return;
        }
    }
}

static void strike(reference *ref, int id) {
    walker *creep = &ref->walkers[id];
    const lane_weapon *weapon = &ref->r->raider_weapon;
    if (creep->breed != BREED_RAIDER || !weapon->damage || --creep->strike_wait > 0) {
        return;
    }
    for (int site = 0; site < ref->r->site_count; site++) {
        tower *post = &ref->towers[site];
        if (post->kind && in_range(creep, &ref->r->sites[site], weapon->range)) {
            post->hp -= weapon->damage;
            creep->strike_wait = weapon->reload;
            find(ref, EVENT_POST_HIT, id, site, weapon->damage);
            if (post->hp <= 0) {
                find(ref, EVENT_POST_LOST, site, (int)(post->kind - ref->r->kinds), 0);
                post->kind = NULL;
            }
            return;
        }
    }
}

static void mend(reference *ref) {
    const lane_rules *r = ref->r;
    if (!lane_is_house(r, ref->lane) || ref->tick % r->round_ticks ||
        ref->tick >= r->rounds * r->round_ticks) {
        return;
    }
    for (tower *post = ref->towers; post < ref->towers + r->site_count; post++) {
        if (post->kind) {
            int full = post->kind->hp;
            post->hp = spar_min(full, post->hp + full * r->repair_percent / 100);
        }
    }
}

static bool is_finished(const reference *ref) {
    bool clear = ref->tick >= ref->r->rounds * ref->r->round_ticks;
    for (int id = 0; clear && id < ref->walker_count; id++) {
        clear = ref->walkers[id].hp <= 0;
    }
    return clear;
}

/* Returns the tick at which the match ends. */
static int run_reference(reference *lanes) {
    for (int tick = 0;; tick++) {
        for (reference *ref = lanes; ref < lanes + LANES; ref++) {
            ref->tick = tick;
            mend(ref);
            admit(ref);
            walk(ref);
        }
        if (lanes[0].king_hp <= 0 || lanes[1].king_hp <= 0) {
            return tick;
        }
        for (reference *ref = lanes; ref < lanes + LANES; ref++) {
            for (int site = 0; site < ref->r->site_count; site++) {
                shoot(ref, site);
            }
            for (int id = 0; id < ref->walker_count; id++) {
                strike(ref, id);
            }
        }
        if (is_finished(&lanes[0]) && is_finished(&lanes[1])) {
            return tick;
        }
    }
}

static void tell(void *context, const spar_event *event) {
    if (event->seat != SPAR_NOBODY) {
        write_down(&((reference *)context)[event->seat].told, *event);
    }
}

/* Checks that the game told of the same fighting, in the order of its ticks. */
static void compare(const reference *ref, int *tally) {
    int matched = 0;
    bool same = true;
    for (int i = 0; same && i < ref->told.count; i++) {
        const spar_event *event = &ref->told.events[i];
        same = i == 0 || event[-1].tick <= event->tick;
        if (event->kind >= EVENT_SHOT && event->kind <= EVENT_POST_LOST) {
            same &= memcmp(event, &ref->found.events[matched++], sizeof *event) == 0;
        }
        tally[event->kind]++;
    }
    CHECK(same);
    CHECK_INT(matched, ref->found.count);
}

/* Buys at random, and is done about every third time. */
static spar_action pick(const spar_rules *rules, const spar_state *state, spar_rng *rng) {
    static spar_action legal[MAX_KINDS * MAX_SITES];
    int count = spar_state_legal(rules, state, legal);
    return spar_rng_below(rng, 3) ? legal[spar_rng_below(rng, count)] : ACTION_DONE;
}

static void check_match(const spar_rules *rules, spar_rng *rng, reference *lanes, int *tally) {
    const lane_rules *r = rules->data;
    for (int lane = 0; lane < LANES; lane++) {
        memset(&lanes[lane], 0, offsetof(reference, told.events));
        lanes[lane].found.count = 0;
        lanes[lane].r = r;
        lanes[lane].lane = lane;
        lanes[lane].king_hp = r->king_hp;
    }
    spar_events events = {tell, lanes};
    uint64_t seed = spar_rng_next(rng);
    spar_state *quiet = test_start(rules, seed);
    spar_state *heard = test_alloc(rules->state_size);
    spar_state_start(rules, heard, seed, &events);
    while (!spar_state_is_over(heard)) {
        spar_action action = pick(rules, heard, rng);
        spar_state_apply(rules, heard, action, &events);
        spar_state_apply(rules, quiet, action, NULL);
        REQUIRE(memcmp(heard, quiet, rules->state_size) == 0);
    }
    CHECK_INT(heard->ticks, run_reference(lanes));
    for (int lane = 0; lane < LANES; lane++) {
        compare(&lanes[lane], tally);
        CHECK_INT(((lane_state *)heard)->sides[lane].king_hp, lanes[lane].king_hp);
    }
}

typedef int chooser(spar_rng *rng, const spar_param *param, int usual);

static void add_value(spar_text *json, const spar_rules *defaults, const spar_param *param,
                      const char *path, chooser *choose, spar_rng *rng) {
    const json_t *usual = spar_params_get(&spar_rules_inner(defaults)->params, path);
    spar_text_add(json, ", \"%s\": %d", path, choose(rng, param, (int)json_integer_value(usual)));
}

/* Gives every integer parameter of every row a value from `choose`. NULL if they are refused. */
static spar_rules *vary(const spar_rules *defaults, chooser *choose, spar_rng *rng) {
    static const char *const rows[] = {"posts.tier1",  "posts.tier2",  "posts.tier3", "posts.flak",
                                       "creeps.light", "creeps.heavy", "creeps.flyer"};
    spar_text json = {0};
    spar_text_add(&json, "{\"mode\": \"%s\"", spar_rng_below(rng, 2) ? "duel" : "classic");
    for (const spar_param *param = lane_params; param->path; param++) {
        const char *star = strchr(param->path, '*');
        if (param->type == SPAR_INT && !star) {
            add_value(&json, defaults, param, param->path, choose, rng);
        }
        for (int i = 0; param->type == SPAR_INT && star && i < SPAR_COUNT(rows); i++) {
            char path[64];
            snprintf(path, sizeof path, "%s%s", rows[i], star + 1);
            if (*path == *param->path) {
                add_value(&json, defaults, param, path, choose, rng);
            }
        }
    }
    spar_text_add(&json, "}");
    spar_error error = {""};
    spar_rules *rules = spar_rules_new(test_registry(), "lane_race", json.data, &error);
    spar_text_free(&json);
    CHECK(rules || strstr(error.message, "fit") || strstr(error.message, "limit") ||
          strstr(error.message, "first_round 1"));
    return rules;
}

/* Half of the time, anything up to twice the default. */
static int nearby(spar_rng *rng, const spar_param *param, int usual) {
    int value = spar_rng_below(rng, 2) ? usual : spar_rng_below(rng, 2 * usual + 2);
    return spar_max(spar_min(value, (int)param->max), (int)param->min);
}

TEST(jumping_between_events_gives_the_same_fight_as_playing_every_tick) {
    const spar_rules *defaults = test_rules("lane_race", NULL);
    reference *lanes = test_alloc(LANES * sizeof *lanes);
    spar_rng rng = spar_rng_derive(1, "boards");
    int tally[EVENT_SITES_FULL + 1] = {0};
    int overlapping = 0;
    for (int i = 0; i < 300; i++) {
        spar_rules *rules = vary(defaults, nearby, &rng);
        if (rules) {
            check_match(rules, &rng, lanes, tally);
            overlapping += ((const lane_rules *)rules->data)->carry > 0;
        }
        spar_rules_free(rules);
    }
    CHECK(overlapping > 50);
    for (int kind = 0; kind <= EVENT_SITES_FULL; kind++) {
        CHECK(tally[kind] > 0 || kind == EVENT_NEUTRAL_DEFEATED);
    }
}

static int extreme(spar_rng *rng, const spar_param *param, int usual) {
    int least = (int)param->min;
    int most = (int)param->max;
    int choices[] = {least, most, least + spar_rng_below(rng, most - least + 1), usual, usual};
    return choices[spar_rng_below(rng, SPAR_COUNT(choices))];
}

/* Most useful under the sanitizers. */
static void check_stays_sound(const spar_rules *rules, spar_rng *rng) {
    spar_state *state = test_start(rules, spar_rng_next(rng));
    spar_state *sample = test_alloc(rules->state_size);
    bool sound = true;
    for (int left = rules->max_decisions; left > 0 && !spar_state_is_over(state); left--) {
        spar_state_sample(rules, sample, state, spar_rng_below(rng, rules->seats), rng);
        spar_state_apply(rules, state, pick(rules, state, rng), NULL);
        int32_t values[LANES];
        spar_state_evaluate(rules, spar_rng_below(rng, 2) ? state : sample, values);
        sound &= values[0] >= 0 && values[0] <= SPAR_ONE;
        for (int lane = 0; lane < LANES; lane++) {
            const lane_side *side = &((const lane_state *)state)->sides[lane];
            sound &= lane_purse(side) >= 0;
            sound &= side->carried <= ((const lane_rules *)rules->data)->carry;
        }
    }
    CHECK(sound);
    CHECK(spar_state_is_over(state) && state->ending != SPAR_GAME_FAULT);
}

TEST(any_mix_of_extreme_parameters_plays_to_an_end_or_is_refused) {
    const spar_rules *defaults = test_rules("lane_race", NULL);
    spar_rng rng = spar_rng_derive(1, "extremes");
    int played = 0;
    for (int i = 0; i < 1500; i++) {
        spar_rules *rules = vary(defaults, extreme, &rng);
        if (rules) {
            check_stays_sound(rules, &rng);
            played++;
        }
        spar_rules_free(rules);
    }
    CHECK(played > 50);
}

TEST(the_richest_and_longest_match_keeps_its_gold_in_range) {
    const spar_rules *rules = test_rules(
        "lane_race",
        "{`mode`: `duel`, `rounds`: 100, `round_seconds`: 600, `starting_gold`: 1000000,"
        " `king.hp`: 1000000, `income.base`: 10000, `shrine.income`: 10000, `shrine.price`: 1,"
        " `sites`: {`rows`: 16, `columns`: 4}, `wave`: {`base`: 460, `per_round`: 5},"
        " `creeps`: {`heavy`: null, `flyer`: null, `light`: {`hp`: 1, `bounty`: 10000}},"
        " `opening`: {`range`: 100, `reload`: 1, `damage`: 1000000},"
        " `posts.tier1`: {`price`: 1, `range`: 100, `reload`: 1, `damage`: 1000000}}");
    spar_match *match = test_match(rules, "income:shrines=61,last_shrine_round=1", "idle");
    spar_match_play(match);
    CHECK_TEXT(spar_ending_name(rules, match->state->ending), "rounds_over");
    CHECK(test_metric(rules, match->state, 0, "gold") > 700000000);
    spar_rng rng = spar_rng_derive(1, "rich");
    check_stays_sound(rules, &rng);
}
