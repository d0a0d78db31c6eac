/* `spar studio`: its flags, and which folders they give it. */
#include <sys/stat.h>

#include "core/util/json.h"
#include "core/util/text.h"
#include "tournaments/cli/cli.h"
#include "tournaments/cli/home.h"
#include "tournaments/command/tournament_file.h"
#include "tournaments/studio/studio.h"
#include "tournaments/util/cores.h"

static bool read_word(spar_studio *studio, spar_call *call) {
    const char *word = call->word_count ? call->words[0] : ".";
    spar_studio_folders *folders = &studio->folders;
    struct stat file;
    bool exists = stat(word, &file) == 0;
    if (exists && S_ISDIR(file.st_mode)) {
        folders->home = spar_path_join(".", word);
        return true;
    }
    studio->subject = word;
    folders->home = spar_path_folder(word);
    folders->shelf = spar_path_join(".", "results");
    if (exists && spar_word_is_tournament(word)) {
        json_auto_t *config = spar_json_load(word, &call->error);
        return config &&
               (json_object_get(config, "game") ||
                SPAR_FAIL(&call->error, "%s: expected a tournament file, with a \"game\"", word));
    }
    /* Only a child can tell which games the plug-ins have. */
    bool may_be_game =
        spar_call_names_game(call, word) || (spar_is_name(word) && spar_call_value(call, "plugin"));
    return (spar_path_is_lua(word) ? exists : may_be_game) ||
           SPAR_FAIL(&call->error, "%s: expected a tournament file, a game or a folder", word);
}

static bool check_files(spar_call *call, const char *flag) {
    for (const char *const *path = spar_call_values(call, flag); *path; path++) {
        if (!spar_path_is_file(*path)) {
            return SPAR_FAIL(&call->error, "--%s: %s is no file", flag, *path);
        }
    }
    return true;
}

static spar_exit run(spar_call *call) {
    spar_studio studio = {call, .jobs.program = spar_path_absolute("/proc/self/exe")};
    int64_t port = 0;
    int64_t threads = 1;
    bool ok = spar_call_integer(call, "port", 0, UINT16_MAX, &port) &&
              spar_call_integer(call, "threads", 1, SPAR_MAX_THREADS, &threads) &&
              spar_call_check_out(call) && check_files(call, "params") &&
              check_files(call, "plugin") && read_word(&studio, call);
    if (!ok) {
        return SPAR_EXIT_BAD_INPUT;
    }
    if (!spar_http_load(spar_program_part("http.so").text, &call->error)) {
        return SPAR_EXIT_CANNOT_GO_ON;
    }
    studio.folders.out = spar_out_folder(call, "studio");
    studio.folders.is_checkout = spar_is_checkout(studio.folders.home.text);
    return spar_studio_serve(&studio, (int)port, !spar_call_value(call, "no-open"), &call->error);
}

static const spar_flag flags[] = {
    {"port", "N", .help = "the port on 127.0.0.1 (0, which picks a free one)"},
    {"no-open", .help = "only print the address, and start no browser"},
    {"out", "DIR", .help = "the folder for its runs and your games (results/studio)"},
    SPAR_THREADS_FLAG,
    SPAR_SET_FLAG,
    SPAR_PARAMS_FLAG,
    {"json", .help = "print the address as a line of JSON"},
    {0},
};

const spar_command spar_studio_command = {
    "studio",
    "[CONFIG | GAME | DIR]",
    0,
    1,
    "Play a game, change its numbers and look up matches, in a browser.",
    "spar studio configs/quickstart.json",
    flags,
    run,
};
