/* What lies behind a spar_agent. */
#ifndef SPAR_CORE_AGENT_H
#define SPAR_CORE_AGENT_H

#include "core/rules.h"
#include "core/spec.h"

/* The agent type that a script's name or path stands for, and the option that then holds it. */
#define SPAR_SCRIPT_TYPE "scripted"
#define SPAR_SCRIPT_OPTION "script"

struct spar_agent {
    const spar_rules *rules;
    const char *name;
    spar_agent_entry type;
    spar_plugin *library; /* Its own, if the spec named one. */
    const char *folder;

    spar_params options; /* With each script's JSON in place of its name. */
    json_t *origins;     /* A script option's path to the file that it came from. */
    json_t *files;       /* A file that it depends on to the hash of its content. */

    const void *settings;
    bool *banned_tags; /* NULL if it bans nothing. */
    size_t memory_size;
    size_t arena_size;
    int64_t max_iterations;
    int64_t max_steps;
    bool is_unrepeatable;
    spar_pool pool;
};

/* `value` is anything that spar_spec_read takes. */
spar_agent *spar_agent_build(const spar_rules *rules, json_t *value, const char *folder,
                             spar_error *error);

/* All that decides how the agent plays: {"name", "type", "options", "fingerprint", "files"}. */
json_t *spar_agent_describe(const spar_agent *agent);

/* The type's own options and then `ban`, or NULL if memory ran out. */
const spar_param *spar_agent_table(const spar_agent_type *type, spar_pool *pool);

/* Fills `options`: the table's defaults, the game's, the spec's, and then each script's JSON.
 * `script` is the name or path that stood for the type, or NULL. */
bool spar_agent_read_options(spar_agent *agent, const spar_spec *spec, const char *script,
                             spar_error *error);

#endif
