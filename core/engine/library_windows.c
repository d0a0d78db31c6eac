/* Plug-ins are ELF files, so on Windows a host compiles its games and agents in. */
#include "core/engine/library.h"
#include "core/util/error.h"

spar_library *spar_library_open(const char *path, spar_library_diagnosis *diagnose,
                                spar_error *error) {
    spar_error_set(error,
                   "%s: plug-ins load only on Linux. Compile its source into your program, and add "
                   "it with spar_registry_add_game or spar_registry_add_agent",
                   path);
    return NULL;
}

void spar_library_close(spar_library *library) {
}

const void *spar_library_symbol(void *handle, const char *name) {
    return NULL;
}
