#include "core/util/elf_file.h"

#include <link.h>
#include <string.h>
#include <unistd.h>

#include "core/util/text.h"

typedef ElfW(Ehdr) file_header;
typedef ElfW(Shdr) section_header;
typedef ElfW(Phdr) segment_header;
typedef ElfW(Dyn) dynamic_entry;

static bool holds(const spar_text *file, uint64_t offset, uint64_t size) {
    return offset <= file->length && size <= file->length - offset;
}

static bool read_at(const spar_text *file, uint64_t offset, void *to, size_t size) {
    if (!file->data || !holds(file, offset, size)) {
        return false;
    }
    memcpy(to, file->data + offset, size);
    return true;
}

/* A spar_text ends with a NUL, so the string does too. */
static const char *string_at(const spar_text *file, uint64_t offset) {
    return offset < file->length ? file->data + offset : "";
}

static bool read_header(const spar_text *file, file_header *head) {
    return read_at(file, 0, head, sizeof *head) && memcmp(head->e_ident, ELFMAG, SELFMAG) == 0 &&
           head->e_ehsize == sizeof *head;
}

static bool read_section(const spar_text *file, const file_header *head, int index,
                         section_header *section) {
    return index < head->e_shnum &&
           read_at(file, head->e_shoff + index * sizeof *section, section, sizeof *section);
}

static bool read_segment(const spar_text *file, const file_header *head, int index,
                         segment_header *segment) {
    return index < head->e_phnum &&
           read_at(file, head->e_phoff + index * sizeof *segment, segment, sizeof *segment);
}

static uint64_t round_up(uint64_t value, uint64_t step) {
    return (value + step - 1) / step * step;
}

static void pad(spar_text *text, size_t step) {
    while (text->length % step && !text->failed) {
        spar_text_append(text, "", 1);
    }
}

/* Moves `tail` to the end of the file, and gives the file a new header. */
static void extend(spar_text *file, const file_header *head, spar_text *tail) {
    spar_text_append(file, tail->data, tail->length);
    file->failed |= tail->failed;
    memcpy(file->data, head, sizeof *head);
    spar_text_free(tail);
}

uint64_t spar_elf_sections_end(const spar_text *file) {
    file_header head;
    if (!read_header(file, &head) || !head.e_shoff) {
        return 0;
    }
    return head.e_shoff + (uint64_t)head.e_shnum * head.e_shentsize;
}

static bool read_section_names(const spar_text *file, file_header *head, section_header *names) {
    return read_header(file, head) && spar_elf_sections_end(file) <= file->length &&
           read_section(file, head, head->e_shstrndx, names) &&
           holds(file, names->sh_offset, names->sh_size);
}

bool spar_elf_find_section(const spar_text *file, const char *name, const char **content,
                           size_t *size) {
    file_header head;
    section_header names;
    section_header section;
    if (!read_section_names(file, &head, &names)) {
        return false;
    }
    for (int i = 0; read_section(file, &head, i, &section); i++) {
        if (strcmp(string_at(file, names.sh_offset + section.sh_name), name) == 0) {
            *size = section.sh_size;
            *content =
                holds(file, section.sh_offset, *size) ? file->data + section.sh_offset : NULL;
            return true;
        }
    }
    return false;
}

/* The names and the table of sections both grow, so each is written again at the end. */
void spar_elf_add_section(spar_text *file, const char *name, const spar_text *content) {
    file_header head;
    section_header names;
    if (read_section_names(file, &head, &names) && head.e_shnum + 1 < SHN_LORESERVE) {
        pad(file, sizeof(uint64_t));
        spar_text tail = {0};
        spar_text_append(&tail, file->data + names.sh_offset, names.sh_size);
        spar_text_append(&tail, name, strlen(name) + 1);
        section_header added = {.sh_name = names.sh_size,
                                .sh_type = SHT_PROGBITS,
                                .sh_size = content->length,
                                .sh_addralign = 1};
        names.sh_offset = file->length;
        names.sh_size = tail.length;
        pad(&tail, sizeof(uint64_t));
        uint64_t table = file->length + tail.length;
        section_header section;
        for (int i = 0; read_section(file, &head, i, &section); i++) {
            spar_text_append(&tail, i == head.e_shstrndx ? &names : &section, sizeof section);
        }
        added.sh_offset = file->length + tail.length + sizeof added;
        spar_text_append(&tail, &added, sizeof added);
        head.e_shoff = table;
        head.e_shnum++;
        extend(file, &head, &tail);
    }
    spar_text_append(file, content->data, content->length);
    file->failed |= content->failed;
}

/* What the dynamic loader finds through the table of segments. */
typedef struct load_map {
    uint64_t dynamic_offset;
    uint64_t strings_address;
    uint64_t strings_offset;
    uint64_t end_address;
    int last_load;
} load_map;

static bool read_dynamic(const spar_text *file, const load_map *map, int index,
                         dynamic_entry *entry) {
    return map->dynamic_offset &&
           read_at(file, map->dynamic_offset + index * sizeof *entry, entry, sizeof *entry) &&
           entry->d_tag != DT_NULL;
}

static bool read_load_map(const spar_text *file, const file_header *head, load_map *map) {
    segment_header segment;
    dynamic_entry entry;
    for (int i = 0; read_segment(file, head, i, &segment); i++) {
        if (segment.p_type == PT_DYNAMIC) {
            map->dynamic_offset = segment.p_offset;
        }
    }
    for (int i = 0; read_dynamic(file, map, i, &entry); i++) {
        if (entry.d_tag == DT_STRTAB) {
            map->strings_address = entry.d_un.d_ptr;
        }
    }
    for (int i = 0; read_segment(file, head, i, &segment); i++) {
        if (segment.p_type != PT_LOAD) {
            continue;
        }
        map->last_load = i;
        map->end_address = segment.p_vaddr + segment.p_memsz;
        if (map->strings_address - segment.p_vaddr < segment.p_filesz) {
            map->strings_offset = segment.p_offset + (map->strings_address - segment.p_vaddr);
        }
    }
    return map->strings_offset != 0;
}

/* The length of the token that `text` begins with, or 0. */
static size_t origin_token(const char *text) {
    if (spar_string_starts(text, "${ORIGIN}")) {
        return strlen("${ORIGIN}");
    }
    size_t length = strlen("$ORIGIN");
    return spar_string_starts(text, "$ORIGIN") && !spar_is_name_char(text[length]) ? length : 0;
}

static void add_expanded(spar_text *strings, const char *text, const char *folder) {
    while (*text) {
        size_t token = origin_token(text);
        if (token) {
            spar_text_append(strings, folder, strlen(folder));
            text += token;
        } else {
            spar_text_append(strings, text++, 1);
        }
    }
    spar_text_append(strings, "", 1);
}

/* Adds a read-only segment at `address` that holds `content`, and then the longer table of
 * segments. */
static void add_segment(spar_text *file, file_header *head, const load_map *map, uint64_t address,
                        spar_text *content) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    pad(file, page);
    pad(content, sizeof(uint64_t));
    size_t table = content->length;
    size_t table_size = (head->e_phnum + 1) * sizeof(segment_header);
    segment_header added = {.p_type = PT_LOAD,
                            .p_flags = PF_R,
                            .p_offset = file->length,
                            .p_vaddr = address,
                            .p_filesz = table + table_size,
                            .p_memsz = table + table_size,
                            .p_align = page};
    segment_header segment;
    for (int i = 0; read_segment(file, head, i, &segment); i++) {
        if (segment.p_type == PT_PHDR) {
            segment.p_offset = file->length + table;
            segment.p_vaddr = address + table;
            segment.p_filesz = segment.p_memsz = table_size;
        }
        spar_text_append(content, &segment, sizeof segment);
        if (i == map->last_load) {
            spar_text_append(content, &added, sizeof added);
        }
    }
    head->e_phoff = file->length + table;
    head->e_phnum++;
    extend(file, head, content);
}

/* The new strings are longer than the old, so they go in a segment of their own. An entry gives its
 * string as a distance from the table of strings, which may lead there. */
void spar_elf_set_origin(spar_text *file, const char *folder) {
    file_header head;
    load_map map = {0};
    if (!read_header(file, &head) || !read_load_map(file, &head, &map)) {
        return;
    }
    uint64_t address = round_up(map.end_address, (uint64_t)sysconf(_SC_PAGESIZE));
    spar_text strings = {0};
    dynamic_entry entry;
    for (int i = 0; read_dynamic(file, &map, i, &entry); i++) {
        if (entry.d_tag != DT_NEEDED && entry.d_tag != DT_RPATH && entry.d_tag != DT_RUNPATH) {
            continue;
        }
        const char *text = string_at(file, map.strings_offset + entry.d_un.d_val);
        if (strstr(text, "ORIGIN")) {
            entry.d_un.d_val = address + strings.length - map.strings_address;
            add_expanded(&strings, text, folder);
            memcpy(file->data + map.dynamic_offset + i * sizeof entry, &entry, sizeof entry);
        }
    }
    if (strings.length || strings.failed) {
        add_segment(file, &head, &map, address, &strings);
    }
}
