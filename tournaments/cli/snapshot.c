#include <stdio.h>
#include <unistd.h>

#include "core/snapshot.h"
#include "core/text.h"
#include "tournaments/cli/cli.h"
#include "tournaments/cli/home.h"
#include "tournaments/system/disk.h"

static const spar_agent_entry *find_agent(spar_call *call, const char *name) {
    const spar_agent_entry *agent = spar_registry_agent(call->registry, name);
    spar_nearest nearest = {.wanted = name};
    for (const spar_agent_entry *other = call->registry->agents; other; other = other->next) {
        spar_nearest_offer(&nearest, other->table.name);
    }
    if (!agent) {
        spar_error_unknown(&call->error, "agent type", &nearest);
        spar_error_set(
            &call->error,
            "%s. A snapshot freezes code: give options when it plays, and freeze a script "
            "by copying its file",
            call->error.message);
    }
    return agent;
}

/* The build links each bundled agent alone as well, from the very objects that are in this program.
 */
static spar_path library_of(const spar_agent_entry *agent) {
    if (agent->plugin) {
        return spar_path_join(".", agent->plugin);
    }
    spar_path name;
    snprintf(name.text, sizeof name.text, "agents/%s.so", agent->module);
    return spar_program_part(name.text);
}

static bool holds_one_agent(const char *path, spar_error *error) {
    spar_plugin *library = spar_plugin_open(path, error);
    bool ok =
        library && ((library->agents && !library->agents[1]) ||
                    SPAR_FAIL(error, "%s holds several agents, and a snapshot is of one", path));
    spar_plugin_close(library);
    return ok;
}

static bool check_target(spar_call *call, const char *target) {
    if (!spar_string_ends(target, ".so")) {
        return SPAR_FAIL(&call->error, "%s: expected a name that ends in .so", target);
    }
    return access(target, F_OK) != 0 || spar_call_value(call, "force") ||
           SPAR_FAIL(&call->error, "%s exists already; add --force to replace it", target);
}

static spar_exit run(spar_call *call) {
    const char *target = call->words[1];
    const spar_agent_entry *agent = find_agent(call, call->words[0]);
    spar_path source = agent ? library_of(agent) : (spar_path){""};
    if (!agent || !check_target(call, target) || !holds_one_agent(source.text, &call->error)) {
        return SPAR_EXIT_BAD_INPUT;
    }
    spar_text bytes = {0};
    spar_path folder = spar_path_folder(target);
    bool ok = spar_file_read_bytes(source.text, (size_t)1 << 30, &bytes, &call->error) &&
              (agent->snapshot || spar_snapshot_add(call->registry, agent, &bytes, &call->error)) &&
              spar_folder_make(folder.text, &call->error) &&
              spar_file_replace(target, &bytes, &call->error);
    spar_text_free(&bytes);
    if (ok) {
        printf("Wrote %s. Use that path as an agent, with options after a colon.\n", target);
    }
    return ok ? SPAR_EXIT_DONE : SPAR_EXIT_CANNOT_GO_ON;
}

static const spar_flag flags[] = {{"force", .help = "replace the file if it exists"}, {0}};

const spar_command spar_snapshot_command = {
    "snapshot",
    "AGENT FILE.so",
    2,
    2,
    "Freeze an agent, with the defaults that games give it, to play against later.",
    "spar snapshot mcts snapshots/mcts1.so",
    flags,
    run,
};
