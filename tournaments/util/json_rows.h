/* Small helpers for the writers and readers of JSON files. */
#ifndef SPAR_JSON_ROWS_H
#define SPAR_JSON_ROWS_H

#include "core/util/json.h"

/* A member's number, or 0. */
double spar_json_get_number(const json_t *object, const char *key);
/* The list or the object under a key, which is made if it is not there. */
json_t *spar_json_list_at(json_t *object, const char *key);
json_t *spar_json_object_at(json_t *object, const char *key);

/* A list of the strings, which it does not check for UTF-8. */
json_t *spar_json_strings(const char *const *strings, int count);
/* Adds an object's keys to a list, which it returns. */
json_t *spar_json_add_keys(json_t *list, json_t *object);

/* The list of the words in "a|b|c". */
json_t *spar_json_choices(const char *choices);

/* The value to the nearest 1 / `scale`. NULL, which jansson leaves out, if it is not finite. */
json_t *spar_json_rounded(double value, double scale);

#endif
