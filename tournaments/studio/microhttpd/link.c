#include "tournaments/studio/microhttpd/link.h"

#define ENTRY(name) MHD_##name,

__attribute__((visibility("default")))
const spar_microhttpd spar_microhttpd_calls = {SPAR_MICROHTTPD_CALLS(ENTRY)};
