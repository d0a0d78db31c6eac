/* What the viewer draws. A frame in the middle of a wave has a `moment`, and shows its shots. */
#include <spar/scene.h>

#include "tower_defense.h"

enum { GROUP_SITE, GROUP_ENEMY, GROUP_STORM };

typedef struct canvas {
    const td_rules *r;
    const td_state *s;
    const td_stage *stage;
    spar_scene *scene;
} canvas;

static const struct {
    spar_form form;
    spar_colour colour;
} looks[TEMPLATES] = {
    [PLAIN] = {SPAR_FORM_BOX, SPAR_GREY},  [AURA] = {SPAR_FORM_DISC, SPAR_YELLOW},
    [BLAST] = {SPAR_FORM_BOX, SPAR_BROWN}, [POISON] = {SPAR_FORM_HEX, SPAR_GREEN},
    [EXECUTE] = {SPAR_FORM_BOX, SPAR_INK}, [BURN] = {SPAR_FORM_HEX, SPAR_ORANGE},
    [SLOW] = {SPAR_FORM_HEX, SPAR_SKY},    [BOUNCE] = {SPAR_FORM_BOX, SPAR_PINK},
    [SPLIT] = {SPAR_FORM_HEX, SPAR_BLUE},
};

static spar_point middle(td_place place) {
    return (spar_point){place.x * TILE + TILE / 2, place.y * TILE + TILE / 2};
}

/* Enemies walk a little off the middle of the path, so that those on one tile can be told apart. */
static spar_point place_of(const canvas *c, const td_enemy *enemy) {
    spar_point from = middle(c->stage->tiles[enemy->progress / STEP]);
    spar_point to = middle(c->stage->tiles[enemy->progress / STEP + 1]);
    int part = enemy->progress % STEP;
    int aside = (enemy->id % 3 - 1) * 16;
    return (spar_point){from.x + (to.x - from.x) * part / STEP + aside,
                        from.y + (to.y - from.y) * part / STEP + aside};
}

static const char *decimal(const canvas *c, int value, int scale) {
    int hundredths = (int)(((int64_t)value * 100 + scale / 2) / scale);
    return hundredths % 100
               ? spar_scene_format(c->scene, "%d.%02d", hundredths / 100, hundredths % 100)
               : spar_scene_format(c->scene, "%d", hundredths / 100);
}

static void draw_ground(const canvas *c) {
    const td_stage *stage = c->stage;
    spar_point way[MAX_TILES];
    for (int tile = 0; tile < stage->length; tile++) {
        way[tile] = middle(stage->tiles[tile]);
    }
    spar_scene_add(c->scene,
                   &(spar_shape){SPAR_FORM_BOX,
                                 .at = {stage->width * TILE / 2, stage->height * TILE / 2},
                                 stage->width * TILE, stage->height * TILE,
                                 .fill = stage->has_storm ? SPAR_YELLOW : SPAR_GREEN, .pale = 88});
    spar_scene_add(c->scene, &(spar_shape){SPAR_FORM_PATH, .points = way, stage->length, .fade = 70,
                                           .line = SPAR_BROWN, .line_width = 76});
    spar_scene_add(c->scene,
                   &(spar_shape){SPAR_FORM_BOX, .at = way[stage->length - 1], 84, .fill = SPAR_RED,
                                 .pale = 55, .flags = SPAR_ROUNDED,
                                 .text = spar_scene_format(c->scene, "%d", c->s->run.lives),
                                 .kind = "exit, with the lives left"});
}

static void describe_tower(const canvas *c, const td_tower *tower, bool is_covered) {
    const td_kind *kind = &c->r->kinds[tower->kind];
    spar_scene *scene = c->scene;
    spar_scene_section(scene, spar_scene_format(scene, "Level %d", tower->level));
    spar_scene_fact(scene, "damage", "%d", tower->stats.damage);
    spar_scene_fact(scene, "range", "%s tiles", decimal(c, tower->stats.range, TILE));
    spar_scene_fact(scene, "interval", "%s s", decimal(c, tower->stats.interval, 1000));
    spar_scene_section(
        scene, spar_scene_format(scene, "Effect: %s", td_template_names[tower->effect.form]));
    for (int i = 0; i < NUMBERS; i++) {
        if (td_columns[i].templates & spar_bit32(tower->effect.form)) {
            spar_scene_fact(scene, td_columns[i].name, "%s",
                            decimal(c, tower->effect.numbers[i], td_columns[i].scale));
        }
    }
    for (int slot = 0; slot < kind->card_count; slot++) {
        const td_card *card = &c->r->cards[kind->cards[slot]];
        spar_scene_fact(scene, card->name, "rank %d of %d", tower->ranks[slot], card->ranks);
    }
    spar_scene_section(scene, "Now");
    spar_scene_fact(scene, "owner", "seat %d", tower->owner);
    if (tower->boost) {
        spar_scene_fact(scene, "an aura", "+%d%% damage", tower->boost);
    }
    if (is_covered) {
        spar_scene_fact(scene, "the storm", "-%d%% range", c->r->storm.cut);
    }
}

static void draw_ring(const canvas *c, int site, int radius, spar_colour colour) {
    if (radius) {
        spar_scene_add(c->scene, &(spar_shape){SPAR_FORM_DISC, .at = middle(c->stage->sites[site]),
                                               2 * radius, .line = colour, .flags = SPAR_DASHED,
                                               .only_with = spar_shape_id(GROUP_SITE, site)});
    }
}

static void draw_tower(const canvas *c, int site, bool is_covered) {
    const td_tower *tower = &c->s->run.towers[site];
    const char *name = c->r->kinds[tower->kind].name;
    spar_point at = middle(c->stage->sites[site]);
    if (c->r->seats > 1) {
        spar_scene_add(
            c->scene,
            &(spar_shape){SPAR_FORM_BOX, .at = at, 96, .fill = spar_seat_colour(tower->owner),
                          .pale = 70, .line = spar_seat_colour(tower->owner), .flags = SPAR_ROUNDED,
                          .kind = spar_scene_format(c->scene, "seat %d's site", tower->owner)});
    }
    spar_form form = looks[tower->effect.form].form;
    spar_scene_add(c->scene,
                   &(spar_shape){form, spar_shape_id(GROUP_SITE, site), at,
                                 (form == SPAR_FORM_BOX ? 58 : 62) + tower->level / 8,
                                 .fill = looks[tower->effect.form].colour, .line = SPAR_INK,
                                 .text = spar_scene_format(c->scene, "%.2s", name), .icon = name,
                                 .label = spar_scene_format(c->scene, "site %d", site),
                                 .badge = spar_scene_format(c->scene, "%d", tower->level),
                                 .kind = name,
                                 .name = spar_scene_format(c->scene, "%s on site %d", name, site)});
    spar_scene_place(c->scene, spar_scene_format(c->scene, "%d", site));
    describe_tower(c, tower, is_covered);
    draw_ring(c, site, is_covered ? td_storm_range(c->r, tower->stats.range) : tower->stats.range,
              SPAR_INK);
    draw_ring(c, site, tower->effect.form == AURA ? tower->effect.numbers[RADIUS] : 0, SPAR_YELLOW);
}

static void draw_sites(const canvas *c) {
    uint32_t covered = td_storm_sites(c->r, c->s);
    for (int site = 0; site < c->stage->site_count; site++) {
        if (c->s->run.built & spar_bit32(site)) {
            draw_tower(c, site, covered & spar_bit32(site));
        } else {
            spar_scene_add(c->scene,
                           &(spar_shape){SPAR_FORM_BOX, .at = middle(c->stage->sites[site]), 50,
                                         .fill = SPAR_GREY, .pale = 70, .fade = 35,
                                         .flags = SPAR_ROUNDED,
                                         .text = spar_scene_format(c->scene, "%d", site),
                                         .kind = "free site"});
            spar_scene_place(c->scene, spar_scene_format(c->scene, "%d", site));
        }
    }
}

static void draw_enemy(const canvas *c, const td_enemy *enemy) {
    static const spar_colour coats[] = {SPAR_RED, SPAR_PINK, SPAR_GREY, SPAR_BROWN, SPAR_INK};
    static const spar_form bodies[] = {SPAR_FORM_DISC, SPAR_FORM_DIAMOND, SPAR_FORM_STAR,
                                       SPAR_FORM_BOX};
    const td_breed *breed = &c->r->breeds[enemy->breed];
    spar_colour ring = enemy->slowing ? SPAR_SKY : SPAR_NO_COLOUR;
    if (enemy->pending[BURNING]) {
        ring = SPAR_ORANGE;
    } else if (enemy->pending[POISONED]) {
        ring = SPAR_GREEN;
    }
    spar_form form = breed->is_boss ? SPAR_FORM_DISC : bodies[enemy->breed % SPAR_COUNT(bodies)];
    if (breed->is_bounce_immune) {
        form = SPAR_FORM_TRIANGLE;
    }
    spar_scene_add(
        c->scene,
        &(spar_shape){
            form, spar_shape_id(GROUP_ENEMY, enemy->id), place_of(c, enemy),
            breed->is_boss ? 76 : spar_min(34 + breed->hp / 20, 54),
            .fill = coats[enemy->breed % 5], .line = ring, .line_width = 6,
            .text = breed->is_boss ? spar_scene_format(c->scene, "%.1s!", breed->name) : NULL,
            .label = breed->is_boss ? breed->name : NULL, .bar = enemy->hp,
            .bar_max = enemy->hp < enemy->max_hp ? enemy->max_hp : 0, .kind = breed->name});
    spar_scene_fact(c->scene, "wave", "%d", enemy->wave);
    spar_scene_fact(c->scene, "health", "%d of %d", enemy->hp, enemy->max_hp);
    spar_scene_fact(c->scene, "armor", "%d%s", breed->armor,
                    breed->is_bounce_immune ? ", and it stops discs" : "");
    spar_scene_fact(c->scene, "lives it costs", "%d", breed->lives);
    if (enemy->slowing) {
        spar_scene_fact(c->scene, "slowed", "by %d%%", enemy->slowing);
    }
    for (int i = 0; i < AILMENTS; i++) {
        if (enemy->pending[i]) {
            spar_scene_fact(c->scene, i == BURNING ? "burning" : "poisoned", "%d to come",
                            enemy->pending[i]);
        }
    }
}

/* A tesla has a bolt for each target, and a disc's line goes on from each enemy to the next. */
static void draw_shot(const canvas *c, int site) {
    const td_run *run = &c->s->run;
    const td_effect *effect = &run->towers[site].effect;
    spar_point ends[2] = {middle(c->stage->sites[site])};
    for (const td_enemy *enemy = run->enemies; enemy < run->enemies + run->enemy_count; enemy++) {
        if (!(enemy->struck & spar_bit32(site))) {
            continue;
        }
        ends[1] = place_of(c, enemy);
        spar_scene_add(c->scene,
                       &(spar_shape){effect->form == SPLIT ? SPAR_FORM_BOLT : SPAR_FORM_PATH,
                                     .points = ends, 2, .line = looks[effect->form].colour,
                                     .line_width = 5});
        if (effect->form != SPLIT) {
            ends[0] = ends[1];
        }
    }
}

static void draw_fight(const canvas *c, bool with_shots) {
    const td_run *run = &c->s->run;
    uint32_t shooters = 0;
    for (int i = run->enemy_count - 1; i >= 0; i--) {
        const td_enemy *enemy = &run->enemies[i];
        shooters |= with_shots ? enemy->struck : 0;
        if (enemy->hp) {
            draw_enemy(c, enemy);
        } else if (with_shots) {
            spar_scene_add(c->scene, &(spar_shape){SPAR_FORM_BURST, .at = place_of(c, enemy), 60,
                                                   .fill = SPAR_RED});
        }
    }
    while (shooters) {
        draw_shot(c, spar_bits_pop32(&shooters));
    }
}

/* The storm is one long band that crosses at an even pace, so it is thickest half-way through. */
static void draw_storm(const canvas *c) {
    td_storm storm = td_storm_now(c->r, c->s);
    if (!storm.ticks_left) {
        return;
    }
    int sweep = c->r->storm.sweep;
    int map = c->stage->width * TILE;
    int back = sweep ? map - map * storm.ticks_left / sweep : -map;
    int width = sweep ? map + map * c->r->storm.hold / sweep : 3 * map;
    spar_scene_add(c->scene, &(spar_shape){SPAR_FORM_STORM,
                                           spar_shape_id(GROUP_STORM,
                                                         c->s->run.clock / c->r->storm.period % 2),
                                           {back + width / 2, c->stage->height * TILE / 2},
                                           width,
                                           c->stage->height * TILE,
                                           .fill = SPAR_ORANGE,
                                           .pale = 20,
                                           .fade = 45,
                                           .kind = "sandstorm"});
}

static void read_out_waves(const canvas *c) {
    const td_run *run = &c->s->run;
    int left[2] = {run->coming.size - run->entered, 0};
    for (const td_enemy *enemy = run->enemies; enemy < run->enemies + run->enemy_count; enemy++) {
        left[enemy->wave != run->wave] += enemy->hp > 0;
    }
    if (left[0] || run->wave == td_last_wave(c->r, c->s)) {
        spar_scene_readout(c->scene, "Wave %d: %d left", run->wave, left[0]);
    } else {
        spar_scene_readout(
            c->scene, "Wave %d in %d s", run->wave + 1,
            td_seconds(spar_max(run->wave_began + c->r->wave_ticks - run->clock, 0)));
    }
    if (left[1]) {
        spar_scene_readout(c->scene, "Earlier waves: %d left", left[1]);
    }
    td_storm storm = td_storm_now(c->r, c->s);
    if (storm.ticks_to_next >= 0) {
        spar_scene_readout(c->scene, storm.ticks_left ? "Storm ends in %d s" : "Storm in %d s",
                           td_seconds(storm.ticks_left ? storm.ticks_left : storm.ticks_to_next));
    }
}

static void describe_run(const canvas *c) {
    const td_run *run = &c->s->run;
    spar_scene_fact(c->scene, "stage", "%s on %s", c->stage->name, td_tier_names[run->tier]);
    spar_scene_readout(c->scene, "Lives: %d of %d", run->lives, c->r->lives);
    for (int seat = 0; seat < c->r->seats; seat++) {
        const char *whose =
            c->r->seats > 1 ? spar_scene_format(c->scene, "Seat %d's gold", seat) : "Gold";
        spar_scene_readout(c->scene, "%s: %lld", whose, (long long)run->gold[seat]);
    }
}

static void draw_stage_row(const canvas *c, int index, int y, int size) {
    static const spar_colour metals[TIERS] = {SPAR_BROWN, SPAR_GREY, SPAR_YELLOW, SPAR_SKY};
    const td_stage *stage = &c->r->stages[index];
    bool is_open = c->s->open_stages & spar_bit32(index);
    const char *text = is_open
                           ? stage->name
                           : spar_scene_format(c->scene, "%s (%d gems)", stage->name, stage->price);
    spar_scene_add(c->scene, &(spar_shape){SPAR_FORM_LABEL, .at = {size, y}, .height = size / 2,
                                           .fill = is_open ? SPAR_INK : SPAR_GREY,
                                           .flags = SPAR_ALIGN_LEFT, .text = text});
    for (int tier = 0; tier < TIERS; tier++) {
        bool is_won = c->s->medals[index] & spar_bit32(tier);
        spar_scene_add(c->scene, &(spar_shape){tier == ENDLESS ? SPAR_FORM_DIAMOND : SPAR_FORM_DISC,
                                               .at = {(8 + tier) * size, y}, size * 3 / 4,
                                               .fill = is_won ? metals[tier] : SPAR_NO_COLOUR,
                                               .line = SPAR_GREY});
    }
}

static void draw_lobby(const canvas *c, int width, int height) {
    int size = spar_min(width / 12, height / (c->r->stage_count + 1));
    spar_scene_readout(c->scene, "%d attempts left, %d gems",
                       c->r->campaign.attempts - c->s->attempts, c->s->gems);
    for (int stage = 0; stage < c->r->stage_count; stage++) {
        draw_stage_row(c, stage, height * (stage + 1) / (c->r->stage_count + 1), size);
    }
    spar_scene_pace(c->scene, 1500);
}

void td_scene(const void *data, const spar_state *view, int seat, const void *moment,
              spar_scene *scene) {
    const td_state *s = (const td_state *)view;
    canvas c = {data, s, td_stage_of(data, s), scene};
    int width = c.stage->width * TILE;
    int height = c.stage->height * TILE;
    spar_scene_bounds(scene, 0, 0, width, height);
    if (s->in_lobby) {
        draw_lobby(&c, width, height);
        return;
    }
    spar_scene_pace(scene, 250);
    describe_run(&c);
    read_out_waves(&c);
    draw_ground(&c);
    draw_sites(&c);
    draw_fight(&c, moment != NULL);
    draw_storm(&c);
}
