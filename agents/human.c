/* A person at the terminal. */
#include <ctype.h>
#include <inttypes.h>
#include <strings.h>
#include <unistd.h>

#include "choice_text.h"

enum { REMEMBERED = 200, COLUMNS = 80, FEW_ACTIONS = 12, LONGEST_LINE = 256 };

/* The latest actions seen since this seat's last turn, in a ring. */
typedef struct sightings {
    int32_t count;
    struct sighting {
        int32_t seat;
        spar_action action;
    } ring[REMEMBERED];
} sightings;

static void compile(void *data, const spar_rules *rules, spar_setup *setup) {
    (void)data;
    (void)rules;
    spar_setup_memory(setup, sizeof(sightings), 0);
    spar_setup_unrepeatable(setup);
}

static void observe(spar_player *player, int seat, spar_action action) {
    sightings *seen = player->memory;
    if (seat != player->seat) {
        seen->ring[seen->count++ % REMEMBERED] = (struct sighting){seat, action};
    }
}

/* Prints a word after a space, or on an indented line if it does not fit. Returns the column. */
static int flow(int column, const char *word) {
    if (column + 1 + (int)strlen(word) > COLUMNS) {
        column = printf("\n   ") - 1;
    }
    return column + printf(" %s", word);
}

static void show_sightings(spar_player *player) {
    sightings *seen = player->memory;
    int first = seen->count > REMEMBERED ? seen->count - REMEMBERED : 0;
    if (first) {
        printf("(%d earlier actions are left out.)\n", first);
    }
    for (int i = first; i < seen->count;) {
        int seat = seen->ring[i % REMEMBERED].seat;
        int column = printf("Seat %d played:", seat);
        for (; i < seen->count && seen->ring[i % REMEMBERED].seat == seat; i++) {
            spar_action action = seen->ring[i % REMEMBERED].action;
            column = flow(column, spar_rules_name(player->rules, SPAR_ACTIONS, action));
        }
        printf("\n");
    }
    seen->count = 0;
}

/* Easier to read than the JSON that stands in for a missing picture. False if there are none. */
static bool show_features(const spar_player *player) {
    int count = spar_rules_count(player->rules, SPAR_FEATURES);
    int64_t *values = count ? calloc((size_t)count, sizeof *values) : NULL;
    if (!values) {
        return false;
    }
    spar_state_features(player->rules, player->view, player->seat, values);
    for (int i = 0; i < count; i++) {
        printf("%6" PRId64 "  %s\n", values[i], spar_rules_name(player->rules, SPAR_FEATURES, i));
    }
    free(values);
    return true;
}

static void show_position(spar_player *player) {
    printf("\n");
    show_sightings(player);
    const spar_game *game = player->rules->game;
    if (!game->picture && !game->write && show_features(player)) {
        return;
    }
    spar_text picture = {0};
    spar_view_picture(player->rules, player->view, player->seat, &picture);
    printf("%s", picture.data ? picture.data : "");
    spar_text_free(&picture);
}

static const char *legal_text(const spar_player *player, int index) {
    return spar_rules_name(player->rules, SPAR_ACTIONS, player->legal[index]);
}

/* The number of legal actions from `first` on that share its first word, such as "tower@". */
static int family_size(const spar_player *player, int first) {
    const char *text = legal_text(player, first);
    size_t stem = strcspn(text, "@: ") + 1;
    int size = 1;
    while (first + size < player->legal_count &&
           strncmp(text, legal_text(player, first + size), stem) == 0) {
        size++;
    }
    return size;
}

static void show_actions(const spar_player *player, bool in_full) {
    bool shortened = false;
    int column = printf("Actions:");
    for (int i = 0, shown = 0; i < player->legal_count; shown++) {
        if (!in_full && shown == 4 * FEW_ACTIONS) {
            column = flow(column, "...");
            shortened = true;
            break;
        }
        int size = in_full || player->legal_count <= FEW_ACTIONS ? 1 : family_size(player, i);
        size = size > 3 ? size : 1;
        char item[2 * LONGEST_LINE];
        const char *comma = i + size < player->legal_count ? "," : "";
        if (size > 1) {
            snprintf(item, sizeof item, "%s ... %s%s", legal_text(player, i),
                     legal_text(player, i + size - 1), comma);
        } else {
            snprintf(item, sizeof item, "%s%s", legal_text(player, i), comma);
        }
        column = flow(column, item);
        shortened |= size > 1;
        i += size;
    }
    if (shortened) {
        flow(column, "(help lists all)");
    }
    printf("\n");
}

static void show_plans(spar_player *player, bool in_full) {
    const spar_rules *rules = player->rules;
    int count = spar_player_plans(player, player->view, player->scratch_plans);
    if (!count) {
        return;
    }
    int column = printf("Plans:");
    for (int i = 0; i < count; i++) {
        spar_plan plan = player->scratch_plans[i];
        plan_text name = plan_write(rules, plan);
        if (in_full) {
            spar_action action = spar_player_plan_action(player, player->view, plan);
            printf("\n  %s (now %s): %s", name.text, spar_rules_name(rules, SPAR_ACTIONS, action),
                   spar_rules_help(rules, SPAR_PLANS, plan.kind));
        } else {
            char item[sizeof name.text + 1];
            snprintf(item, sizeof item, "%s%s", name.text, i + 1 < count ? "," : "");
            column = flow(column, item);
        }
    }
    printf("\n");
}

static void show_help(spar_player *player) {
    printf("%s\n", player->rules->game->help ? player->rules->game->help : "");
    show_actions(player, true);
    show_plans(player, true);
    printf("Type an action%s. 'look' shows the position again, and 'quit' forfeits.\n",
           player->rules->max_plans ? ", or a plan to take its next action" : "");
}

/* Reads a line without its outer spaces. False at the end of input. */
static bool read_line(char line[LONGEST_LINE]) {
    fflush(stdout);
    int length = 0;
    int byte = getchar();
    if (byte == EOF) {
        printf("\n");
        return false;
    }
    for (; byte != EOF && byte != '\n'; byte = getchar()) {
        if (length < LONGEST_LINE - 1 && (length > 0 || !isspace(byte))) {
            line[length++] = (char)(iscntrl(byte) ? ' ' : byte);
        }
    }
    while (length > 0 && line[length - 1] == ' ') {
        length--;
    }
    line[length] = '\0';
    /* A terminal has shown the line already. From a pipe, this keeps the transcript readable. */
    if (!isatty(STDIN_FILENO)) {
        printf("%s\n", line);
    }
    return true;
}

static void explain_refusal(spar_player *player, const char *text) {
    spar_nearest nearest = {.wanted = text};
    for (int i = 0; i < player->legal_count; i++) {
        spar_nearest_offer(&nearest, legal_text(player, i));
    }
    int count = spar_player_plans(player, player->view, player->scratch_plans);
    for (int i = 0; i < count; i++) {
        spar_nearest_offer(&nearest, plan_write(player->rules, player->scratch_plans[i]).text);
    }
    spar_nearest_offer(&nearest, "help");
    spar_nearest_offer(&nearest, "look");
    spar_nearest_offer(&nearest, "quit");
    spar_plan plan;
    bool exists = spar_rules_find(player->rules, SPAR_ACTIONS, text) >= 0 ||
                  plan_read(player->rules, text, &plan);
    printf("'%s' is %s.", text, exists ? "not possible now" : "unknown");
    /* A choice that has nothing in common with the text is no guess at what was meant. */
    if (nearest.distance < (int)strnlen(text, strlen(nearest.best))) {
        printf(" The nearest choice is '%s'.\n", nearest.best);
    } else {
        printf("\n");
        show_actions(player, false);
    }
}

static spar_action interpret(spar_player *player, const char *text) {
    spar_action action = legal_action_named(player, text);
    spar_plan plan;
    if (action == SPAR_NO_ACTION && plan_read(player->rules, text, &plan)) {
        action = spar_player_plan_action(player, player->view, plan);
        if (action != SPAR_NO_ACTION) {
            printf("You play %s.\n", spar_rules_name(player->rules, SPAR_ACTIONS, action));
        }
    }
    return action;
}

static void show_turn(spar_player *player) {
    show_position(player);
    show_actions(player, false);
    show_plans(player, false);
}

static spar_action act(spar_player *player) {
    show_turn(player);
    for (;;) {
        char line[LONGEST_LINE];
        printf("seat %d> ", player->seat);
        if (!read_line(line)) {
            spar_player_fail(player, SPAR_QUIT, "the input ended");
            return SPAR_NO_ACTION;
        }
        /* The game's words come first, in case it has an action called "look". */
        spar_action action = interpret(player, line);
        if (action != SPAR_NO_ACTION) {
            return action;
        }
        if (strcasecmp(line, "quit") == 0) {
            spar_player_fail(player, SPAR_QUIT, "the player quit");
            return SPAR_NO_ACTION;
        }
        if (strcasecmp(line, "look") == 0) {
            show_turn(player);
        } else if (strcasecmp(line, "help") == 0 || strcmp(line, "?") == 0) {
            show_help(player);
        } else if (*line) {
            explain_refusal(player, line);
        }
    }
}

static void start(spar_player *player) {
    printf("You are seat %d in %s. Type help for help, or quit to give up.\n", player->seat,
           player->rules->game->name);
}

static void finish(spar_player *player, const spar_result *result) {
    static const char *const verbs[] = {
        [SPAR_LOSS] = "lose", [SPAR_DRAW] = "draw", [SPAR_WIN] = "win"};
    show_position(player);
    printf("\nSeat %d: you %s, with a score of %g.\n\n", player->seat, verbs[result->outcome],
           (double)result->score / SPAR_ONE);
}

static const spar_agent_type agent = {
    SPAR_TABLE(spar_agent_type),
    .name = "human",
    .help = "You, at the terminal, in spar play.",
    .act = act,
    .compile = compile,
    .start = start,
    .observe = observe,
    .finish = finish,
    .flags = SPAR_AGENT_INTERACTIVE | SPAR_AGENT_PORTABLE_MEMORY,
    .layout = 1,
};

SPAR_EXPORT_AGENT(&agent);
