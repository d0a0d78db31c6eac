/* Decides what each column of the file means. */
#include <ctype.h>

#include "core/util/text.h"
#include "tournaments/import/import_state.h"

#define ROLE_NAMES(id, flag, help, ...) {flag, {__VA_ARGS__}},
static const struct {
    const char *flag;
    const char *usual[3];
} roles[] = {SPAR_IMPORT_ROLES(ROLE_NAMES)};

const char *spar_role_flag(spar_role role) {
    return roles[role].flag;
}

static const char *skip_marks(const char *text) {
    while (*text && (*text == '_' || !spar_is_name_char(*text))) {
        text++;
    }
    return text;
}

static bool is_spelt_alike(const char *a, const char *b) {
    for (;; a++, b++) {
        a = skip_marks(a);
        b = skip_marks(b);
        if (!*a || tolower((unsigned char)*a) != tolower((unsigned char)*b)) {
            return !*a && !*b;
        }
    }
}

static int find_column(const spar_sheet *sheet, const char *name) {
    int found = SPAR_NO_COLUMN;
    for (int i = 0; *name && i < sheet->columns; i++) {
        if (strcasecmp(sheet->names[i], name) == 0 ||
            (found < 0 && *sheet->names[i] && is_spelt_alike(sheet->names[i], name))) {
            found = i;
        }
    }
    return found;
}

static int find_role(const spar_import_options *options, const spar_sheet *sheet, int role) {
    const char *given = options->columns[role];
    if (given) {
        return strcmp(given, "-") == 0 ? SPAR_NO_COLUMN : find_column(sheet, given);
    }
    int found = SPAR_NO_COLUMN;
    for (int i = 0; found < 0 && i < SPAR_COUNT(roles->usual) && roles[role].usual[i]; i++) {
        found = find_column(sheet, roles[role].usual[i]);
    }
    return found;
}

spar_header_fit spar_import_rate_header(void *state, const spar_sheet *sheet) {
    const spar_import_options *options = ((const spar_import_state *)state)->options;
    if (find_role(options, sheet, SPAR_ROLE_MATCH_ID) >= 0 &&
        find_role(options, sheet, SPAR_ROLE_AGENT) >= 0) {
        return SPAR_SURE_HEADER;
    }
    return sheet->columns >= 3 ? SPAR_POSSIBLE_HEADER : SPAR_NO_HEADER;
}

const char *spar_import_plain_name(spar_import_state *state, const char *text) {
    char *name = spar_take(&state->arena, strlen(text) + 1, 1);
    char *end = name;
    for (bool has_gap = false; *text; text++) {
        if (spar_is_name_char(*text)) {
            if (has_gap && end > name && end[-1] != '_' && *text != '_') {
                *end++ = '_';
            }
            *end++ = *text;
        }
        has_gap = !spar_is_name_char(*text);
    }
    return name;
}

static bool refuse_with_columns(const spar_sheet *sheet, spar_error *error) {
    spar_text names = {0};
    for (int i = 0; i < sheet->columns && names.length < 400; i++) {
        spar_text_add(&names, "%s%s", names.length ? ", " : "", sheet->names[i]);
    }
    spar_error_set(error, "%s. The header has: %s", error->message, spar_text_string(&names));
    spar_text_free(&names);
    return false;
}

static bool take_named(spar_import_state *state, const spar_sheet *sheet, int role,
                       const char *name, int *place, spar_error *error) {
    *place = find_column(sheet, name);
    if (*place < 0) {
        spar_error_set(error, "--%s: there is no column '%s'", roles[role].flag, name);
        return refuse_with_columns(sheet, error);
    }
    state->columns[*place].use = SPAR_AS_ROLE;
    return true;
}

/* A column that a flag has taken no longer means what its own name says. */
static bool bind_roles(spar_import_state *state, const spar_sheet *sheet, spar_error *error) {
    const char *const *given = state->options->columns;
    for (int role = 0; role < SPAR_ROLE_COUNT; role++) {
        state->places[role] = SPAR_NO_COLUMN;
        if (given[role] && strcmp(given[role], "-") != 0 &&
            !take_named(state, sheet, role, given[role], &state->places[role], error)) {
            return false;
        }
    }
    bool has_points = spar_import_has(state, SPAR_ROLE_POINTS);
    if (has_points && spar_import_has(state, SPAR_ROLE_RANK)) {
        return SPAR_FAIL(error, "give --points or --rank, not both");
    }
    for (int role = 0; role < SPAR_ROLE_COUNT; role++) {
        int place = given[role] ? SPAR_NO_COLUMN : find_role(state->options, sheet, role);
        if (place >= 0 && state->columns[place].use != SPAR_AS_ROLE &&
            !(has_points && role == SPAR_ROLE_RANK)) {
            state->places[role] = place;
            state->columns[place].use = SPAR_AS_ROLE;
        }
    }
    state->id_places[state->id_count++] = state->places[SPAR_ROLE_MATCH_ID];
    for (const char *const *name = state->options->more_ids; name && *name; name++) {
        if (state->id_count == SPAR_MOST_ID_COLUMNS) {
            return SPAR_FAIL(error, "--match-id: more than %d columns", SPAR_MOST_ID_COLUMNS);
        }
        if (!take_named(state, sheet, SPAR_ROLE_MATCH_ID, *name,
                        &state->id_places[state->id_count++], error)) {
            return false;
        }
    }
    return true;
}

static bool check_needed(const spar_import_state *state, const spar_sheet *sheet,
                         spar_error *error) {
    bool has_result = false;
    for (int role = SPAR_ROLE_SCORE; role <= SPAR_ROLE_RANK; role++) {
        has_result |= spar_import_has(state, (spar_role)role);
    }
    if (!spar_import_has(state, SPAR_ROLE_MATCH_ID)) {
        spar_error_set(error, "there is no column match_id. Name the one that a match's rows share "
                              "with --match-id");
    } else if (!spar_import_has(state, SPAR_ROLE_AGENT)) {
        spar_error_set(error, "there is no column agent. Each seat needs a row of its own, and "
                              "--agent names the column that says who played it");
    } else if (!has_result) {
        spar_error_set(error, "there is no column score. Name one with --score (0 to 1), --outcome "
                              "(win, draw, loss), --points (most wins) or --rank (1 wins)");
    } else {
        return true;
    }
    return refuse_with_columns(sheet, error);
}

static void keep_column(spar_import_state *state, spar_import_column *column) {
    static const struct {
        const char *prefix;
        spar_column_use use;
    } kinds[] = {{"metric_", SPAR_AS_METRIC},
                 {"uses_", SPAR_AS_TAG},
                 {"param_", SPAR_AS_PARAM},
                 {"", SPAR_AS_METRIC}};
    int kind = 0;
    while (!spar_string_starts(column->name, kinds[kind].prefix)) {
        kind++;
    }
    column->use = kinds[kind].use;
    column->kept_as = spar_import_plain_name(state, column->name + strlen(kinds[kind].prefix));
    if (!*column->kept_as) {
        column->use = SPAR_UNUSED;
        SPAR_NOTE(state, "The column '%s' is left out, since its name has no letter or digit.",
                  column->name);
    }
}

bool spar_import_bind(spar_import_state *state, const spar_sheet *sheet, spar_error *error) {
    state->separator = sheet->separator;
    state->column_count = sheet->columns;
    state->columns = spar_take(&state->arena, (size_t)sheet->columns, sizeof *state->columns);
    if (!bind_roles(state, sheet, error) || !check_needed(state, sheet, error)) {
        return false;
    }
    for (int i = 0; i < sheet->columns; i++) {
        spar_import_column *column = &state->columns[i];
        column->name = spar_need(spar_arena_copy(&state->arena, sheet->names[i]));
        /* These are pandas's row numbers, and what spar works out from the other rows. */
        bool is_known = spar_choice_find("|unnamed:_0|opponent|opponent_side", column->name) >= 0;
        if (i == state->places[SPAR_ROLE_POINTS] || (column->use != SPAR_AS_ROLE && !is_known)) {
            keep_column(state, column);
        }
        if (strcmp(column->name, "used_random") == 0 && column->use == SPAR_AS_METRIC) {
            column->use = SPAR_UNUSED;
            SPAR_NOTE(state, "The column 'used_random' is left out, since no imported figure "
                             "counts as exact.");
        }
    }
    return true;
}
