#include "core/engine/plugin.h"

#include <stdlib.h>

#include "core/util/error.h"
#include "core/util/text.h"

static bool check_version(uint32_t version, spar_error *error) {
    return version <= SPAR_ABI_VERSION ||
           SPAR_FAIL(error,
                     "built for a newer spar (interface %u; this spar has %d). Update spar, or "
                     "build the plug-in again against this one",
                     version, SPAR_ABI_VERSION);
}

static bool adopt(void *to, size_t size, const void *from, spar_error *error) {
    uint32_t head[2];
    memcpy(head, from, sizeof head);
    if (head[0] < sizeof head || head[1] == 0) {
        return SPAR_FAIL(error, "a table does not begin with SPAR_TABLE");
    }
    if (!check_version(head[1], error)) {
        return false;
    }
    memset(to, 0, size);
    memcpy(to, from, head[0] < size ? head[0] : size);
    return true;
}

static bool check_name(const char *name, spar_error *error) {
    return (name && spar_is_name(name)) ||
           SPAR_FAIL(error, "a table needs a name of letters, digits and underscores");
}

bool spar_game_adopt(spar_game *to, const spar_game *from, spar_error *error) {
    if (!adopt(to, sizeof *to, from, error) || !check_name(to->name, error)) {
        return false;
    }
    to->help = to->help ? to->help : "";
    return (to->compile && to->legal && to->apply && to->result) ||
           SPAR_FAIL(error, "the game %s needs compile, legal, apply and result", to->name);
}

bool spar_agent_adopt(spar_agent_type *to, const spar_agent_type *from, spar_error *error) {
    if (!adopt(to, sizeof *to, from, error) || !check_name(to->name, error)) {
        return false;
    }
    to->help = to->help ? to->help : "";
    return to->act || SPAR_FAIL(error, "the agent %s needs act", to->name);
}

static void find_tables(spar_plugin *plugin, void *handle) {
    plugin->games = spar_library_symbol(handle, "spar_plugin_games");
    plugin->agents = spar_library_symbol(handle, "spar_plugin_agents");
}

/* A newer plug-in may call functions that this spar lacks. Its version is then the more useful
 * thing to report. */
static void blame_version(void *handle, spar_error *error) {
    spar_plugin plugin = {0};
    find_tables(&plugin, handle);
    if (plugin.games) {
        check_version(plugin.games[0]->version, error);
    } else if (plugin.agents) {
        check_version(plugin.agents[0]->version, error);
    }
}

spar_plugin *spar_plugin_open(const char *path, spar_error *error) {
    spar_plugin *plugin = calloc(1, sizeof *plugin);
    if (!plugin) {
        spar_error_set(error, "out of memory");
        return NULL;
    }
    if (spar_path_is_lua(path)) {
        plugin->path = spar_path_absolute(path);
        plugin->source = spar_source_open(plugin->path.text, false, error);
        if (!plugin->source) {
            free(plugin);
            return NULL;
        }
        plugin->fingerprint = plugin->source->fingerprint;
        return plugin;
    }
    plugin->library = spar_library_open(path, blame_version, error);
    if (!plugin->library) {
        free(plugin);
        return NULL;
    }
    plugin->path = plugin->library->path;
    plugin->fingerprint = spar_hash_format(plugin->library->hash);
    plugin->snapshot = plugin->library->snapshot;
    find_tables(plugin, plugin->library->handle);
    if (!plugin->games && !plugin->agents) {
        spar_error_set(error, "%s: it has no SPAR_EXPORT_GAME or SPAR_EXPORT_AGENT", path);
        spar_plugin_close(plugin);
        return NULL;
    }
    return plugin;
}

void spar_plugin_close(spar_plugin *plugin) {
    if (plugin) {
        spar_library_close(plugin->library);
        spar_source_close(plugin->source);
        free(plugin);
    }
}
