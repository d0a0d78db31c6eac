/* Keeps the finished matches that wait behind an unfinished one in a file in the results folder,
 * so that one slow match does not put them all at risk. It is only ever a cache: the file is
 * removed when nothing waits, and failures are ignored. */
#ifndef SPAR_PENDING_CACHE_H
#define SPAR_PENDING_CACHE_H

#include "tournaments/runner/reorder_buffer.h"

void spar_pending_cache_save(const spar_reorder_buffer *reorder, const char *folder);
void spar_pending_cache_drop(const char *folder);
void spar_pending_cache_load(spar_reorder_buffer *reorder, const char *folder);

#endif
