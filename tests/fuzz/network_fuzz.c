/* A network that loads gives chances that add up to 1, and is the same once written and read. */
#include <math.h>
#include <stdlib.h>

#include "core/network/network_file.h"
#include "core/util/text.h"
#include "tests/fuzz/fuzz.h"

static void check_chances(const spar_network *network, const spar_rules *rules) {
    spar_state *state = spar_state_new(rules);
    void *memory = calloc(1, spar_pass_size(network));
    MUST(state && memory);
    spar_state_start(rules, state, 1, NULL);
    spar_pass *pass = spar_pass_in(memory, network);
    int moves = network->encoding.moves;
    for (int i = 0; i < moves; i++) {
        pass->outputs.places[i] = i;
    }
    spar_pass_read(pass, rules, state);
    spar_pass_forward(pass, &pass->inputs, moves);
    spar_softmax(pass->outputs.values, moves, network->temperature);
    float sum = 0;
    for (int i = 0; i < moves; i++) {
        MUST(pass->outputs.values[i] >= 0);
        sum += pass->outputs.values[i];
    }
    MUST(fabsf(sum - 1) < 0.001F);
    free(memory);
    free(state);
}

static void check_round_trip(const spar_network *network, const spar_rules *rules,
                             spar_arena *arena) {
    spar_auto_text first = {0};
    spar_auto_text second = {0};
    spar_network again;
    spar_error error;
    spar_network_write(network, rules, &first);
    MUST(spar_network_read(&again, rules, &first, arena, &error));
    spar_network_write(&again, rules, &second);
    MUST(first.length == second.length && memcmp(first.data, second.data, first.length) == 0);
}

bool fuzz_one(const spar_text *input) {
    const spar_rules *rules = fuzz_tournament()->variants[0].rules;
    spar_arena arena = {0};
    spar_network network;
    spar_error error = {""};
    bool is_accepted = spar_network_read(&network, rules, input, &arena, &error);
    if (is_accepted) {
        check_chances(&network, rules);
        check_round_trip(&network, rules, &arena);
    }
    spar_arena_free(&arena);
    return is_accepted || fuzz_refused(&error);
}
