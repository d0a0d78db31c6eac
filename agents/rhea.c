/* The rolling horizon evolutionary algorithm (RHEA). An individual is a sequence of the seat's
 * own moves, between which other seats play as in a rollout, and
 *
 *     fitness = sum over the generation's samples of evaluate(rollout(sequence, sample))
 *
 * A generation keeps the fittest (elitism), and breeds the rest by tournaments of two, uniform
 * crossover and mutation. The first move of the fittest is played, and the rest of it seeds the
 * next decision (the shift buffer).
 *
 * Perez, Samothrakis, Lucas and Rohlfshagen, "Rolling Horizon Evolution versus Tree Search for
 * Navigation in Single-Player Real-Time Games", 2013. The shift buffer is in Gaina, Lucas and
 * Perez-Liebana, "Rolling Horizon Evolution Enhancements in General Video Game Playing", 2017. */
#include "commitment.h"
#include "ranking.h"
#include "simulation.h"

/* A mutation rate is kept as a count out of this many. */
enum { CERTAIN = 1 << 20 };

typedef struct settings {
    search_options lookahead;
    int iterations;
    int population;
    int length;
    int samples;
    int mutation;
    bool reuses;
} settings;

/* The arena holds two generations. Only one is alive, and the other is room to breed into. */
typedef struct progress {
    spar_rng samples;
    commitment last;
    int32_t iterations;
    int32_t generation;
    int32_t has_shifted; /* The first individual is what is left of the last decision's best. */
    int32_t unused;
} progress;

typedef struct individual {
    double total;
    int64_t tries;
    move genes[]; /* One that is blank or not on offer is drawn anew when it is played. */
} individual;

static const move blank = {SPAR_NO_ACTION, {NO_PLAN, SPAR_ANY_TARGET}};

static const spar_param options[] = {
    {"iterations", SPAR_INT, "1000", 1, MAX_ITERATIONS, .help = "Simulations for each decision."},
    {"population", SPAR_INT, "8", 2, 1000, .help = "Sequences in a generation."},
    {"length", SPAR_INT, "6", 1, 1000, .help = "The seat's own moves in a sequence."},
    {"samples", SPAR_INT, "8", 1, 10000, .help = "Simulations of each sequence in a generation."},
    {"mutation", SPAR_REAL, "0.3", 0, 1, .help = "The chance that a child's move is drawn anew."},
    {"reuse", SPAR_BOOL, "true", .help = "Start from the rest of the last decision's sequence."},
    SEARCH_OPTIONS,
    {0},
};

static size_t individual_size(const settings *own) {
    return (sizeof(individual) + (size_t)own->length * sizeof(move) + 7) / 8 * 8;
}

static size_t arena_size(const settings *own) {
    return 2 * (size_t)own->population * individual_size(own);
}

static void compile(void *data, const spar_rules *rules, spar_setup *setup) {
    settings *own = data;
    own->lookahead = search_options_read(rules, setup);
    own->iterations = spar_setup_int(setup, "iterations");
    own->population = spar_setup_int(setup, "population");
    own->length = spar_setup_int(setup, "length");
    own->samples = spar_setup_int(setup, "samples");
    own->mutation = spar_setup_fixed(setup, CERTAIN, "mutation");
    own->reuses = spar_setup_bool(setup, "reuse");
    if (spar_setup_failed(setup)) {
        return;
    }
    /* A short budget buys fewer samples, and one that ends within a generation drops that one. */
    int affordable = own->iterations / own->population;
    own->samples = spar_clamp(affordable, 1, own->samples);
    if (affordable) {
        own->iterations -= own->iterations % (own->population * own->samples);
    }
    spar_setup_memory(setup, sizeof(progress), arena_size(own));
    spar_setup_budget(setup, own->iterations, 0);
}

static individual *member(const spar_player *player, int generation, int index) {
    const settings *own = player->settings;
    size_t place = (size_t)(generation % 2) * own->population + index;
    return (individual *)((char *)player->arena + place * individual_size(own));
}

/* A plan stays the same move while its next action changes. */
static bool is_same_move(const move *one, const move *other) {
    return one->plan.kind == other->plan.kind &&
           (one->plan.kind == NO_PLAN ? one->action == other->action
                                      : one->plan.target == other->plan.target);
}

static move repair_gene(const move *gene, const move_list *choices) {
    for (int i = 0; gene->action != SPAR_NO_ACTION && i < choices->count; i++) {
        move offered = move_at(choices, i);
        if (is_same_move(gene, &offered)) {
            return offered;
        }
    }
    return move_at(choices, spar_rng_below(&choices->player->rng, choices->count));
}

static void play_sequence(simulation *sim, individual *tried) {
    spar_player *player = sim->player;
    const settings *own = player->settings;
    for (int played = 0; played < own->length && simulation_is_live(sim);) {
        if (sim->state->mover != player->seat) {
            simulation_play_policy(sim);
            continue;
        }
        move_list choices = list_moves(player, &own->lookahead, sim->state);
        if (!choices.count) {
            spar_state_end(sim->state, SPAR_GAME_FAULT);
            return;
        }
        move *gene = &tried->genes[played++];
        move chosen = repair_gene(gene, &choices);
        /* Later samples must not rewrite the sequence that the earlier ones played. */
        if (!tried->tries || gene->action == SPAR_NO_ACTION) {
            *gene = chosen;
        }
        simulation_play(sim, &chosen);
    }
}

static individual *fittest(const spar_player *player, int generation) {
    const settings *own = player->settings;
    individual *best = member(player, generation, 0);
    for (int i = 1; i < own->population; i++) {
        individual *next = member(player, generation, i);
        if (next->tries && next->total > best->total) {
            best = next;
        }
    }
    return best;
}

static const individual *tournament_select(spar_player *player, int generation) {
    const settings *own = player->settings;
    individual *one = member(player, generation, spar_rng_below(&player->rng, own->population));
    individual *other = member(player, generation, spar_rng_below(&player->rng, own->population));
    return other->total > one->total ? other : one;
}

/* The fittest lives on as it is. Each other child takes each move from one of two parents. */
static void breed(spar_player *player) {
    const settings *own = player->settings;
    progress *search = player->memory;
    int old = search->generation++;
    for (int i = 0; i < own->population; i++) {
        individual *child = member(player, search->generation, i);
        bool is_elite = i == 0;
        const individual *mother = is_elite ? fittest(player, old) : tournament_select(player, old);
        const individual *father = is_elite ? mother : tournament_select(player, old);
        *child = (individual){0};
        for (int gene = 0; gene < own->length; gene++) {
            bool mutates = !is_elite && spar_rng_below(&player->rng, CERTAIN) < own->mutation;
            const individual *parent = spar_rng_below(&player->rng, 2) ? mother : father;
            child->genes[gene] = mutates ? blank : parent->genes[gene];
        }
    }
}

static void iterate(spar_player *player) {
    const settings *own = player->settings;
    progress *search = player->memory;
    if (search->iterations == (search->generation + 1) * own->population * own->samples) {
        breed(player);
    }
    individual *tried = member(player, search->generation, search->iterations % own->population);
    simulation sim = simulation_new(player, &own->lookahead);
    double values[SPAR_MAX_SEATS];
    simulation_sample(&sim, &search->samples, (uint32_t)(search->iterations / own->population));
    play_sequence(&sim, tried);
    simulation_roll_out(&sim);
    simulation_evaluate_leaf(&sim, values);
    tried->total += values[player->seat];
    tried->tries++;
    search->iterations++;
    player->iterations++;
}

static void begin_search(spar_player *player) {
    const settings *own = player->settings;
    progress *search = player->memory;
    size_t kept = search->has_shifted ? individual_size(own) : 0;
    player->arena_used = arena_size(own);
    memset((char *)player->arena + kept, 0, player->arena_used - kept);
    for (int i = search->has_shifted; i < own->population; i++) {
        for (int gene = 0; gene < own->length; gene++) {
            member(player, 0, i)->genes[gene] = blank;
        }
    }
    search->samples = spar_rng_split(&player->rng);
    search->iterations = search->generation = 0;
}

/* Moves the individual up by the move just made, to be the first of the next search. */
static void shift_buffer(spar_player *player, const individual *best) {
    const settings *own = player->settings;
    individual *shifted = member(player, 0, 0);
    memmove(shifted->genes, best->genes + 1, (size_t)(own->length - 1) * sizeof(move));
    shifted->genes[own->length - 1] = blank;
    *shifted = (individual){0};
    player->arena_used = individual_size(own);
}

static move choose(spar_player *player) {
    const settings *own = player->settings;
    progress *search = player->memory;
    ranking best = {player};
    for (int i = 0; i < own->population && member(player, search->generation, i)->tries; i++) {
        const individual *next = member(player, search->generation, i);
        double mean = next->total / (double)next->tries;
        ranking_offer(&best, (candidate){next->genes[0], next->total, mean, (uint32_t)next->tries});
    }
    shift_buffer(player, fittest(player, search->generation));
    search->has_shifted = own->reuses;
    return ranking_announce(&best);
}

static spar_action act(spar_player *player) {
    const settings *own = player->settings;
    progress *search = player->memory;
    if (!player->resumed) {
        bool is_new_move = !player->view->chain;
        spar_action obvious = commitment_follow(&search->last, player, &own->lookahead);
        if (obvious != SPAR_NO_ACTION) {
            if (is_new_move && search->has_shifted) {
                shift_buffer(player, member(player, 0, 0));
            }
            return obvious;
        }
        begin_search(player);
    }
    int end = slice_end(player, search->iterations, own->iterations);
    while (search->iterations < end) {
        iterate(player);
    }
    return end < own->iterations ? SPAR_THINKING : commitment_make(&search->last, choose(player));
}

static const spar_agent_type agent = {
    SPAR_TABLE(spar_agent_type),
    .name = "rhea",
    .help = "Evolves sequences of its own moves, and plays the first move of the best.",
    .act = act,
    .options = options,
    .settings_size = sizeof(settings),
    .compile = compile,
    .flags = SPAR_AGENT_PORTABLE_MEMORY,
    .layout = 1,
};

SPAR_EXPORT_AGENT(&agent);
