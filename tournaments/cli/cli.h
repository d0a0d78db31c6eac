/* The commands. */
#ifndef SPAR_CLI_H
#define SPAR_CLI_H

#include "tournaments/command/call.h"

extern const spar_command spar_run_command, spar_play_command, spar_replay_command,
    spar_list_command, spar_describe_command, spar_check_command, spar_perft_command,
    spar_bench_command, spar_schema_command, spar_new_command, spar_snapshot_command,
    spar_versus_command, spar_report_command, spar_merge_command, spar_import_command,
    spar_matches_command, spar_studio_command;

/* All that `spar report` does. `claims` is a file that replaces the run's own, or NULL. */
spar_exit spar_report_folder(spar_call *call, const char *folder, const char *claims,
                             const char *anchor);

#endif
