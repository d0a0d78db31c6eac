#include "tournaments/replay/event_names.h"

#include <stdlib.h>
#include <string.h>

#include "core/engine/rules.h"
#include "core/util/text.h"
#include "tournaments/util/json_rows.h"
#include "tournaments/util/system.h"

/* Cuts up `list`. A table that has no rows adds no names. */
static json_t *expand(const spar_rules *rules, char *list) {
    json_t *names = spar_need(json_array());
    for (char *name; (name = strsep(&list, "|"));) {
        if (!spar_string_ends(name, ".*")) {
            json_array_append_new(names, json_string(name));
            continue;
        }
        name[strlen(name) - strlen(".*")] = '\0';
        spar_json_add_keys(names, json_object_get(spar_rules_inner(rules)->params.rows, name));
    }
    return names;
}

json_t *spar_event_names(const spar_rules *rules, int event) {
    json_t *fields = spar_need(json_object());
    char *help = spar_need(strdup(spar_rules_help(rules, SPAR_EVENTS, event)));
    for (char *rest = help; strsep(&rest, "`") && rest;) {
        char *list = strsep(&rest, "`");
        const char *field = strsep(&list, ":");
        if (list) {
            json_object_set_new(fields, field, expand(rules, list));
        }
    }
    free(help);
    return fields;
}
