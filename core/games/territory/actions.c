/* The texts and tags of the actions. */

#include "territory.h"

static const char *duty_tag(int duty) {
    if (territory_spawned_by(duty) >= 0) {
        return territory_unit_names[territory_spawned_by(duty)];
    }
    if (duty == DUTY_PASS || duty == DUTY_TOWER) {
        return duty == DUTY_PASS ? NULL : "tower";
    }
    return duty < DUTY_UPGRADE ? "producer" : "upgrade";
}

static spar_action declare_tiles(const territory_rules *r, spar_setup *setup, const char *prefix) {
    spar_action last = 0;
    for (int tile = 0; tile < r->tiles; tile++) {
        const char *text = spar_setup_format(setup, "%s:%s", prefix, r->tile_names[tile]);
        last = spar_setup_action(setup, text, NULL);
    }
    return last - r->tiles + 1;
}

void territory_declare_orders(territory_rules *r, spar_setup *setup) {
    spar_setup_tag(setup, "army", "Setting a tile to spawn army, or drawing its paths.");
    spar_setup_tag(setup, "gatherer", "Setting a tile to spawn gatherers, or drawing their paths.");
    spar_setup_tag(setup, "engineer", "Setting a tile to spawn engineers, or drawing their paths.");
    spar_setup_tag(setup, "defender", "Setting a tile to spawn defenders, or drawing their paths.");
    spar_setup_tag(setup, "scout", "Sending a scout.");
    spar_setup_tag(setup, "producer", "Setting a tile to produce.");
    spar_setup_tag(setup, "upgrade", "Setting a tile to merge units.");
    spar_setup_tag(setup, "tower", "Making a tile a tower.");
    spar_setup_tag(setup, "raise", "Ordering a tile's next level.");
    spar_setup_tag(setup, "convert", "Ordering a tile made special.");
    spar_setup_action(setup, "done", NULL);
    spar_setup_action(setup, "end", NULL);
    spar_setup_action(setup, "flag", NULL);
    spar_setup_action(setup, "raise", "raise");
    spar_setup_action(setup, "cancel", NULL);
    spar_setup_action(setup, "scout", "scout");
    for (int i = 0; i < 2 * PATH_TYPES; i++) {
        const char *unit = territory_unit_names[i % PATH_TYPES];
        const char *verb = i < PATH_TYPES ? "path" : "branch";
        spar_setup_action(setup, spar_setup_format(setup, "%s:%s", verb, unit), unit);
    }
    for (int duty = 0; duty < DUTIES; duty++) {
        spar_setup_action(setup, territory_duty_names[duty], duty_tag(duty));
    }
    for (int type = GENERIC + 1; type < r->type_count; type++) {
        const char *text = spar_setup_format(setup, "convert:%s", r->types[type].name);
        spar_setup_action(setup, text, "convert");
    }
    r->first_tile_action = declare_tiles(r, setup, "tile");
    r->first_goal_action = declare_tiles(r, setup, "to");
}
