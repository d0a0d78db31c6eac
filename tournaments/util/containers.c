#define STB_DS_IMPLEMENTATION
#include "tournaments/util/containers.h"

bool spar_string_set_add(spar_string_set **set, const char *string) {
    if (!*set) {
        sh_new_arena(*set);
    }
    ptrdiff_t before = shlen(*set);
    shput(*set, string, true);
    return shlen(*set) > before;
}
