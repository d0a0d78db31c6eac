#include "tournaments/results/stored.h"

#include "tournaments/config/stop_rule.h"
#include "tournaments/results/manifest.h"

bool spar_stored_open(spar_stored *stored, const char *folder, spar_error *error) {
    *stored = (spar_stored){folder, .manifest = spar_manifest_load(folder, error)};
    if (!stored->manifest) {
        return false;
    }
    spar_run_info info = spar_manifest_info(stored->manifest);
    if (info.is_imported && !info.progress.finished) {
        return SPAR_FAIL(error, "%s: the import did not finish. Import the file again", folder);
    }
    bool ok = spar_manifest_restore(stored->manifest, NULL, &stored->tournament, error) &&
              spar_judging_read(&stored->tournament, info.judging, error);
    stored->tournament.name = info.header.name;
    return ok || SPAR_FAIL_AT(error, "%s/" SPAR_MANIFEST_FILE, folder);
}

void spar_stored_close(spar_stored *stored) {
    spar_tournament_free(&stored->tournament);
    json_decref(stored->manifest);
}
