/* A network as a safetensors file, with the names and shapes that PyTorch gives its layers. */
#ifndef SPAR_CORE_NETWORK_FILE_H
#define SPAR_CORE_NETWORK_FILE_H

#include "core/network/network.h"
#include "core/util/arena.h"

#define SPAR_NETWORK_FORMAT "1"
enum { SPAR_MAX_NETWORK_BYTES = 256 << 20 };

/* Refuses one that is damaged, or was made for other rules. The weights come from the arena. */
bool spar_network_read(spar_network *network, const spar_rules *rules, const spar_text *bytes,
                       spar_arena *arena, spar_error *error);

void spar_network_write(const spar_network *network, const spar_rules *rules, spar_text *bytes);

#endif
