/* Reads and edits the bytes of a shared library. Each call checks every offset that it follows, and
 * does nothing with bytes that are not an ELF file of this machine's word size. */
#ifndef SPAR_CORE_ELF_FILE_H
#define SPAR_CORE_ELF_FILE_H

#include "spar/base.h"

/* Where the table of sections ends, which is past the end of a file that was cut. 0 if it has none.
 */
uint64_t spar_elf_sections_end(const spar_text *file);

/* Whether it has the section. `content` is NULL if that does not lie within the file. */
bool spar_elf_find_section(const spar_text *file, const char *name, const char **content,
                           size_t *size);

/* Adds a section, which is not loaded, whose content is then the end of the file. Bytes that cannot
 * have sections get the content alone. */
void spar_elf_add_section(spar_text *file, const char *name, const spar_text *content);

/* Puts `folder` in place of $ORIGIN in the library's search paths and dependencies. */
void spar_elf_set_origin(spar_text *file, const char *folder);

#endif
