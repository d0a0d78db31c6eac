/* A game's parameters from the places where users keep them. */
#ifndef SPAR_PARAM_FILES_H
#define SPAR_PARAM_FILES_H

#include "core/params.h"

/* `source` is an object, the path of a JSON or CSV file, or a list of those. */
bool spar_params_read(spar_params *params, json_t *source, const char *folder, spar_error *error);
bool spar_params_read_file(spar_params *params, const char *path, spar_error *error);

/* "PATH=VALUE" */
bool spar_params_assign(spar_params *params, const char *assignment, spar_error *error);

#endif
