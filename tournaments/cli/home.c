#include "tournaments/cli/home.h"

bool spar_is_checkout(const char *folder) {
    spar_path mark = spar_path_join(folder, "core/include/spar/spar.h");
    return spar_path_is_file(mark.text);
}

static spar_path program_folder(void) {
    spar_path program = spar_path_absolute("/proc/self/exe");
    return spar_path_folder(program.text);
}

spar_path spar_checkout(void) {
    spar_path build = program_folder();
    spar_path top = spar_path_folder(build.text);
    return spar_is_checkout(top.text) ? top : (spar_path){""};
}

spar_path spar_program_part(const char *name) {
    spar_path program = program_folder();
    spar_path beside = spar_path_join(program.text, name);
    return spar_path_is_file(beside.text)
               ? beside
               : spar_path_join(spar_path_join(program.text, SPAR_INSTALLED_PARTS).text, name);
}
