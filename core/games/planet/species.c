/* Reads the species, their symbioses, and what transmutes into what. */
#include "rules.h"

enum { MAX_TEMPLATES = 64, PLAIN_PARTNERS = SET_DEVELOPMENT + 1 };

typedef struct reading {
    planet_rules *r;
    spar_setup *setup;
    int template_count;
    const char *template_names[MAX_TEMPLATES];
    planet_symbiosis templates[MAX_TEMPLATES];
    const char *species_names[MAX_SPECIES];
} reading;

/* The position among `names` of an item of a list. */
static int read_item(spar_setup *setup, const char *path, int item, const char *const *names,
                     int count) {
    return planet_look_up(setup, path, spar_setup_text(setup, "%s.%d", path, item), names, count);
}

static int read_partner(const planet_rules *r, spar_setup *setup, const char *row) {
    const char *names[PLAIN_PARTNERS + MAX_BIOMES] = {"plant", "animal", "mineral", "village",
                                                      "development"};
    memcpy(names + PLAIN_PARTNERS, r->biome_names, sizeof r->biome_names);
    const char *path = spar_setup_format(setup, "%s.with", row);
    int found = planet_look_up(setup, path, spar_setup_text(setup, "%s", path), names,
                               PLAIN_PARTNERS + r->biome_count);
    return found < PLAIN_PARTNERS ? spar_max(found, 0) : SET_BIOME + found - PLAIN_PARTNERS;
}

static void read_templates(reading *job) {
    spar_setup *setup = job->setup;
    job->template_count = spar_setup_count_within(setup, "symbioses", 0, MAX_TEMPLATES);
    for (int i = 0; i < job->template_count; i++) {
        planet_symbiosis *symbiosis = &job->templates[i];
        symbiosis->name = job->template_names[i] = spar_setup_key(setup, i, "symbioses");
        const char *row = spar_setup_format(setup, "symbioses.%s", symbiosis->name);
        symbiosis->where = spar_setup_choice(setup, "%s.where", row);
        symbiosis->range = symbiosis->where == ADJACENT ? 1 : job->r->symbiosis_range;
        symbiosis->partner = read_partner(job->r, setup, row);
        symbiosis->percent = spar_setup_int(setup, "%s.percent", row);
        symbiosis->most = spar_setup_int(setup, "%s.most", row);
    }
}

static void read_symbioses(reading *job, planet_species *species, const char *row) {
    const char *path = spar_setup_format(job->setup, "%s.symbioses", row);
    species->symbiosis_count = spar_setup_count_within(job->setup, path, 0, MAX_SYMBIOSES);
    species->watches = WATCH_ALWAYS;
    for (int i = 0; i < species->symbiosis_count; i++) {
        int found = read_item(job->setup, path, i, job->template_names, job->template_count);
        if (found == NONE) {
            return;
        }
        planet_symbiosis symbiosis = species->symbioses[i] = job->templates[found];
        species->watches |= 1 << symbiosis.partner;
        species->watches |= symbiosis.where == IN_VILLAGE ? WATCH_BORDER : 0;
        job->r->watched_anywhere |= symbiosis.where == ANYWHERE ? 1 << symbiosis.partner : 0;
    }
}

static void read_home(planet_rules *r, spar_setup *setup, int index, const char *row) {
    planet_species *species = &r->species[index];
    int home = planet_read_biome(r, setup, row);
    if ((home == NONE) == !spar_setup_count(setup, "%s.from", row)) {
        spar_setup_fail(setup, "%s: expected either a biome, or species that it comes from", row);
    } else if (home != NONE && r->biomes[home].species[species->kind]) {
        spar_setup_fail(setup, "%s.biome: %s already has a species of %s", row,
                        r->biome_names[home], planet_kind_names[species->kind]);
    } else if (home != NONE) {
        r->biomes[home].species[species->kind] = index;
        species->is_dormant = r->biomes[home].dormant == species->kind;
    }
}

static void read_row(reading *job, int index) {
    spar_setup *setup = job->setup;
    planet_species *species = &job->r->species[index];
    species->name = job->species_names[index - 1] = spar_setup_key(setup, index - 1, "species");
    const char *row = spar_setup_format(setup, "species.%s", species->name);
    species->kind = spar_setup_choice(setup, "%s.kind", row);
    species->main = spar_setup_int(setup, "%s.main", row);
    species->side = spar_setup_int(setup, "%s.side", row);
    species->awe = spar_setup_int(setup, "%s.awe", row);
    species->aura = spar_setup_int(setup, "%s.aura", row);
    if (species->aura && species->kind == MINERAL) {
        spar_setup_fail(setup, "%s.aura: a mineral makes neither natura nor danger", row);
    }
    species->futures =
        spar_setup_alloc(setup, (size_t)job->r->species_count, sizeof *species->futures);
    read_symbioses(job, species, row);
    read_home(job->r, setup, index, row);
}

/* Returns the aspects that would do, a bit for each. */
static int read_need(const planet_rules *r, spar_setup *setup, const char *path, int item) {
    enum { LOOSE = 2 + RESOURCES };
    static const int loose[LOOSE] = {0x15, 0x2a, 0x03, 0x0c, 0x30};
    const char *names[LOOSE + ASPECTS] = {"a", "b", "food", "wealth", "technology"};
    for (int aspect = 0; aspect < ASPECTS; aspect++) {
        names[LOOSE + aspect] = r->orders[FIRST_ASPECT_ORDER + aspect].name;
    }
    int found = spar_max(read_item(setup, path, item, names, LOOSE + ASPECTS), 0);
    return found < LOOSE ? loose[found] : 1 << (found - LOOSE);
}

static void add_future(planet_rules *r, planet_species *parent, planet_transmutation future) {
    int at = 0;
    for (; at < parent->future_count; at++) {
        int other = parent->futures[at].species;
        if (other == future.species) {
            return;
        }
        if (r->species[other].main < r->species[future.species].main) {
            break;
        }
    }
    memmove(parent->futures + at + 1, parent->futures + at,
            (size_t)(parent->future_count++ - at) * sizeof future);
    parent->futures[at] = future;
}

static void read_parents(reading *job, int index) {
    planet_rules *r = job->r;
    spar_setup *setup = job->setup;
    const char *row = spar_setup_format(setup, "species.%s", r->species[index].name);
    planet_transmutation future = {index, planet_read_element(r, setup, row)};
    future.consumes = planet_read_name(setup, row, "consumes", planet_kind_names, KINDS);
    const char *needs = spar_setup_format(setup, "%s.needs", row);
    for (int i = spar_setup_count_within(setup, needs, 0, MAX_NEEDS) - 1; i >= 0; i--) {
        future.needs[i] = read_need(r, setup, needs, i);
    }
    bool is_in_play = (future.element == NONE || r->variants.magic) &&
                      (future.consumes == NONE || r->variants.slots);
    const char *from = spar_setup_format(setup, "%s.from", row);
    for (int i = spar_setup_count(setup, "%s", from) - 1; i >= 0; i--) {
        int parent = 1 + read_item(setup, from, i, job->species_names, r->species_count);
        if (parent && r->species[parent].kind != r->species[index].kind) {
            spar_setup_fail(setup, "%s: %s is another kind of source", from,
                            r->species[parent].name);
        } else if (parent && is_in_play) {
            add_future(r, &r->species[parent], future);
        }
    }
}

void planet_read_species(planet_rules *r, spar_setup *setup) {
    reading job = {r, setup};
    read_templates(&job);
    r->species_count = spar_setup_count_within(setup, "species", 0, MAX_SPECIES);
    for (int index = 1; index <= r->species_count; index++) {
        read_row(&job, index);
    }
    for (int index = 1; index <= r->species_count && !spar_setup_failed(setup); index++) {
        read_parents(&job, index);
    }
}
