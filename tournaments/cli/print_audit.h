/* An audit's findings, for a person. */
#ifndef SPAR_PRINT_AUDIT_H
#define SPAR_PRINT_AUDIT_H

#include <jansson.h>

void spar_print_audit(const json_t *record, const char *folder);

#endif
