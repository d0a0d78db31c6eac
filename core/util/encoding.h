/* UTF-8, and the other encodings that users save text in. */
#ifndef SPAR_CORE_ENCODING_H
#define SPAR_CORE_ENCODING_H

#include "spar/base.h"

/* Fills an empty text with UTF-8 without a byte order mark, made from UTF-8, UTF-16, UTF-32 or
 * Windows-1252. Text that is partly UTF-8 is refused, since either reading would garble some of it.
 */
bool spar_text_decode(const char *bytes, size_t count, spar_text *text, spar_error *error);

bool spar_is_utf8(const char *bytes, size_t count);

/* Whether a string starts with a control character, those beyond ASCII included. */
bool spar_is_control(const char *string);

#endif
