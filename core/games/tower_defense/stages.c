/* Enemies and stages: reading their tables, and laying out each map. */
#include <stdlib.h>

#include "rules.h"

static void read_breed(td_rules *r, spar_setup *setup, int index) {
    td_breed *breed = &r->breeds[index];
    const char *name = breed->name = spar_setup_key(setup, index, "enemies");
    breed->hp = spar_setup_int(setup, "enemies.%s.hp", name);
    breed->speed = spar_setup_fixed(setup, STEP / TICKS_PER_SECOND, "enemies.%s.speed", name);
    breed->armor = spar_setup_int(setup, "enemies.%s.armor", name);
    breed->bounty = spar_setup_int(setup, "enemies.%s.bounty", name);
    breed->lives = spar_setup_int(setup, "enemies.%s.lives", name);
    breed->weight = spar_setup_int(setup, "enemies.%s.weight", name);
    breed->is_boss = spar_setup_bool(setup, "enemies.%s.boss", name);
    breed->is_bounce_immune = spar_setup_bool(setup, "enemies.%s.bounce_immune", name);
    r->total_weight += breed->weight;
    r->boss_count += breed->is_boss;
}

static int read_places(spar_setup *setup, const char *path, td_place *places, int least, int most) {
    int numbers = spar_setup_count(setup, "%s", path);
    if (numbers % 2 || numbers < 2 * least || numbers > 2 * most) {
        spar_setup_fail(setup, "%s: expected from %d to %d pairs of x and y, not %d numbers", path,
                        least, most, numbers);
        return 0;
    }
    for (int i = 0; i < numbers / 2; i++) {
        places[i].x = spar_setup_int(setup, "%s.%d", path, 2 * i);
        places[i].y = spar_setup_int(setup, "%s.%d", path, 2 * i + 1);
    }
    return numbers / 2;
}

static bool holds(const td_place *places, int count, td_place place) {
    for (int i = 0; i < count; i++) {
        if (places[i].x == place.x && places[i].y == place.y) {
            return true;
        }
    }
    return false;
}

static void read_path(td_stage *stage, spar_setup *setup) {
    const char *path = spar_setup_format(setup, "stages.%s.path", stage->name);
    td_place corners[MAX_TILES] = {0};
    int count = read_places(setup, path, corners, 2, MAX_TILES);
    td_place at = corners[0];
    stage->tiles[stage->length++] = at;
    for (const td_place *next = corners + 1; next < corners + count; next++) {
        if ((next->x == at.x) == (next->y == at.y)) {
            spar_setup_fail(setup, "%s: from %d,%d to %d,%d is no step along a row or a column",
                            path, at.x, at.y, next->x, next->y);
            return;
        }
        while (!holds(next, 1, at)) {
            if (stage->length == MAX_TILES) {
                spar_setup_fail(setup, "%s: longer than the limit of %d tiles", path, MAX_TILES);
                return;
            }
            at = (td_place){at.x + spar_sign(next->x - at.x), at.y + spar_sign(next->y - at.y)};
            stage->tiles[stage->length++] = at;
        }
    }
}

static void read_sites(td_stage *stage, spar_setup *setup) {
    const char *path = spar_setup_format(setup, "stages.%s.sites", stage->name);
    stage->site_count = read_places(setup, path, stage->sites, 1, MAX_SITES);
    for (int i = 0; i < stage->site_count; i++) {
        td_place site = stage->sites[i];
        bool is_twice = holds(stage->sites, i, site);
        if (is_twice || holds(stage->tiles, stage->length, site)) {
            spar_setup_fail(setup, "%s: %d,%d %s", path, site.x, site.y,
                            is_twice ? "is given twice" : "lies on the path");
        }
    }
}

static void stretch(td_stage *stage, const td_place *places, int count) {
    for (int i = 0; i < count; i++) {
        stage->width = spar_max(stage->width, places[i].x + 1);
        stage->height = spar_max(stage->height, places[i].y + 1);
    }
}

static int find_breed(const td_rules *r, spar_setup *setup, const char *name, int length,
                      const char *path) {
    for (int i = 0; i < r->breed_count; i++) {
        if (strncmp(r->breeds[i].name, name, (size_t)length) == 0 && !r->breeds[i].name[length]) {
            return i;
        }
    }
    if (length != 3 || strncmp(name, "any", 3) != 0) {
        return td_find_row(setup, "enemies", spar_setup_format(setup, "%.*s", length, name), path);
    }
    if (!r->total_weight) {
        spar_setup_fail(setup, "%s: `any` needs an enemy with a weight", path);
    }
    return ANY_BREED;
}

/* Reads groups such as "runt:6+ogre". */
static td_wave read_wave(const td_rules *r, spar_setup *setup, const char *text, const char *path) {
    td_wave wave = {0};
    for (td_group *group = wave.groups; group < wave.groups + MAX_GROUPS; group++) {
        int length = (int)strcspn(text, ":+");
        group->breed = find_breed(r, setup, text, length, path);
        text += length;
        long count = 1;
        if (*text == ':') {
            size_t digits = strspn(++text, "0123456789");
            count = digits ? strtol(text, NULL, 10) : 0;
            text += digits;
        }
        if (count < 1 || count > MAX_WAVE_SIZE - wave.size || (*text && *text != '+')) {
            break;
        }
        group->count = count;
        wave.size += count;
        if (!*text++) {
            return wave;
        }
    }
    spar_setup_fail(setup, "%s: expected up to %d groups and %d enemies, as in runt:6+ogre", path,
                    MAX_GROUPS, MAX_WAVE_SIZE);
    return wave;
}

static void read_waves(const td_rules *r, td_stage *stage, spar_setup *setup) {
    int count = spar_setup_count(setup, "stages.%s.waves", stage->name);
    if (count < 1 || count > MAX_WAVES) {
        spar_setup_fail(setup, "stages.%s.waves: expected from 1 to %d waves, not %d", stage->name,
                        MAX_WAVES, count);
    }
    for (int i = 0; i < count && !spar_setup_failed(setup); i++) {
        const char *text = spar_setup_text(setup, "stages.%s.waves.%d", stage->name, i);
        const char *path = spar_setup_format(setup, "stages.%s.waves: wave %d", stage->name, i + 1);
        td_wave wave = read_wave(r, setup, text, path);
        stage->waves[stage->wave_count++] = wave;
        stage->enemy_count += wave.size;
        for (const td_group *group = wave.groups; group->count; group++) {
            if (group->breed != ANY_BREED && r->breeds[group->breed].is_boss) {
                stage->last_boss_wave = i + 1;
            }
        }
    }
}

static void read_hazards(td_stage *stage, spar_setup *setup) {
    for (int i = spar_setup_count(setup, "stages.%s.hazards", stage->name); i-- > 0;) {
        const char *name = spar_setup_text(setup, "stages.%s.hazards.%d", stage->name, i);
        if (strcmp(name, "storm") != 0) {
            spar_setup_fail(setup, "stages.%s.hazards: expected storm, not '%.100s'", stage->name,
                            name);
        }
        stage->has_storm = true;
    }
}

uint64_t td_reach(const td_stage *stage, int site, int range) {
    uint64_t reach = 0;
    for (int tile = 0; tile < stage->length; tile++) {
        reach |= (uint64_t)td_is_within(stage->sites[site], stage->tiles[tile], range) << tile;
    }
    return reach;
}

/* A site is judged by what the tower covers from it when new and when half grown. */
static void rank_sites(td_stage *stage, const td_kind *kind, uint8_t *ranking) {
    int cover[MAX_SITES];
    int grown = (kind->first.range + kind->last.range) / 2;
    for (int site = 0; site < stage->site_count; site++) {
        cover[site] = spar_bits_count(td_reach(stage, site, kind->first.range)) +
                      spar_bits_count(td_reach(stage, site, grown));
        int at = site;
        for (; at > 0 && cover[ranking[at - 1]] < cover[site]; at--) {
            ranking[at] = ranking[at - 1];
        }
        ranking[at] = site;
    }
}

static void read_stage(td_rules *r, spar_setup *setup, int index) {
    td_stage *stage = &r->stages[index];
    stage->name = spar_setup_key(setup, index, "stages");
    stage->price = spar_setup_int(setup, "stages.%s.price", stage->name);
    stage->hp_percent = spar_setup_int(setup, "stages.%s.hp_percent", stage->name);
    read_path(stage, setup);
    read_sites(stage, setup);
    stretch(stage, stage->tiles, stage->length);
    stretch(stage, stage->sites, stage->site_count);
    read_waves(r, stage, setup);
    read_hazards(stage, setup);
    if (stage->has_storm) {
        td_chart_storm(r, stage, setup);
    }
    if (r->is_campaign || index == r->stage) {
        r->site_count = spar_max(r->site_count, stage->site_count);
        for (int kind = 0; kind < r->kind_count; kind++) {
            rank_sites(stage, &r->kinds[kind], stage->ranking[kind]);
        }
    }
}

void td_read_stages(td_rules *r, spar_setup *setup) {
    r->breed_count = spar_setup_count_within(setup, "enemies", 1, MAX_BREEDS);
    spar_setup_refuse_keys(setup, "enemies", "any");
    for (int i = 0; i < r->breed_count; i++) {
        read_breed(r, setup, i);
    }
    r->stage_count = spar_setup_count_within(setup, "stages", 1, MAX_STAGES);
    r->stage = td_find_row(setup, "stages", spar_setup_text(setup, "stage"), "stage");
    r->stages = spar_setup_alloc(setup, (size_t)r->stage_count, sizeof *r->stages);
    bool has_free_stage = false;
    for (int i = 0; i < r->stage_count && !spar_setup_failed(setup); i++) {
        read_stage(r, setup, i);
        has_free_stage |= r->stages[i].price == 0;
    }
    if (r->is_campaign && !has_free_stage) {
        spar_setup_fail(setup, "stages: a campaign needs one with a price of 0");
    }
}
