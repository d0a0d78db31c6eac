/* What a village does by itself each turn: developments, greed, war, and coping with danger. */
#include "planet.h"

enum { STRIKE_MILLISECONDS = 900 };

/* Goals grow with these, so that a planet of one resource meets fewer than a mixed one. */
static int built_for(const planet_rules *r, const planet_state *s, int resource) {
    int count = 0;
    for (int i = 0; i < s->villages; i++) {
        const planet_village *village = &planet_villages(r, s)[i];
        count += village->resource == resource ? village->developments : 0;
    }
    return count;
}

static void set_goal(const planet_rules *r, planet_state *s, int index, spar_events *events) {
    planet_village *village = &planet_villages(r, s)[index];
    tile_set land = tiles_but(village->border, s->sets[SET_HUMAN]);
    if (!r->variants.slots) {
        land = tiles_and(land, s->sets[SET_OPEN]);
    }
    if (!tiles_any(land)) {
        return;
    }
    int site = planet_closest(r, village->centre, tiles_and(land, planet_habitable(r, s)));
    if (site == NONE) {
        return;
    }
    planet_evict(r, s, site, events);
    planet_set_humans(r, s, site, 0, STAKED);
    village->site = (uint8_t)site;
    village->goal = village->yields[village->resource] +
                    r->development.step * (1 + built_for(r, s, village->resource));
    village->due = (int16_t)(s->turn + r->development.turns);
    planet_emit(s, events, EVENT_GOAL_SET, SPAR_NOBODY, index, site, village->goal);
}

/* Of seats that have done equally much, it is the one that moved first this turn. */
static int patron(const planet_rules *r, const planet_state *s, const planet_village *village) {
    int best = s->opener;
    for (int i = 1; i < r->seats; i++) {
        int seat = (s->opener + i) % r->seats;
        if (village->shares[seat] > village->shares[best]) {
            best = seat;
        }
    }
    return best;
}

/* Raises the lowest of the patron's abilities that serve the village's resource. */
static void raise_ability(const planet_rules *r, planet_state *s, const planet_village *village,
                          spar_events *events) {
    int seat = patron(r, s, village);
    int first = planet_first_giant(r, seat);
    for (int level = 0; level < LEVELS - 1; level++) {
        for (int order = ORDER_TRANSMUTE - 1; order >= 0; order--) {
            int ability = r->orders[order].ability;
            for (int giant = first; giant < first + r->crew_size; giant++) {
                if (r->orders[order].resource == village->resource &&
                    planet_can(r, s, giant, ability) &&
                    planet_level(r, s, giant, ability) == level) {
                    planet_giants(r, s)[giant]
                        .levels[planet_loadout_of(r, s, giant)->place[ability]]++;
                    planet_emit(s, events, EVENT_ABILITY_RAISED, seat, giant, ability, level + 2);
                    return;
                }
            }
        }
    }
}

static void close_goal(const planet_rules *r, planet_state *s, int index, bool is_met,
                       spar_events *events) {
    planet_village *village = &planet_villages(r, s)[index];
    planet_emit(s, events, is_met ? EVENT_GOAL_MET : EVENT_GOAL_MISSED, SPAR_NOBODY, index,
                village->site, village->goal);
    planet_set_humans(r, s, village->site, 0, is_met ? BUILT : NO_WORKS);
    village->goal = 0;
    village->site = 0;
    village->due = (int16_t)(s->turn + r->development.rest);
    if (is_met) {
        village->developments++;
        village->yields[village->resource] += r->development.yield;
        raise_ability(r, s, village, events);
    }
}

static void develop(const planet_rules *r, planet_state *s, int index, spar_events *events) {
    const planet_village *village = &planet_villages(r, s)[index];
    bool is_due = s->turn >= village->due;
    if (!village->goal) {
        if (is_due && village->developments < r->development.most) {
            set_goal(r, s, index, events);
        }
    } else if (village->yields[village->resource] >= village->goal) {
        close_goal(r, s, index, true, events);
    } else if (is_due && !planet_breaks(r, village, BREAKS_DEADLINE)) {
        close_goal(r, s, index, false, events);
    }
}

/* Clears the sources from the `count` tiles of a border that are closest to `from`. */
static void raze(const planet_rules *r, planet_state *s, int victim, int from, int count,
                 const char *caption, spar_events *events) {
    const planet_village *village = &planet_villages(r, s)[victim];
    for (; count > 0; count--) {
        int tile = planet_closest(r, from, tiles_and(village->border, s->sets[SET_SOURCE]));
        if (tile == NONE) {
            return;
        }
        spar_event_frame(events, &s->head, STRIKE_MILLISECONDS,
                         &(planet_strike){from, tile, caption});
        planet_clear(r, s, tile);
        s->razed++;
        planet_emit(s, events, EVENT_RAZED, SPAR_NOBODY, victim, tile, 0);
    }
}

static void attack(const planet_rules *r, planet_state *s, int index, spar_events *events) {
    planet_village *village = &planet_villages(r, s)[index];
    tile_set others = tiles_but(s->sets[SET_VILLAGE], village->border);
    int victim = planet_tiles(r, s)[planet_closest(r, village->centre, others)].village - 1;
    village->greed -= r->greed.war;
    village->truce = (int16_t)(s->turn + r->greed.truce);
    s->wars++;
    planet_emit(s, events, EVENT_WAR, SPAR_NOBODY, index, victim, 0);
    raze(r, s, victim, village->centre, r->greed.razes, "A greedy village attacks its neighbour.",
         events);
}

/* The village turns on the nearest giant of its patron. */
static void rebel(const planet_rules *r, planet_state *s, int index, spar_events *events) {
    planet_village *village = &planet_villages(r, s)[index];
    planet_giant *giants = planet_giants(r, s);
    int seat = patron(r, s, village);
    int first = planet_first_giant(r, seat);
    int nearest = first;
    for (int giant = first + 1; giant < first + r->crew_size; giant++) {
        if (planet_steps(r, village->centre, giants[giant].tile) <
            planet_steps(r, village->centre, giants[nearest].tile)) {
            nearest = giant;
        }
    }
    giants[nearest].stunned = (int16_t)r->greed.stun;
    planet_strike strike = {village->centre, giants[nearest].tile,
                            "A greedy village brings a giant down."};
    spar_event_frame(events, &s->head, STRIKE_MILLISECONDS, &strike);
    village->greed = 0;
    s->rebellions++;
    planet_emit(s, events, EVENT_REBELLION, seat, index, nearest, r->greed.stun);
}

/* Only a new height counts as growth, so that mending a war's damage starts no other. */
static void feel_greed(const planet_rules *r, planet_village *village) {
    int growth = spar_max(planet_prosperity(village) - village->peak, 0);
    int64_t greed = (int64_t)village->greed + growth - r->greed.decay - village->yields[AWE];
    village->peak += growth;
    int most = planet_breaks(r, village, BREAKS_GREED) ? 0 : r->greed.rebellion;
    village->greed = (int)spar_clamp64(greed, 0, most);
}

static void suffer(const planet_rules *r, planet_state *s, int index, int danger,
                   spar_events *events) {
    planet_village *village = &planet_villages(r, s)[index];
    village->overrun = danger >= r->danger.harm ? village->overrun + 1 : 0;
    if (village->overrun == r->danger.turns) {
        village->overrun = 0;
        planet_emit(s, events, EVENT_MAULED, SPAR_NOBODY, index, 0, danger);
        raze(r, s, index, village->centre, 1, "Wild animals overrun a village.", events);
    }
}

void planet_live(const planet_rules *r, planet_state *s, int index, spar_events *events) {
    planet_village *village = &planet_villages(r, s)[index];
    develop(r, s, index, events);
    feel_greed(r, village);
    int danger = planet_danger(r, village);
    suffer(r, s, index, danger, events);
    if (danger >= r->danger.busy) {
        return;
    }
    if (village->greed >= r->greed.rebellion) {
        rebel(r, s, index, events);
    } else if (village->greed >= r->greed.war && s->turn >= village->truce && s->villages > 1) {
        attack(r, s, index, events);
    }
}
