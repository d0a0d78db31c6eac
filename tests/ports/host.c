/* Plays one agent in every seat of a game, through the public interface alone, and prints hashes
 * that must be the same on every system:
 *   host GAME SPEC [SPEC ...]
 * On Windows the words come as UTF-16, so that a path may hold any name. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <spar/spar.h>

enum { SEEDS = 2, SLICE = 7, SAVED_EVERY = 16 };

static spar_error error;

static void require(bool holds) {
    if (!holds) {
        fprintf(stderr, "host: %s\n", error.message);
        exit(1);
    }
}

/* Play goes on from the restored state and player. */
static void save_and_restore(const spar_rules *rules, spar_state *state, spar_player *player) {
    spar_text bytes = {0};
    spar_state_save(rules, state, &bytes);
    size_t split = bytes.length;
    spar_player_save(player, &bytes);
    require(spar_state_restore(rules, state, bytes.data, split, &error) &&
            spar_player_restore(player, bytes.data + split, bytes.length - split, &error));
    spar_text_free(&bytes);
}

static void play(const spar_rules *rules, spar_player **players, uint64_t seed) {
    spar_state *state = spar_state_new(rules);
    require(state != NULL);
    spar_state_start(rules, state, seed, NULL);
    for (int seat = 0; seat < rules->seats; seat++) {
        spar_player_start(players[seat], seat, seed);
    }
    int thoughts = 0;
    while (!spar_state_is_over(state)) {
        if (++thoughts % SAVED_EVERY == 0) {
            save_and_restore(rules, state, players[state->mover]);
        }
        spar_action action = spar_player_think(players[state->mover], state, SLICE);
        require(action != SPAR_NO_ACTION);
        if (action != SPAR_THINKING) {
            for (int seat = 0; seat < rules->seats; seat++) {
                spar_player_observe(players[seat], state, action);
            }
            spar_state_apply(rules, state, action, NULL);
        }
    }
    printf("h%016" PRIx64 " after %d thoughts\n", spar_state_hash(rules, state), thoughts);
    spar_state_free(state);
}

static int run(int count, char **words) {
    spar_registry *registry = spar_registry_new(&error);
    require(registry != NULL);
    spar_rules *rules = spar_rules_new(registry, words[1], NULL, &error);
    require(rules != NULL);
    for (int i = 2; i < count; i++) {
        spar_agent *agent = spar_agent_new(rules, words[i], &error);
        require(agent != NULL);
        spar_player *players[SPAR_MAX_SEATS] = {0};
        for (int seat = 0; seat < rules->seats; seat++) {
            players[seat] = spar_player_new(agent, &error);
            require(players[seat] != NULL);
        }
        for (uint64_t seed = 1; seed <= SEEDS; seed++) {
            play(rules, players, seed);
        }
        for (int seat = 0; seat < rules->seats; seat++) {
            spar_player_free(players[seat]);
        }
        spar_agent_free(agent);
    }
    spar_rules_free(rules);
    spar_registry_free(registry);
    return 0;
}

#ifdef _WIN32
#include <windows.h>

int wmain(int count, wchar_t **wide) {
    enum { MOST_WORDS = 32, WORD_BYTES = 1024 };
    static char texts[MOST_WORDS][WORD_BYTES];
    char *words[MOST_WORDS] = {0};
    require(count <= MOST_WORDS);
    for (int i = 0; i < count; i++) {
        words[i] = texts[i];
        require(WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, texts[i], WORD_BYTES, NULL, NULL));
    }
    return run(count, words);
}
#else
int main(int count, char **words) {
    return run(count, words);
}
#endif
