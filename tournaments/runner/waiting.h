/* Keeps the finished matches that wait behind an unfinished one in a file in the results folder,
 * so that one slow match does not put them all at risk. It is only ever a cache: the file is
 * removed when nothing waits, and failures are ignored. */
#ifndef SPAR_WAITING_H
#define SPAR_WAITING_H

#include "tournaments/runner/window.h"

void spar_waiting_save(const spar_window *window, const char *folder);
void spar_waiting_drop(const char *folder);
void spar_waiting_load(spar_window *window, const char *folder);

#endif
