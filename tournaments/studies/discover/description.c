/* Names each strategy after what it does more than the others, and says so in a sentence. An option
 * here is a tag or, in a game without tags, a move. */
#include <strings.h>

#include "core/util/text.h"
#include "tournaments/studies/discover/discovery.h"
#include "tournaments/util/format.h"

enum { NAMED = 2, LISTED = 3, LONGEST_WORD = 40 };
#define USED 0.1 /* Times a match. */

typedef struct portrait {
    const spar_discovery *discovery;
    const spar_vocabulary *vocabulary;
    const spar_member *member;
    int first_option; /* Among a profile's uses. */
    int option_count;
    double *others; /* The mean uses of the other strategies, and of random play. */
} portrait;

static const char *option_name(const portrait *self, int option) {
    if (self->first_option) {
        return spar_vocabulary_tag(self->vocabulary, option);
    }
    return self->vocabulary->moves[option].name;
}

static double uses_of(const portrait *self, const spar_member *member, int option) {
    return member->profile->uses[self->first_option + option];
}

/* Square roots even out the noise of counts. */
static double excess(const portrait *self, int option) {
    return sqrt(uses_of(self, self->member, option)) - sqrt(self->others[option]);
}

/* Of an option that it leaves out, how much another strategy makes of it. */
static double neglect(const portrait *self, int option) {
    double most = 0;
    for (int i = 0; i < arrlen(self->discovery->rows); i++) {
        most = fmax(most, uses_of(self, spar_discovery_shown(self->discovery, i), option));
    }
    return most;
}

/* Lists the options that stand out most, either as used or as left out. */
static int find_marked(const portrait *self, bool is_used, int *options) {
    double marks[LISTED + 1];
    int count = 0;
    for (int option = 0; option < self->option_count; option++) {
        double uses = uses_of(self, self->member, option);
        double mark = is_used ? excess(self, option) : neglect(self, option);
        if (is_used ? uses < USED : uses > USED / 10 || mark < 3 * USED) {
            continue;
        }
        int at = count;
        for (; at > 0 && marks[at - 1] < mark; at--) {
            marks[at] = marks[at - 1];
            options[at] = options[at - 1];
        }
        marks[at] = mark;
        options[at] = option;
        count += count < LISTED;
    }
    return count;
}

static bool is_taken(const spar_discovery *discovery, int rank, const char *name) {
    bool is_taken =
        discovery->request.against.name && strcasecmp(name, discovery->request.against.name) == 0;
    for (int i = 0; i < rank; i++) {
        is_taken |= strcasecmp(name, discovery->rows[i].name) == 0;
    }
    for (int i = 0; i < discovery->request.known_count; i++) {
        is_taken |= strcasecmp(name, discovery->request.known[i].name) == 0;
    }
    return is_taken;
}

/* It is also the name of a file. */
static spar_formatted make_name(const portrait *self, int rank, const int *used, int count) {
    spar_formatted stem = {""};
    for (int i = 0; i < count && i < NAMED; i++) {
        const char *word = option_name(self, used[i]);
        if (strlen(word) <= LONGEST_WORD) {
            stem = spar_format("%s%s%s", stem.text, *stem.text ? "-" : "", word);
        }
    }
    for (char *c = stem.text; *c; c++) {
        if (!spar_is_name_char(*c) && (*c != '-' || c == stem.text)) {
            *c = '_';
        }
    }
    if (!*stem.text) {
        stem = spar_format("strategy");
    }
    spar_formatted name = stem;
    for (int number = 2; is_taken(self->discovery, rank, name.text); number++) {
        name = spar_format("%s-%d", stem.text, number);
    }
    return name;
}

static const char *joint(int position, int count) {
    if (position == 0) {
        return "";
    }
    return position == count - 1 ? " and " : ", ";
}

static void add_busiest_rule(const portrait *self, spar_text *text) {
    const spar_strategy *strategy = self->member->policy.strategy;
    const float *fired = self->member->profile->fired;
    int busiest = SPAR_NONE;
    for (int i = 0; i < strategy->count; i++) {
        if (strategy->rules[i].test_count && (busiest == SPAR_NONE || fired[i] > fired[busiest])) {
            busiest = i;
        }
    }
    if (busiest != SPAR_NONE) {
        const spar_strategy_rule *rule = &strategy->rules[busiest];
        spar_text_add(text, " Its busiest condition takes %s if ",
                      self->vocabulary->moves[rule->intent.move].name);
        spar_rule_write_condition(rule, self->vocabulary, text);
        spar_text_add(text, ".");
    }
}

static void write_description(const portrait *self, const int *used, int count, spar_text *text) {
    spar_text_add(text, count ? "Relies on " : "Uses no option often");
    for (int i = 0; i < count; i++) {
        spar_text_add(text, "%s%s (%.1f%s)", joint(i, count), option_name(self, used[i]),
                      uses_of(self, self->member, used[i]), i ? "" : " uses a match");
    }
    int unused[LISTED + 1];
    count = find_marked(self, false, unused);
    for (int i = 0; i < count; i++) {
        spar_text_add(text, "%s%s", i ? joint(i, count) : ", and does without ",
                      option_name(self, unused[i]));
    }
    spar_text_add(text, ".");
    /* Moves alone say little, as every strategy takes much the same. */
    if (!self->first_option) {
        add_busiest_rule(self, text);
    }
}

void spar_discovery_describe(spar_discovery *discovery, const spar_profile *usual) {
    const spar_vocabulary *vocabulary = &discovery->search.vocabulary;
    portrait self = {discovery, vocabulary, .option_count = vocabulary->move_count};
    if (vocabulary->tag_count) {
        self.first_option = vocabulary->move_count;
        self.option_count = vocabulary->tag_count;
    }
    self.others = spar_take(&discovery->arena, (size_t)self.option_count, sizeof(double));
    int count = (int)arrlen(discovery->rows);
    for (int rank = 0; rank < count; rank++) {
        self.member = spar_discovery_shown(discovery, rank);
        for (int option = 0; option < self.option_count; option++) {
            double total = usual->uses[self.first_option + option];
            for (int i = 0; i < count; i++) {
                total += i == rank ? 0 : uses_of(&self, spar_discovery_shown(discovery, i), option);
            }
            self.others[option] = total / count;
        }
        int used[LISTED + 1];
        int used_count = find_marked(&self, true, used);
        spar_auto_text text = {0};
        write_description(&self, used, used_count, &text);
        spar_discovered *row = &discovery->rows[rank];
        spar_arena *arena = &discovery->arena;
        row->name = spar_take_format(arena, "%s", make_name(&self, rank, used, used_count).text);
        row->file = spar_take_format(arena, "strategies/%s.json", row->name);
        row->description = spar_take_format(arena, "%s", spar_text_string(&text));
    }
}
