/* A game's own main loop with a spar agent as its NPC. It is both C and C++.
 *
 * The NPC thinks for a slice of each frame. On the frame given as the argument, the game is saved
 * to a file, everything is torn down, and play goes on from that file. */
#include <stdio.h>
#include <stdlib.h>

#include <spar/spar.h>

enum { PLAYER_SEAT = 0, NPC_SEAT = 1, SEED = 7, ITERATIONS_A_FRAME = 50 };

static const char npc_json[] = "{\"type\": \"mcts\", \"options\": {\"iterations\": 400}}";
static const char save_file[] = "host.save";

typedef struct world {
    spar_registry *registry;
    spar_rules *rules;
    spar_agent *agent;
    spar_player *npc;
    spar_state *state;
    spar_action *actions;
} world;

static spar_error error;

static void require(bool holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "host: cannot %s. %s\n", what, error.message);
        exit(1);
    }
}

static void open_world(world *w) {
    w->registry = spar_registry_new(&error);
    require(w->registry != NULL, "start spar");
    /* A studio adds its own game here, with spar_registry_add_game. */
    w->rules = spar_rules_new(w->registry, "connect_four", "{\"opening_moves\": 2}", &error);
    require(w->rules != NULL, "compile the rules");
    w->agent = spar_agent_new(w->rules, npc_json, &error);
    require(w->agent != NULL, "compile the agent");
    w->npc = spar_player_new(w->agent, &error);
    w->state = spar_state_new(w->rules);
    w->actions = (spar_action *)malloc((size_t)w->rules->max_actions * sizeof(spar_action));
    require(w->npc && w->state && w->actions, "get memory");
}

static void close_world(world *w) {
    free(w->actions);
    spar_state_free(w->state);
    spar_player_free(w->npc);
    spar_agent_free(w->agent);
    spar_rules_free(w->rules);
    spar_registry_free(w->registry);
}

/* The file holds the length of the saved state, the state, and then the NPC. */
static void save(const world *w) {
    spar_text bytes = {NULL, 0, 0, false};
    spar_state_save(w->rules, w->state, &bytes);
    uint64_t split = bytes.length;
    spar_player_save(w->npc, &bytes);
    FILE *file = fopen(save_file, "wb");
    require(file && !bytes.failed && fwrite(&split, sizeof split, 1, file) == 1 &&
                fwrite(bytes.data, 1, bytes.length, file) == bytes.length && fclose(file) == 0,
            "save");
    spar_text_free(&bytes);
}

static void load(world *w) {
    FILE *file = fopen(save_file, "rb");
    uint64_t split = 0;
    require(file && fread(&split, sizeof split, 1, file) == 1, "open the save");
    spar_text bytes = {NULL, 0, 0, false};
    char block[4096];
    for (size_t count = 1; count > 0;) {
        count = fread(block, 1, sizeof block, file);
        spar_text_append(&bytes, block, count);
    }
    fclose(file);
    require(split <= bytes.length &&
                spar_state_restore(w->rules, w->state, bytes.data, split, &error),
            "load the state");
    require(spar_player_restore(w->npc, bytes.data + split, bytes.length - split, &error),
            "load the NPC");
    spar_text_free(&bytes);
}

/* Stands in for the keyboard. */
static spar_action read_input(const world *w) {
    int count = spar_state_legal(w->rules, w->state, w->actions);
    return w->actions[w->state->ticks * 3 % count];
}

static void run_frame(world *w) {
    spar_action action = w->state->mover == NPC_SEAT
                             ? spar_player_think(w->npc, w->state, ITERATIONS_A_FRAME)
                             : read_input(w);
    require(action != SPAR_NO_ACTION, "get an action from the NPC");
    if (action != SPAR_THINKING) {
        printf("seat %d plays %s\n", w->state->mover,
               spar_rules_name(w->rules, SPAR_ACTIONS, action));
        spar_player_observe(w->npc, w->state, action);
        spar_state_apply(w->rules, w->state, action, NULL);
    }
}

int main(int argc, char **argv) {
    long save_frame = argc > 1 ? strtol(argv[1], NULL, 10) : -1;
    world w;
    open_world(&w);
    spar_state_start(w.rules, w.state, SEED, NULL);
    spar_player_start(w.npc, NPC_SEAT, SEED);

    long frame = 0;
    for (; !spar_state_is_over(w.state); frame++) {
        if (frame == save_frame) {
            save(&w);
            close_world(&w);
            open_world(&w);
            load(&w);
        }
        run_frame(&w);
    }

    spar_result results[SPAR_MAX_SEATS];
    spar_state_results(w.rules, w.state, results);
    spar_player_finish(w.npc, &results[NPC_SEAT]);
    printf("%s after %ld frames\n",
           results[PLAYER_SEAT].outcome == SPAR_LOSS ? "the NPC wins" : "the NPC does not win",
           frame);
    close_world(&w);
    return 0;
}
