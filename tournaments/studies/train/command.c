/* `spar train`: its flags, and its place among the studies. */
#include "tournaments/studies/list.h"
#include "tournaments/studies/train/training.h"
#include "tournaments/util/format.h"

static bool has_answer(const json_t *stored) {
    return json_array_size(json_object_get(stored, "progress")) > 0;
}

static bool page(const spar_study *study, json_t *data) {
    spar_formatted title = spar_format("A network for %s", spar_json_get_string(data, "game"));
    return spar_study_write_page(study, title.text, data);
}

static const spar_flag flags[] = {
    {"out", "DIR", .help = "the folder to write (results/<name>-train)"},
    SPAR_THREADS_FLAG,
    SPAR_SET_FLAG,
    SPAR_PARAMS_FLAG,
    {"for", "TIME", .help = "finish within about this long (2m, or no limit with --steps)"},
    {"until", "HH:MM", .help = "finish by about this time of day"},
    {"steps", "N", .help = "learn from so many decisions, with the same result on any threads"},
    {"seed", "N", .help = "another number makes another training (1)"},
    {"against", "SPEC", .help = "learn to beat this agent, or in co-op to suit it"},
    {"reward", "METRIC", .help = "maximize this metric, and not the score"},
    {"inputs", "KIND", .help = "what it sees: observation, features or observation+features"},
    {"moves", "KIND", .help = "what it chooses among: actions or plans"},
    {"width", "N", .help = "the units in each of its two layers"},
    {"variant", "NAME", .help = "the variant to train on (the first)"},
    {"fresh", .help = "move an unfinished one aside and start again"},
    SPAR_JSON_FLAG,
    {0},
};

const spar_study_type spar_train_study = {
    {
        "train",
        "(GAME | CONFIG)",
        1,
        1,
        "Train a small network to play a game, by self-play.\nThe path of the file that it writes "
        "is an agent, and mcts:net=FILE searches with it.",
        "spar train pig --for 10s",
        flags,
        spar_study_command,
    },
    .noun = "training",
    .state_size = sizeof(spar_training),
    .file = "train.json",
    .format = 1,
    .mark = "progress",
    .prepare = spar_training_read,
    .run = spar_training_run,
    .record = spar_training_record,
    .has_answer = has_answer,
    .print = spar_training_print,
    .page = page,
    .release = spar_training_free,
};
