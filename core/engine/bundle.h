/* What the build compiles in. core/cmake/bundle.cmake writes the definitions. */
#ifndef SPAR_CORE_BUNDLE_H
#define SPAR_CORE_BUNDLE_H

#include "spar/agent.h"

/* Each list ends with a zeroed entry. A fingerprint is a hash of the sources. */

typedef struct spar_bundled_games {
    const spar_game *const *tables;
    const char *fingerprint;
} spar_bundled_games;

typedef struct spar_bundled_agents {
    const spar_agent_type *const *tables;
    const char *fingerprint;
    const char *module; /* The file or folder in agents/, without ".c". */
} spar_bundled_agents;

typedef struct spar_asset {
    const char *path; /* From the top of the source tree. */
    const char *bytes;
    size_t size;
} spar_asset;

extern const spar_bundled_games spar_bundle_games[];
extern const spar_bundled_agents spar_bundle_agents[];
extern const spar_asset spar_bundle_assets[];
extern const char spar_core_fingerprint[];

#endif
