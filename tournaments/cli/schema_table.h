/* A parameter table as JSON Schema. */
#ifndef SPAR_SCHEMA_TABLE_H
#define SPAR_SCHEMA_TABLE_H

#include "core/params/params.h"

/* Adds a definition called `name` that takes the table's paths nested, dotted or in any mix of the
 * two, and those that it refers to. The values in `defaults` become suggestions. An option that
 * takes a script or a personality refers to the definition of that name. */
void spar_schema_define_table(json_t *definitions, const char *name, const spar_params *defaults);

/* The schema of a `sweep` over a table that has been defined under this name. */
json_t *spar_schema_sweep(const json_t *definitions, const char *name);

/* {"$ref": ...} for the definition of this name. */
json_t *spar_schema_ref(const char *format, ...) SPAR_PRINTF(1);

/* What spar_is_name accepts, as a regular expression. */
#define SPAR_NAME_PATTERN "[^\\x00-/:-@\\[-\\^`{-\\x7f]+"

#endif
