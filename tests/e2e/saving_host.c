/* A host, linked with a frozen plugin.c.
 * `host save` plays part of a match and saves it in the current folder. `host load` plays it out.
 */
#include <stdio.h>
#include <stdlib.h>

#include <spar/spar.h>

extern const spar_game *const spar_plugin_games[];
extern const spar_agent_type *const spar_plugin_agents[];

static const char *const specs[] = {"peek", "mcts:iterations=8"};
static const char *const player_files[] = {"own.player", "mcts.player"};

static spar_error error;

static void require(bool holds) {
    if (!holds) {
        fprintf(stderr, "host: %s\n", error.message);
        exit(1);
    }
}

static void write_file(const char *name, spar_text *bytes) {
    FILE *file = fopen(name, "wb");
    spar_error_set(&error, "cannot write %s", name);
    require(file && fwrite(bytes->data, bytes->length, 1, file) == 1 && fclose(file) == 0);
    spar_text_free(bytes);
}

static void read_file(const char *name, spar_text *bytes) {
    static char block[1 << 16];
    FILE *file = fopen(name, "rb");
    spar_error_set(&error, "cannot read %s", name);
    require(file != NULL);
    spar_text_free(bytes);
    spar_text_append(bytes, block, fread(block, 1, sizeof block, file));
    fclose(file);
}

static void count_event(void *context, const spar_event *event) {
    ++*(int *)context;
}

/* Seat 1 is left in the middle of a thought. */
static void save(const spar_rules *rules, spar_state *state, spar_player **players) {
    spar_state_start(rules, state, 7, NULL);
    spar_player_start(players[0], 0, 7);
    spar_player_start(players[1], 1, 7);
    spar_state_apply(rules, state, spar_player_think(players[0], state, 0), NULL);
    spar_player_think(players[1], state, 1);
    spar_text bytes = {0};
    spar_rules_save(rules, &bytes);
    write_file("rules.json", &bytes);
    spar_state_save(rules, state, &bytes);
    write_file("coins.state", &bytes);
    for (int seat = 0; seat < 2; seat++) {
        spar_player_save(players[seat], &bytes);
        write_file(player_files[seat], &bytes);
    }
}

static void load(const spar_rules *rules, spar_state *state, spar_player **players) {
    spar_text bytes = {0};
    read_file("coins.state", &bytes);
    require(spar_state_restore(rules, state, bytes.data, bytes.length, &error));
    for (int seat = 0; seat < 2; seat++) {
        read_file(player_files[seat], &bytes);
        require(spar_player_restore(players[seat], bytes.data, bytes.length, &error));
    }
    spar_text_free(&bytes);
    printf("tick %d, seats %d and %d, own iterations %d\n", state->ticks, players[0]->seat,
           players[1]->seat, (int)players[0]->iterations);
    int calls = 0;
    spar_events events = {.listen = count_event, .context = &calls};
    while (!spar_state_is_over(state)) {
        spar_action action = spar_player_think(players[state->mover], state, 0);
        spar_error_set(&error, "seat %d forfeits", state->mover);
        require(action >= 0);
        spar_player_observe(players[0], state, action);
        spar_player_observe(players[1], state, action);
        spar_state_apply(rules, state, action, &events);
    }
    int64_t points = 0;
    spar_state_metrics(rules, state, 0, &points);
    printf("%d more calls, own points %d\n", calls, (int)points);
}

int main(int argc, char **argv) {
    bool saves = argc > 1 && strcmp(argv[1], "save") == 0;
    spar_registry *registry = spar_registry_new(&error);
    require(registry && spar_registry_add_game(registry, spar_plugin_games[0], &error) &&
            spar_registry_add_agent(registry, spar_plugin_agents[0], &error));
    spar_text json = {0};
    if (!saves) {
        read_file("rules.json", &json);
    }
    spar_rules *rules =
        saves ? spar_rules_new(registry, "coins", "{\"tosses\": 6, \"stakes\": \"high\"}", &error)
              : spar_rules_load(registry, json.data, &error);
    spar_text_free(&json);
    require(rules != NULL);
    spar_state *state = spar_state_new(rules);
    require(state != NULL);
    spar_agent *agents[2];
    spar_player *players[2];
    for (int seat = 0; seat < 2; seat++) {
        agents[seat] = spar_agent_new(rules, specs[seat], &error);
        players[seat] = agents[seat] ? spar_player_new(agents[seat], &error) : NULL;
        require(players[seat] != NULL);
    }
    (saves ? save : load)(rules, state, players);
    for (int seat = 0; seat < 2; seat++) {
        spar_player_free(players[seat]);
        spar_agent_free(agents[seat]);
    }
    free(state);
    spar_rules_free(rules);
    spar_registry_free(registry);
    return 0;
}
