/* The calls by which an agent describes itself while it compiles. */
#include "core/engine/setup.h"
#include "core/player/agent.h"
#include "core/player/external_game.h"

static bool is_agent(spar_setup *setup) {
    if (!setup->agent) {
        spar_setup_fail(setup, "a game made a declaration that only an agent can make");
    }
    return setup->agent != NULL;
}

void spar_setup_memory(spar_setup *setup, size_t memory_size, size_t arena_size) {
    if (is_agent(setup)) {
        setup->agent->memory_size = memory_size;
        setup->agent->arena_size = arena_size;
    }
}

void spar_setup_budget(spar_setup *setup, int64_t iterations, int64_t steps) {
    if (!is_agent(setup)) {
        return;
    }
    setup->agent->max_iterations = iterations;
    setup->agent->max_steps = steps;
    if (spar_rules_are_external(setup->agent->rules)) {
        spar_setup_fail(setup,
                        "%s searches ahead, but " SPAR_CANNOT_CLONE
                        ". Use a script, such as one that spar discover finds",
                        setup->agent->type.table.name);
    }
}

void spar_setup_unrepeatable(spar_setup *setup) {
    if (is_agent(setup)) {
        setup->agent->is_unrepeatable = true;
    }
}

void spar_setup_shortsighted(spar_setup *setup) {
    if (is_agent(setup)) {
        setup->agent->is_shortsighted = setup->agent->rules->game->shortsighted_action != NULL;
    }
}

const char *spar_setup_folder(spar_setup *setup) {
    spar_path folder = spar_path_absolute(is_agent(setup) ? setup->agent->folder : ".");
    return spar_setup_format(setup, "%s", folder.text);
}

void spar_setup_depend(spar_setup *setup, const char *path) {
    if (!is_agent(setup)) {
        return;
    }
    spar_path file = spar_path_join(setup->agent->folder, path);
    if (!spar_path_is_file(file.text)) {
        return;
    }
    uint64_t hash = 0;
    spar_error error;
    if (!spar_hash_file(file.text, &hash, &error)) {
        spar_setup_fail(setup, "%s", error.message);
        return;
    }
    spar_setup_depend_hash(setup, path, hash);
}

void spar_setup_depend_hash(spar_setup *setup, const char *name, uint64_t hash) {
    if (is_agent(setup) &&
        json_object_set_new(setup->agent->files, name, json_string(spar_hash_format(hash).text))) {
        spar_setup_fail(setup, "out of memory");
    }
}
