/* What an event adds to its frame. The event is not hidden, so each case asks who may see it. */
#include "scene.h"

static void flash(const relic_canvas *on, int hex, spar_colour colour, int width) {
    spar_scene_add(on->scene, &(spar_shape){SPAR_FORM_BURST, 0, relic_centre(on, hex), width,
                                            .fill = colour, .fade = 50});
}

static void point(const relic_canvas *on, spar_point from, spar_point to, spar_colour colour) {
    const spar_point ends[] = {from, to};
    spar_scene_add(on->scene, &(spar_shape){SPAR_FORM_ARROW, .points = ends, .point_count = 2,
                                            .line = colour, .line_width = 10});
}

const char *relic_name_unit(const relic_canvas *on, int seat, int unit) {
    relic_name name = relic_unit_name(on->r, on->s, seat, unit);
    return spar_scene_format(on->scene, "%d's %s%s", seat, name.rank, name.kind);
}

static void draw_bearing(const relic_canvas *on, const relic_moment *moment, const char *who) {
    int x;
    int y;
    spar_point from = relic_centre(on, moment->from);
    spar_hex_position(spar_hex_neighbour((spar_hex){0}, moment->event.value), 2 * HEX_SIZE, &x, &y);
    point(on, from, (spar_point){from.x + x, from.y + y}, SPAR_INK);
    spar_scene_caption(on->scene, "Seat %s tracks relic%d to the %s.", who, moment->event.object,
                       relic_bearing_names[moment->event.value]);
}

/* Claims, deliveries, beacons, seals and allies are announced to both seats. */
static void draw_news(const relic_canvas *on, const relic_moment *moment, const char *who) {
    const spar_event *event = &moment->event;
    const char *where = on->r->hex_names[moment->to];
    if (event->kind == EVENT_CLAIM) {
        spar_scene_caption(on->scene, "Seat %s claims relic%d at %s.", who, event->object, where);
    } else if (event->kind == EVENT_DELIVER) {
        spar_scene_caption(on->scene, "Seat %s brings relic%d home.", who, event->object);
    } else if (event->kind == EVENT_BEACON) {
        spar_scene_caption(on->scene, "Seat %d lights a beacon: relic%d is at %s.", event->seat,
                           event->object, where);
    } else if (event->kind == EVENT_SEAL) {
        spar_scene_caption(on->scene, "Seat %d seals the spawn point at %s.", event->seat, where);
    } else if (event->kind == EVENT_ALLY) {
        spar_scene_caption(on->scene, "The tower brings seat %s.", who);
    } else {
        return;
    }
    bool is_relic = event->kind != EVENT_SEAL && event->kind != EVENT_ALLY;
    flash(on, is_relic ? moment->to : moment->from, is_relic ? SPAR_YELLOW : SPAR_GREEN, 190);
}

static void draw_attack(const relic_canvas *on, const relic_moment *moment) {
    const spar_event *event = &moment->event;
    const char *victim = relic_name_unit(on, event->seat, event->object);
    if (event->kind == EVENT_KILL) {
        flash(on, moment->to, SPAR_RED, 260);
        spar_scene_caption(on->scene, "An enemy kills seat %s at %s.", victim,
                           on->r->hex_names[moment->to]);
    } else if (relic_in_sight(on, moment->from)) {
        flash(on, moment->to, SPAR_RED, 110);
        point(on, relic_centre(on, moment->from), relic_centre(on, moment->to), SPAR_RED);
        spar_scene_caption(on->scene, "An enemy bites seat %s.", victim);
    }
}

void relic_draw_moment(const relic_canvas *on, const relic_moment *moment) {
    const spar_event *event = &moment->event;
    bool is_own = on->seat != !event->seat;
    bool is_seen = relic_in_sight(on, moment->to);
    if (event->seat == SPAR_NOBODY) {
        return;
    }
    if (event->kind == EVENT_KILL || event->kind == EVENT_BITE) {
        if (is_seen) {
            draw_attack(on, moment);
        }
        return;
    }
    const char *who = relic_name_unit(on, event->seat, event->subject);
    if (event->kind == EVENT_SLAY && is_seen && relic_in_sight(on, moment->from)) {
        point(on, relic_centre(on, moment->from), relic_centre(on, moment->to),
              spar_seat_colour(event->seat));
        flash(on, moment->to, spar_seat_colour(event->seat), 130);
        spar_scene_caption(on->scene, "Seat %s kills the enemy at %s.", who,
                           on->r->hex_names[moment->to]);
    } else if (event->kind == EVENT_PERISH && (is_own || is_seen)) {
        flash(on, moment->to, SPAR_PINK, 260);
        spar_scene_caption(on->scene, "Seat %s dies of its wounds.", who);
    } else if (event->kind == EVENT_TRACK && is_own) {
        draw_bearing(on, moment, who);
    } else if (event->kind == EVENT_BLOCKED && is_own) {
        spar_scene_caption(
            on->scene, event->object < 0 ? "Seat %s takes a detour." : "Seat %s is blocked.", who);
    } else {
        draw_news(on, moment, who);
    }
}
