/* Where the sites are and what each one reaches. Creeps walk straight at a steady pace, so all
 * geometry is settled here and a fight only compares ticks. */
#include "rules.h"

/* The middle of share `index` out of `count` equal shares of `size`. */
static int middle(int index, int count, int size) {
    return (2 * index + 1) * size / (2 * count);
}

static void place_sites(lane_rules *r, spar_setup *setup) {
    for (int site = 0; site < r->site_count; site++) {
        int row = site / r->site_columns;
        int column = site % r->site_columns;
        r->sites[site] = (lane_site){spar_setup_format(setup, "%c%d", 'a' + column, row + 1),
                                     middle(column, r->site_columns, r->width),
                                     r->length - middle(row, r->site_rows, r->length)};
        r->all_sites |= spar_bit(site);
    }
}

/* How far along a column a circle reaches from `across` tiles to one side; -1 if it misses. */
static int half_chord(int range, int across) {
    int along = range;
    while (along >= 0 && along * along + across * across > range * range) {
        along--;
    }
    return along;
}

static lane_window window(const lane_site *site, const lane_breed *breed, int half, int damage) {
    int level = breed->steps - site->y;
    int first = spar_max(level - half, 0);
    int last = spar_min(level + half, breed->steps - 1);
    if (first > last || damage == 0) {
        return (lane_window){.from = NO_AGE, .until = NO_AGE};
    }
    return (lane_window){first * breed->pace, (last + 1) * breed->pace, damage};
}

static int hit_damage(const lane_weapon *weapon, const lane_breed *breed) {
    int damage = breed->flying ? weapon->air_damage : weapon->damage;
    return damage ? spar_max(damage - breed->armor, 1) : 0;
}

/* Fills a post's windows on one site, and returns how many tiles of the lane it covers. */
static int aim(const lane_rules *r, const lane_weapon *weapon, const lane_site *site,
               lane_window *paths) {
    const lane_breed tile_by_tile = {.steps = r->length, .pace = 1};
    int tiles = 0;
    for (int x = 0; x < r->width; x++) {
        int half = half_chord(weapon->range, x - site->x);
        for (int i = 0; i < r->breed_count; i++) {
            const lane_breed *breed = &r->breeds[i];
            paths[i * r->width + x] = window(site, breed, half, hit_damage(weapon, breed));
        }
        lane_window covered = window(site, &tile_by_tile, half, 1);
        tiles += covered.until - covered.from;
    }
    return tiles;
}

static int earliest_age(const lane_rules *r, const lane_window *paths) {
    int earliest = r->longest_walk;
    for (int path = 0; path < r->breed_count * r->width; path++) {
        if (paths[path].damage) {
            earliest = spar_min(earliest, paths[path].from);
        }
    }
    return earliest;
}

/* The most tiles first. Among equals the rear comes first, where raiders arrive worn down. */
static void rank_sites(const lane_rules *r, const int *tiles, uint8_t *ranking) {
    for (int site = 0; site < r->site_count; site++) {
        int at = site;
        for (; at > 0 && tiles[ranking[at - 1]] <= tiles[site]; at--) {
            ranking[at] = ranking[at - 1];
        }
        ranking[at] = (uint8_t)site;
    }
}

static void aim_posts(lane_rules *r, lane_window *shots) {
    int wanted[MAX_SITES] = {0};
    for (int kind = 0; kind < r->kind_count; kind++) {
        int tiles[MAX_SITES];
        for (int site = 0; site < r->site_count; site++) {
            tiles[site] = aim(r, &r->kinds[kind].weapon, &r->sites[site], shots);
            r->kinds[kind].earliest[site] = earliest_age(r, shots);
            wanted[site] -= tiles[site];
            shots += r->breed_count * r->width;
        }
        rank_sites(r, tiles, r->kinds[kind].ranking);
    }
    /* A shrine works anywhere, so it suits the sites that posts want least. */
    rank_sites(r, wanted, r->kinds[KIND_SHRINE].ranking);
}

static void aim_raiders(const lane_rules *r, lane_window *strikes) {
    for (int x = 0; x < r->width; x++) {
        for (int i = 0; i < r->site_count; i++) {
            int half = half_chord(r->raider_weapon.range, x - r->sites[i].x);
            *strikes++ =
                window(&r->sites[i], &r->breeds[BREED_RAIDER], half, r->raider_weapon.damage);
        }
    }
}

void lane_lay_out_board(lane_rules *r, spar_setup *setup) {
    size_t pairs = (size_t)r->site_count * (size_t)r->width;
    size_t matchups = (size_t)r->kind_count * (size_t)r->breed_count;
    lane_window *shots = spar_setup_alloc(setup, pairs * matchups, sizeof *shots);
    lane_window *strikes = spar_setup_alloc(setup, pairs, sizeof *strikes);
    if (!shots || !strikes) {
        return;
    }
    place_sites(r, setup);
    aim_posts(r, shots);
    aim_raiders(r, strikes);
    r->shots = shots;
    r->strikes = strikes;
}
