/* A game's parameters from the places where users keep them. */
#ifndef SPAR_PARAM_FILES_H
#define SPAR_PARAM_FILES_H

#include "core/params.h"
#include "tournaments/config/sheet.h"

/* `source` is an object, the path of a JSON or CSV file, or a list of those. */
bool spar_params_read(spar_params *params, json_t *source, const char *folder, spar_error *error);
bool spar_params_read_file(spar_params *params, const char *path, spar_error *error);

/* CSV with the columns `parameter` and `value`, or a keyed table with a row for each key. */
bool spar_params_read_sheet(spar_params *params, const char *bytes, size_t count,
                            spar_error *error);

/* "PATH=VALUE" */
bool spar_params_assign(spar_params *params, const char *assignment, spar_error *error);

bool spar_params_set_cell(spar_params *params, const char *path, const char *cell, char separator,
                          spar_error *error);

/* Columns that hold remarks, and no parameter. */
#define SPAR_REMARK_COLUMNS "|note|notes|comment|comments|help|description"

#endif
