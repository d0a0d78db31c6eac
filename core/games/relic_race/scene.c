/* The pieces in the viewer: relics, units and enemies, with what each can do. */
#include "scene.h"

static int32_t unit_id(int seat, int unit) {
    return spar_shape_id(GROUP_UNIT, seat * MAX_UNITS + unit);
}

/* A carried relic rides on its carrier's shoulder, and those at home stand in a row above it. */
static void draw_relic(const relic_canvas *on, int relic) {
    const relic_prize *prize = &on->s->prizes[relic];
    int hex = relic_known_hex(on->s, on->seat, relic);
    if (hex == NOWHERE) {
        return;
    }
    spar_shape star = {
        SPAR_FORM_STAR,        spar_shape_id(GROUP_RELIC, relic),
        relic_centre(on, hex), 72,
        .fill = SPAR_YELLOW,   .line = SPAR_INK,
        .kind = "relic",       .name = spar_scene_format(on->scene, "relic%d", relic)};
    if (prize->status == RELIC_CARRIED) {
        star.at = (spar_point){star.at.x + 32, star.at.y - 26};
        star.width = 52;
    } else if (prize->status == RELIC_HOME) {
        star.at = (spar_point){star.at.x + 20 * (2 * relic + 1 - on->r->relics), star.at.y - 66};
        star.width = 52;
    } else if (prize->status == RELIC_HIDDEN && on->seat == SPAR_NOBODY) {
        star.pale = 45;
        star.flags = SPAR_DASHED;
        star.kind = "hidden relic";
    }
    spar_scene_add(on->scene, &star);
    spar_scene_fact(on->scene, "status", "%s, at %s", relic_status_names[prize->status],
                    on->r->hex_names[hex]);
    for (int seat = 0; seat < SEATS && prize->status == RELIC_HIDDEN; seat++) {
        if (on->seat != !seat) {
            spar_scene_fact(on->scene,
                            seat ? "ruins that seat 1 suspects" : "ruins that seat 0 suspects",
                            "%d", spar_bits_count(on->s->sides[seat].suspects[relic]));
        }
    }
}

static void light_options(const relic_canvas *on, int seat, int unit) {
    relic_set reach = relic_reach(on->r, on->s, seat, unit);
    for (int hex; (hex = relic_pop_hex(&reach)) != NOWHERE;) {
        spar_scene_light(on->scene, spar_shape_id(GROUP_HEX, hex), spar_seat_colour(seat));
    }
    relic_set targets = relic_targets(on->r, on->s, seat, unit);
    for (int hex; (hex = relic_pop_hex(&targets)) != NOWHERE;) {
        spar_scene_light(on->scene, spar_shape_id(GROUP_HEX, hex), SPAR_RED);
        spar_scene_light(on->scene, spar_shape_id(GROUP_ENEMY, relic_enemy_at(on->s, hex)->id),
                         SPAR_RED);
    }
}

/* A lone unit's route is always drawn, so that the rival can be read at a glance. */
static void draw_route(const relic_canvas *on, int seat, int unit) {
    const relic_unit *self = &on->s->sides[seat].units[unit];
    spar_route route;
    route.length = 1;
    route.tiles[0] = self->goal;
    bool is_detour;
    if (self->goal == NOWHERE || self->goal == self->hex ||
        (on->seat != !seat &&
         !relic_find_route(on->r, on->s, seat, unit, self->goal, &route, &is_detour))) {
        return;
    }
    spar_point points[MAX_HEXES + 1] = {relic_centre(on, self->hex)};
    for (int i = 0; i < route.length; i++) {
        points[i + 1] = relic_centre(on, route.tiles[i]);
    }
    bool is_lone = spar_bits_count(on->s->parties[seat].alive) == 1;
    spar_scene_add(on->scene,
                   &(spar_shape){SPAR_FORM_ARROW, .points = points, .point_count = route.length + 1,
                                 .line = spar_seat_colour(seat), .line_width = 7,
                                 .flags = SPAR_DASHED, .kind = "route",
                                 .only_with = is_lone ? 0 : unit_id(seat, unit)});
}

static void draw_unit(const relic_canvas *on, int seat, int unit) {
    const relic_kind *kind = relic_kind_of(on->r, on->s, seat, unit);
    const relic_unit *self = &on->s->sides[seat].units[unit];
    bool is_known = on->seat != !seat;
    draw_route(on, seat, unit);
    if (is_known && relic_shielded(on->r, on->s, seat) >> unit & 1) {
        spar_scene_add(on->scene, &(spar_shape){SPAR_FORM_DISC, 0, relic_centre(on, self->hex), 88,
                                                .line = spar_seat_colour(seat), .line_width = 6,
                                                .kind = "shield"});
    }
    spar_scene_add(
        on->scene,
        &(spar_shape){
            seat ? SPAR_FORM_BOX : SPAR_FORM_DISC, unit_id(seat, unit), relic_centre(on, self->hex),
            seat ? 66 : 72, .fill = spar_seat_colour(seat), .line = SPAR_INK, .flags = SPAR_ROUNDED,
            .icon = kind->name, .text = spar_scene_format(on->scene, "%.2s", kind->name),
            .bar = self->hp, .bar_max = kind->hp, .kind = kind->name,
            .name = spar_scene_format(on->scene, "seat %s", relic_name_unit(on, seat, unit))});
    spar_scene_fact(on->scene, "health", "%d of %d", self->hp, kind->hp);
    spar_scene_fact(on->scene, "points a turn", "%d", relic_points(on->r, on->s, seat, unit));
    spar_scene_fact(on->scene, "stands on", "%s", on->r->hex_names[self->hex]);
    if (self->goal != NOWHERE) {
        spar_scene_fact(on->scene, "heading for", "%s", on->r->hex_names[self->goal]);
    }
    if (kind->range > 1) {
        spar_scene_fact(on->scene, "shoots", "up to %d hexes", kind->range);
    }
    if (kind->strikes) {
        spar_scene_fact(on->scene, "strikes down", "%d adjacent enemies", kind->strikes);
    }
    if (kind->aura) {
        spar_scene_fact(on->scene, "heals", "%d within %d hexes", kind->aura, on->r->aura_range);
    }
    if (is_known) {
        light_options(on, seat, unit);
    }
    if (seat == on->s->head.mover && unit == (int)on->s->sides[seat].active) {
        spar_scene_focus(on->scene);
    }
}

static void draw_enemy(const relic_canvas *on, const relic_enemy *enemy) {
    spar_scene_add(
        on->scene,
        &(spar_shape){
            SPAR_FORM_TRIANGLE, spar_shape_id(GROUP_ENEMY, enemy->id), relic_centre(on, enemy->hex),
            70, .fill = SPAR_RED, .line = SPAR_INK,
            .text = spar_scene_format(on->scene, "%d", enemy->speed),
            .kind = enemy->victims ? "enemy that has killed" : "enemy, by speed",
            .line_width = enemy->victims ? 8 : 0,
            .name = spar_scene_format(on->scene, "enemy at %s", on->r->hex_names[enemy->hex])});
    spar_scene_fact(on->scene, "steps a turn", "%d", enemy->speed);
}

static void write_readout(const relic_canvas *on) {
    const relic_state *s = on->s;
    spar_scene_readout(on->scene, "turn %d of %d", spar_max(1, s->head.ticks), on->r->turns);
    spar_scene_readout(on->scene, "relics home: %d to %d", s->parties[0].home, s->parties[1].home);
    spar_scene_readout(on->scene, "spawn chance: %d%%", relic_spawn_rate(on->r, s));
    for (int seat = 0; seat < SEATS; seat++) {
        const relic_party *party = &s->parties[seat];
        spar_scene_section(on->scene, spar_scene_format(on->scene, "seat %d", seat));
        spar_scene_fact(on->scene, "units", "%d of %d", spar_bits_count(party->alive),
                        party->count);
        spar_scene_fact(on->scene, "relics", "%d home, %d carried", party->home,
                        spar_bits_count(party->carriers));
        spar_scene_fact(on->scene, "beacons left", "%d", on->r->beacons - party->beacons);
    }
}

void relic_scene(const void *data, const spar_state *view, int seat, const void *moment,
                 spar_scene *scene) {
    const relic_canvas on = {data, (const relic_state *)view, seat, scene};
    const relic_state *s = on.s;
    spar_scene_pace(scene, 120);
    write_readout(&on);
    relic_draw_land(&on);
    for (int owner = 0; owner < SEATS; owner++) {
        for (uint32_t left = s->parties[owner].alive; left;) {
            int unit = spar_bits_pop32(&left);
            if (seat != !owner || s->sides[seat].spotted >> unit & 1) {
                draw_unit(&on, owner, unit);
            }
        }
    }
    for (int relic = 0; relic < on.r->relics; relic++) {
        draw_relic(&on, relic);
    }
    for (const relic_enemy *enemy = s->enemies; enemy < s->enemies + s->enemy_count; enemy++) {
        draw_enemy(&on, enemy);
    }
    if (moment) {
        relic_draw_moment(&on, moment);
    }
}
