/* JSON Schemas (draft 7, which editors know best) for the files that users write. */
#ifndef SPAR_SCHEMA_H
#define SPAR_SCHEMA_H

#include "core/engine/registry.h"

/* An object of schemas: "tournament", "agent", "script", "personality", and "<game>.params" for
 * each game. It is NULL if the table of some game or agent is faulty. */
json_t *spar_schemas_new(const spar_registry *registry, spar_error *error);

#endif
