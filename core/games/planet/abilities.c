/* The orders that there are, the giants that can carry them out, and the actions that give them. */
#include "planet.h"

static void add_ability(planet_rules *r, const char *name) {
    r->ability_names[r->ability_count++] = name;
}

/* The order belongs to the ability added last. */
static void add_order(planet_rules *r, planet_order order) {
    order.ability = r->ability_count - 1;
    r->orders[r->order_count++] = order;
}

static void add_both(planet_rules *r, planet_order order) {
    add_ability(r, order.name);
    add_order(r, order);
}

void planet_list_orders(planet_rules *r, spar_setup *setup) {
    int ticks = spar_setup_int(setup, "ticks.make");
    for (int way = 0; way < WAYS; way++) {
        int resource = planet_resource(way / 2, way % 2);
        const char *name = spar_setup_format(setup, "%s_%s", planet_yield_names[resource],
                                             planet_kind_names[way / 2]);
        add_both(r, (planet_order){name, MAKE, way / 2, resource, ticks});
    }
    ticks = spar_setup_int(setup, "ticks.aspect");
    for (int resource = 0; resource < RESOURCES; resource++) {
        add_ability(r, spar_setup_format(setup, "%s_aspect", planet_yield_names[resource]));
        for (int b = 0; b < 2; b++) {
            const char *name =
                spar_setup_format(setup, "%s_%c", planet_yield_names[resource], 'a' + b);
            add_order(r, (planet_order){name, ASPECT, 2 * resource + b, resource, ticks});
        }
    }
    ticks = spar_setup_int(setup, "ticks.transmute");
    add_both(r, (planet_order){"transmute", TRANSMUTE, NONE, NONE, ticks});
    add_both(r, (planet_order){"boost", BOOST, NONE, NONE, spar_setup_int(setup, "ticks.boost")});
    ticks = spar_setup_int(setup, "ticks.terraform");
    for (int biome = 1; biome < r->biome_count; biome++) {
        add_both(r, (planet_order){r->biome_names[biome], TERRAFORM, biome, NONE, ticks});
    }
}

/* `shown` is the list's path without any seat. */
static void read_abilities(planet_rules *r, spar_setup *setup, planet_loadout *giant,
                           const char *path, const char *shown) {
    int count = spar_min(spar_setup_count(setup, "%s", path), spar_setup_int(setup, "giant.slots"));
    for (int i = 0; i < count; i++) {
        int ability = planet_look_up(setup, shown, spar_setup_text(setup, "%s.%d", path, i),
                                     r->ability_names, r->ability_count);
        if (ability != NONE) {
            giant->abilities |= 1U << ability;
            giant->place[ability] = (int8_t)i;
        }
    }
}

static void read_loadout(planet_rules *r, spar_setup *setup, int giant, const char *key) {
    const char *shared = spar_setup_format(setup, "giants.%s.abilities", key);
    const char *path =
        r->rivals ? spar_setup_format(setup, "seat%d.%s", giant / r->crew_size, shared) : shared;
    int count = spar_setup_count(setup, "%s", path);
    int slots = spar_setup_int(setup, "giant.slots");
    if (count > slots) {
        spar_setup_fail(setup, "%s: %d do not fit in %d giant.slots", shared, count, slots);
    }
    read_abilities(r, setup, &r->giants[giant], path, shared);
}

static bool is_in_crew(const planet_rules *r, const char *name) {
    for (int member = 0; member < r->crew_size; member++) {
        if (strcmp(r->giants[member].name, name) == 0) {
            return true;
        }
    }
    return false;
}

/* One is left out if the crew has no such place, or has that giant already. */
static void read_reserves(planet_rules *r, spar_setup *setup) {
    int rows = spar_setup_count_within(setup, "reserves", 0, MAX_RESERVES);
    for (int i = 0; i < rows; i++) {
        planet_loadout reserve = {spar_setup_key(setup, i, "reserves")};
        reserve.member = spar_setup_int(setup, "reserves.%s.place", reserve.name) - 1;
        const char *path = spar_setup_format(setup, "reserves.%s.abilities", reserve.name);
        read_abilities(r, setup, &reserve, path, path);
        if (reserve.member < r->crew_size && !is_in_crew(r, reserve.name)) {
            r->reserves[r->reserve_count++] = reserve;
        }
    }
}

void planet_read_giants(planet_rules *r, spar_setup *setup) {
    int rows = spar_setup_count(setup, "giants");
    if (!rows) {
        spar_setup_fail(setup, "giants: expected at least one row");
        return;
    }
    r->giant_count = r->crew_size * (r->rivals ? r->seats : 1);
    for (int i = 0; i < r->giant_count; i++) {
        planet_loadout *giant = &r->giants[i];
        int member = i % r->crew_size;
        const char *key = spar_setup_key(setup, member % rows, "giants");
        giant->name =
            member < rows ? key : spar_setup_format(setup, "%s#%d", key, member / rows + 1);
        giant->member = member;
        read_loadout(r, setup, i, key);
    }
    read_reserves(r, setup);
}

const char *planet_order_tags(const planet_rules *r, spar_setup *setup, int index) {
    const planet_order *order = &r->orders[index];
    switch (order->verb) {
    case MAKE:
        return spar_setup_format(setup, "source+%s+%s", planet_kind_names[order->subject],
                                 order->name);
    case ASPECT:
        return spar_setup_format(setup, "aspect+aspect_%c+%s", 'a' + order->subject % 2,
                                 r->ability_names[order->ability]);
    case TERRAFORM:
        return spar_setup_format(setup, "terraform+%s", order->name);
    default:
        return order->name;
    }
}

const char *planet_bring_name(const planet_rules *r, spar_setup *setup, int reserve) {
    return spar_setup_format(setup, "bring_%s", r->reserves[reserve].name);
}

static void declare_tags(const planet_rules *r, spar_setup *setup) {
    spar_setup_tag(setup, "terraform", "Changing the land in any way.");
    spar_setup_tag(setup, "source", "Making a source of any kind.");
    for (int kind = 0; kind < KINDS; kind++) {
        spar_setup_tag(setup, planet_kind_names[kind], "Making that kind of source, either way.");
    }
    spar_setup_tag(setup, "aspect", "Adding any aspect.");
    spar_setup_tag(setup, "aspect_a", "Adding an aspect of behaviour A.");
    spar_setup_tag(setup, "aspect_b", "Adding an aspect of behaviour B.");
    spar_setup_tag(setup, "direct", "Calling a giant, to give it a direct order.");
    for (int ability = 0; ability < r->ability_count; ability++) {
        spar_setup_tag(setup, r->ability_names[ability], "An order that takes that ability.");
    }
    for (int i = 0; i < r->reserve_count; i++) {
        spar_setup_tag(setup, planet_bring_name(r, setup, i), "Bringing that giant.");
    }
}

void planet_declare_actions(planet_rules *r, spar_setup *setup) {
    declare_tags(r, setup);
    spar_setup_action(setup, "wait", NULL);
    for (int order = 0; order < r->order_count; order++) {
        spar_setup_action(setup, r->orders[order].name, planet_order_tags(r, setup, order));
    }
    r->first_call = FIRST_ORDER_ACTION + r->order_count;
    for (int giant = 0; giant < r->crew_size; giant++) {
        spar_setup_action(setup, spar_setup_format(setup, "call_%s", r->giants[giant].name),
                          "direct");
    }
    r->first_tile = r->first_call + r->crew_size;
    for (int tile = 0; tile < r->tile_count; tile++) {
        spar_setup_action(setup, spar_setup_format(setup, "t%d", tile), NULL);
    }
    r->first_bring = r->first_tile + r->tile_count;
    for (int i = 0; i < r->reserve_count; i++) {
        const char *name = planet_bring_name(r, setup, i);
        spar_setup_action(setup, name, name);
    }
    r->first_reserve_call = r->first_bring + r->reserve_count;
    for (int i = 0; i < r->reserve_count; i++) {
        spar_setup_action(setup, spar_setup_format(setup, "call_%s", r->reserves[i].name),
                          "direct");
    }
}
