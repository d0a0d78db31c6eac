/* The two lanes for the viewer, one above the other. Creeps walk from the left to the King. */
#include <spar/scene.h>

#include "lane_race.h"

enum { TILE = 100, HEADING = 330, KING_ROOM = 560, BUILDING = 230, CREEP = 125 };
/* Groups of ids. Each takes two numbers, one for each lane. */
enum { KINGS = 0, BUILDINGS = 2, CREEPS = 4 };

typedef struct canvas {
    const lane_rules *rules;
    const lane_state *state;
    spar_scene *scene;
    int lane;
    int top;
} canvas;

static spar_point place(const canvas *c, int column, int64_t distance) {
    return (spar_point){(int32_t)(c->rules->length * TILE - distance),
                        c->top + column * TILE + TILE / 2};
}

static spar_point site_place(const canvas *c, int site) {
    return place(c, c->rules->sites[site].x, (int64_t)c->rules->sites[site].y * TILE);
}

/* A raider that has yet to reach the lane waits at its mouth. */
static spar_point creep_place(const canvas *c, const lane_creep *creep) {
    const lane_breed *breed = &c->rules->breeds[creep->breed];
    int64_t age = (int64_t)c->state->head.ticks - creep->born;
    int64_t left = (int64_t)breed->steps * TILE - age * TILE / breed->pace;
    int64_t most = (int64_t)(c->rules->length + 1) * TILE;
    return place(c, creep->path % c->rules->width, spar_clamp64(left, 0, most));
}

static void draw_king(const canvas *c) {
    const lane_rules *r = c->rules;
    const lane_side *side = &c->state->sides[c->lane];
    spar_point at = {r->length * TILE + KING_ROOM / 2, c->top + r->width * TILE / 2};
    bool stands = side->king_hp > 0;
    spar_scene_add(c->scene,
                   &(spar_shape){SPAR_FORM_DISC, spar_shape_id(KINGS + c->lane, 0), at, 380,
                                 .fill = stands ? spar_seat_colour(c->lane) : SPAR_GREY,
                                 .text = "K", .icon = "crown", .bar = spar_max(side->king_hp, 0),
                                 .bar_max = r->king_hp, .kind = "King"});
    spar_scene_fact(c->scene, "Health", "%d of %d", side->king_hp, r->king_hp);
    spar_scene_fact(c->scene, "Lost this round", "%d", side->last_damage);
    spar_scene_fact(c->scene, "Leaks", "%d", side->leaks);
    spar_scene_fact(c->scene, "Creeps slain", "%d", side->slain);
    at.y += 300;
    spar_scene_add(c->scene,
                   &(spar_shape){SPAR_FORM_LABEL, .at = at, .height = 120,
                                 .text = spar_scene_format(c->scene, "%d", side->king_hp)});
}

static void draw_ground(const canvas *c) {
    const lane_rules *r = c->rules;
    const lane_side *side = &c->state->sides[c->lane];
    int length = r->length * TILE;
    int width = r->width * TILE;
    const char *heading = "The house";
    if (!lane_is_house(r, c->lane)) {
        const char *owed =
            side->owed ? spar_scene_format(c->scene, " (%d on order)", side->owed) : "";
        heading = spar_scene_format(c->scene, "Seat %d: %d gold%s, income %d", c->lane, side->gold,
                                    owed, lane_income(r, side));
    }
    spar_scene_add(c->scene, &(spar_shape){SPAR_FORM_LABEL, .at = {0, c->top - 120}, .height = 110,
                                           .flags = SPAR_ALIGN_LEFT, .text = heading});
    spar_scene_add(c->scene,
                   &(spar_shape){SPAR_FORM_BOX, .at = {length / 2, c->top + width / 2}, length,
                                 width, .fill = spar_seat_colour(c->lane), .pale = 90});
    spar_point goal[] = {{length, c->top}, {length, c->top + width}};
    spar_scene_add(c->scene,
                   &(spar_shape){SPAR_FORM_PATH, .points = goal, .point_count = 2, .line_width = 14,
                                 .flags = SPAR_DASHED, .kind = "goal line"});
}

/* "tier2" is marked 2, and "flak" f. A name that begins beyond ASCII gets no mark. */
static const char *mark_of(const canvas *c, const char *name) {
    char last = name[strlen(name) - 1];
    const char *mark = last >= '0' && last <= '9' ? &last : name;
    return (unsigned char)*mark < 0x80 ? spar_scene_format(c->scene, "%c", *mark) : NULL;
}

static void draw_building(const canvas *c, int site, bool is_order) {
    const lane_plot *plot = &lane_plots(c->rules, c->state, c->lane)[site];
    int index = is_order ? plot->order : plot->kind;
    const lane_kind *kind = &c->rules->kinds[index];
    bool is_shrine = index == KIND_SHRINE;
    int32_t id = spar_shape_id(BUILDINGS + c->lane, site);
    spar_scene_add(c->scene,
                   &(spar_shape){is_shrine ? SPAR_FORM_HEX : SPAR_FORM_BOX, id, site_place(c, site),
                                 BUILDING,
                                 .fill = is_shrine ? SPAR_YELLOW : spar_seat_colour(c->lane),
                                 .pale = index == KIND_OPENING ? 25 : 0, .fade = is_order ? 45 : 0,
                                 .line = is_order || is_shrine ? SPAR_INK : SPAR_NO_COLOUR,
                                 .flags = SPAR_ROUNDED | (is_order ? SPAR_DASHED : 0),
                                 .text = mark_of(c, kind->name),
                                 .icon = index == KIND_OPENING ? "tower" : kind->name,
                                 .label = c->rules->sites[site].name, .bar = plot->hp,
                                 .bar_max = !is_order && plot->hp < kind->hp ? kind->hp : 0,
                                 .kind = is_order ? "on order" : kind->name,
                                 .name = spar_scene_format(c->scene, "%s on %s", kind->name,
                                                           c->rules->sites[site].name)});
    spar_scene_fact(c->scene, "Price", "%d", kind->price[c->lane]);
    if (is_shrine) {
        spar_scene_fact(c->scene, "Income", "+%d a round", c->rules->shrine_income);
        return;
    }
    spar_scene_fact(c->scene, "Health", "%d of %d", is_order ? kind->hp : plot->hp, kind->hp);
    spar_scene_section(c->scene, "Weapon");
    spar_scene_fact(c->scene, "Damage", "%d", kind->weapon.damage);
    spar_scene_fact(c->scene, "To flyers", "%d", kind->weapon.air_damage);
    spar_scene_fact(c->scene, "Range", "%d tiles", kind->weapon.range);
    spar_scene_fact(c->scene, "Reload", "%d ticks", kind->weapon.reload);
    spar_scene_add(c->scene, &(spar_shape){SPAR_FORM_DISC, .at = site_place(c, site),
                                           2 * TILE * kind->weapon.range, .line = SPAR_INK,
                                           .flags = SPAR_DASHED, .only_with = id});
}

static void draw_sites(const canvas *c) {
    const lane_side *side = &c->state->sides[c->lane];
    for (int site = 0; site < c->rules->site_count; site++) {
        if ((side->built | side->ordered) & spar_bit(site)) {
            draw_building(c, site, (side->ordered & spar_bit(site)) != 0);
        } else {
            spar_scene_add(c->scene,
                           &(spar_shape){SPAR_FORM_LABEL, .at = site_place(c, site), .height = 70,
                                         .fill = SPAR_GREY, .text = c->rules->sites[site].name});
        }
        if (c->lane == c->state->head.mover) {
            spar_scene_add(c->scene, &(spar_shape){SPAR_FORM_BOX, .at = site_place(c, site),
                                                   BUILDING, .fade = 100, .flags = SPAR_ROUNDED});
            spar_scene_place(c->scene, c->rules->sites[site].name);
        }
    }
}

static void draw_creep(const canvas *c, const lane_creep *creep) {
    const lane_rules *r = c->rules;
    const lane_breed *breed = &r->breeds[creep->breed];
    /* Creeps enter in the first ticks of a round, so their entry tells how much they had grown. */
    int round = spar_min(creep->born / r->round_ticks + 1, r->rounds);
    int full = spar_max(r->waves[round].hp[creep->breed], creep->hp);
    spar_shape shape = {SPAR_FORM_DISC,
                        spar_shape_id(CREEPS + c->lane, creep->id),
                        creep_place(c, creep),
                        breed->armor ? CREEP * 4 / 3 : CREEP,
                        .fill = breed->armor ? SPAR_BROWN : SPAR_GREEN,
                        .bar = creep->hp,
                        .bar_max = creep->hp < full ? full : 0,
                        .kind = breed->name};
    if (creep->breed == BREED_RAIDER || breed->flying) {
        shape.form = breed->flying ? SPAR_FORM_TRIANGLE : SPAR_FORM_DIAMOND;
        shape.fill = breed->flying ? SPAR_PINK : SPAR_RED;
        shape.width = breed->flying ? CREEP * 5 / 4 : CREEP * 8 / 5;
        shape.angle = breed->flying ? 90 : 0;
    }
    spar_scene_add(c->scene, &shape);
    spar_scene_fact(c->scene, "Health", "%d of %d", creep->hp, full);
    spar_scene_fact(c->scene, "Armour", "%d", breed->armor);
    spar_scene_fact(c->scene, "Damage to a King", "%d", breed->leak);
    spar_scene_fact(c->scene, "Bounty", "%d", breed->bounty);
}

static void draw_blow(const canvas *c, const lane_blow *blow) {
    const spar_event *event = &blow->event;
    spar_point at = creep_place(c, &blow->creep);
    if (event->kind == EVENT_LEAK) {
        spar_scene_add(c->scene, &(spar_shape){SPAR_FORM_BURST, .at = at, 330, .fill = SPAR_RED,
                                               .kind = "leak"});
        return;
    }
    bool is_shot = event->kind == EVENT_SHOT;
    spar_point ends[] = {site_place(c, is_shot ? event->subject : event->object), at};
    spar_scene_add(c->scene, &(spar_shape){is_shot ? SPAR_FORM_PATH : SPAR_FORM_BOLT,
                                           .points = ends, .point_count = 2, .line_width = 14,
                                           .line = is_shot ? SPAR_INK : SPAR_RED, .fade = 25,
                                           .kind = is_shot ? "shot" : "raider's strike"});
    if (blow->creep.hp <= 0) {
        spar_scene_add(c->scene, &(spar_shape){SPAR_FORM_BURST, .at = at, 260, .fill = SPAR_YELLOW,
                                               .kind = "kill"});
    }
}

static void draw_fight(const canvas *c, const lane_beat *beat) {
    const lane_creep *creeps =
        beat ? beat->creeps[c->lane] : lane_carried(c->rules, c->state, c->lane);
    int count = beat ? beat->creep_count[c->lane] : c->state->sides[c->lane].carried;
    for (int i = 0; i < count; i++) {
        if (creeps[i].born != GONE && creeps[i].born <= c->state->head.ticks) {
            draw_creep(c, &creeps[i]);
        }
    }
    for (int i = 0; beat && i < beat->blow_count; i++) {
        if (beat->blows[i].event.seat == c->lane) {
            draw_blow(c, &beat->blows[i]);
        }
    }
}

static void describe_phase(const lane_rules *r, const lane_state *s, bool is_fight,
                           spar_scene *scene) {
    int round = (int)s->round;
    spar_scene_readout(scene, "Round %d of %d", round, r->rounds);
    if (spar_state_is_over(&s->head)) {
        spar_scene_caption(scene, "The Kings end on %d and %d.", s->sides[0].king_hp,
                           s->sides[1].king_hp);
    } else if (is_fight) {
        spar_scene_caption(scene, "Round %d: %d creeps walk each lane.", round,
                           r->waves[round].count);
    } else {
        spar_scene_caption(scene, "Shopping for round %d.", round);
    }
}

void lane_scene(const void *data, const spar_state *view, int seat, const void *moment,
                spar_scene *scene) {
    const lane_rules *r = data;
    const lane_state *s = (const lane_state *)view;
    int band = HEADING + spar_max(r->width * TILE, 800);
    spar_scene_bounds(scene, -2 * TILE, 0, spar_max(r->length + 2, 20) * TILE + KING_ROOM,
                      LANES * band + TILE);
    describe_phase(r, s, moment != NULL, scene);
    for (int lane = 0; lane < LANES; lane++) {
        canvas c = {r, s, scene, lane, lane * band + HEADING};
        draw_ground(&c);
        draw_king(&c);
        draw_sites(&c);
        draw_fight(&c, moment);
    }
}
