/* A seat's view, as JSON and as text. Both show the orders of that seat alone. */
#include <stdio.h>

#include "lane_race.h"

static uint64_t known_orders(const lane_state *s, int lane, int seat) {
    return lane == seat ? s->sides[lane].ordered : 0;
}

static int known_gold(const lane_state *s, int lane, int seat) {
    return lane == seat ? lane_purse(&s->sides[lane]) : s->sides[lane].gold;
}

static void write_sites(const lane_rules *r, const lane_state *s, int lane, int seat,
                        spar_writer *writer) {
    spar_writer_list(writer, "sites");
    for (int site = 0; site < r->site_count; site++) {
        const lane_plot *plot = &lane_plots(r, s, lane)[site];
        spar_writer_object(writer, NULL);
        spar_writer_text(writer, "name", r->sites[site].name);
        spar_writer_int(writer, "x", r->sites[site].x);
        spar_writer_int(writer, "y", r->sites[site].y);
        if (s->sides[lane].built & spar_bit(site)) {
            spar_writer_text(writer, "building", r->kinds[plot->kind].name);
        }
        if (plot->hp) {
            spar_writer_int(writer, "hp", plot->hp);
        }
        if (known_orders(s, lane, seat) & spar_bit(site)) {
            spar_writer_text(writer, "ordered", r->kinds[plot->order].name);
        }
        spar_writer_close(writer);
    }
    spar_writer_close(writer);
}

static void write_creeps(const lane_rules *r, const lane_state *s, int lane, spar_writer *writer) {
    spar_writer_list(writer, "creeps");
    for (int i = 0; i < s->sides[lane].carried; i++) {
        const lane_creep *creep = &lane_carried(r, s, lane)[i];
        const lane_breed *breed = &r->breeds[creep->breed];
        spar_writer_object(writer, NULL);
        spar_writer_int(writer, "id", creep->id);
        spar_writer_text(writer, "type", breed->name);
        spar_writer_int(writer, "x", creep->path % r->width);
        spar_writer_int(writer, "y", breed->steps - (s->head.ticks - creep->born) / breed->pace);
        spar_writer_int(writer, "hp", creep->hp);
        spar_writer_close(writer);
    }
    spar_writer_close(writer);
}

void lane_write(const void *data, const spar_state *view, int seat, spar_writer *writer) {
    const lane_rules *r = data;
    const lane_state *s = (const lane_state *)view;
    spar_writer_int(writer, "round", s->round);
    spar_writer_int(writer, "wave_size", r->waves[s->round].count);
    spar_writer_text(writer, "neutral", spar_state_is_over(view) ? "defeated" : "attacking");
    spar_writer_list(writer, "lanes");
    for (int lane = 0; lane < LANES; lane++) {
        const lane_side *side = &s->sides[lane];
        spar_writer_object(writer, NULL);
        spar_writer_bool(writer, "house", lane_is_house(r, lane));
        spar_writer_int(writer, "king_hp", side->king_hp);
        spar_writer_int(writer, "gold", known_gold(s, lane, seat));
        spar_writer_int(writer, "income", lane_income(r, side));
        spar_writer_int(writer, "leaks", side->leaks);
        spar_writer_int(writer, "slain", side->slain);
        write_sites(r, s, lane, seat, writer);
        write_creeps(r, s, lane, writer);
        spar_writer_close(writer);
    }
    spar_writer_close(writer);
}

static void draw_site(const lane_rules *r, const lane_state *s, int lane, int site, int seat,
                      spar_text *text) {
    const lane_plot *plot = &lane_plots(r, s, lane)[site];
    const lane_kind *kind = &r->kinds[plot->kind];
    char cell[32] = ".";
    if (known_orders(s, lane, seat) & spar_bit(site)) {
        snprintf(cell, sizeof cell, "+%.11s", r->kinds[plot->order].name);
    } else if (plot->hp && plot->hp < kind->hp) {
        snprintf(cell, sizeof cell, "%.8s %d%%", kind->name, plot->hp * 100 / kind->hp);
    } else if (s->sides[lane].built & spar_bit(site)) {
        snprintf(cell, sizeof cell, "%.12s", kind->name);
    }
    bool last = site % r->site_columns == r->site_columns - 1;
    spar_text_add(text, "  %s %-*s%s", r->sites[site].name, last ? 0 : 12, cell, last ? "\n" : "");
}

static void draw_lane(const lane_rules *r, const lane_state *s, int lane, int seat,
                      spar_text *text) {
    const lane_side *side = &s->sides[lane];
    const char *rival = lane_is_house(r, lane) ? "The house" : "Your rival";
    spar_text_add(text, "\n%s: King %d of %d", lane == seat ? "You" : rival, side->king_hp,
                  r->king_hp);
    if (side->last_damage) {
        spar_text_add(text, " (-%d)", side->last_damage);
    }
    if (!lane_is_house(r, lane)) {
        spar_text_add(text, ", gold %d, income %d", known_gold(s, lane, seat),
                      lane_income(r, side));
    }
    if (side->carried) {
        spar_text_add(text, ", %d creeps still walking", side->carried);
    }
    spar_text_add(text, "\n");
    for (int site = 0; site < r->site_count; site++) {
        draw_site(r, s, lane, site, seat, text);
    }
}

static void draw_shop(const lane_rules *r, int seat, spar_text *text) {
    spar_text_add(text, "\nBuy with a name and a site, as in shrine@a1, and finish with done.\n");
    spar_text_add(text, "  %-8s %4d gold: income +%d, and sends a raider\n", "shrine",
                  r->kinds[KIND_SHRINE].price[seat], r->shrine_income);
    for (int i = FIRST_POST_KIND; i < r->kind_count; i++) {
        const lane_kind *kind = &r->kinds[i];
        spar_text_add(text, "  %-8s %4d gold: damage %d (%d to flyers) every %d ticks, range %d\n",
                      kind->name, kind->price[seat], kind->weapon.damage, kind->weapon.air_damage,
                      kind->weapon.reload, kind->weapon.range);
    }
}

void lane_picture(const void *data, const spar_state *view, int seat, spar_text *text) {
    const lane_rules *r = data;
    const lane_state *s = (const lane_state *)view;
    bool over = spar_state_is_over(view);
    spar_text_add(text, "Round %d of %d: ", (int)s->round, r->rounds);
    if (over) {
        spar_text_add(text, "the match is over, and the neutral side is defeated.\n");
    } else {
        spar_text_add(text, "%d creeps will enter at row 1.\n", r->waves[s->round].count);
    }
    draw_lane(r, s, !seat, seat, text);
    draw_lane(r, s, seat, seat, text);
    if (!over) {
        draw_shop(r, seat, text);
    }
}

void lane_field_name(const void *data, const spar_state *state, const spar_event *event,
                     const char *noun, int number, spar_text *name) {
    const lane_rules *r = data;
    if (strcmp(noun, "post") == 0) {
        const lane_plot *plots = lane_plots(r, (const lane_state *)state, event->seat);
        int kind = plots[number].kind;
        spar_text_add(name, "%s%s on ", r->kinds[kind].name, kind == KIND_OPENING ? " post" : "");
    }
    spar_text_add(name, "%s", r->sites[number].name);
}

void lane_target_name(const void *data, const spar_state *view, spar_plan plan, spar_text *name) {
    const lane_rules *r = data;
    if (plan.target >= 0 && plan.target < r->site_count) {
        spar_text_add(name, "on %s", r->sites[plan.target].name);
    } else {
        spar_text_add(name, "%d", plan.target);
    }
}
