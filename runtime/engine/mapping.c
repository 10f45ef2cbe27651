#define _DEFAULT_SOURCE /* NOLINT: for MAP_ANONYMOUS */
#include "runtime/engine/mapping.h"

#include <elf.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "runtime/native/plugin.h"

enum { STUB_SIZE = 16, STUB_ADDRESS = 6, IMPORT_COUNT = 3 };

/* The C library lies too far away for a call, so the mapping begins with a jump to each import. */
static const unsigned char JUMP_THROUGH_NEXT_WORD[STUB_ADDRESS] = {0xff, 0x25};
static const char *const IMPORT_NAMES[IMPORT_COUNT] = {"memcpy", "memmove", "memset"};

typedef struct {
    const char *file;
    const Elf64_Shdr *sections;
    size_t section_count;
    size_t *offsets; /* of each section in the memory; 0 for one that is left out */
    char *memory;
} Linker;

static const void *contents_of(const Linker *linker, size_t section) {
    return linker->file + linker->sections[section].sh_offset;
}

/* Returns the size of the whole. */
static size_t place_sections(const Linker *linker) {
    size_t size = (size_t)IMPORT_COUNT * STUB_SIZE;
    for (size_t i = 0; i < linker->section_count; i++) {
        const Elf64_Shdr *section = &linker->sections[i];
        if (section->sh_type != SHT_PROGBITS || !(section->sh_flags & SHF_ALLOC))
            continue;
        const size_t alignment = section->sh_addralign ? section->sh_addralign : 1;
        linker->offsets[i] = (size + alignment - 1) / alignment * alignment;
        size = linker->offsets[i] + section->sh_size;
    }
    return size;
}

static void fill(const Linker *linker) {
    const uint64_t imports[IMPORT_COUNT] = {(uintptr_t)memcpy, (uintptr_t)memmove, (uintptr_t)memset};
    for (size_t i = 0; i < IMPORT_COUNT; i++) {
        memcpy(linker->memory + i * STUB_SIZE, JUMP_THROUGH_NEXT_WORD, STUB_ADDRESS);
        memcpy(linker->memory + i * STUB_SIZE + STUB_ADDRESS, &imports[i], sizeof *imports);
    }
    for (size_t i = 0; i < linker->section_count; i++)
        if (linker->offsets[i])
            memcpy(linker->memory + linker->offsets[i], contents_of(linker, i), linker->sections[i].sh_size);
}

static const char *name_of(const Linker *linker, size_t table, const Elf64_Sym *symbol) {
    return (const char *)contents_of(linker, linker->sections[table].sh_link) + symbol->st_name;
}

/* Returns NULL if the symbol is not known. */
static const char *address_of(const Linker *linker, size_t table, const Elf64_Sym *symbol) {
    if (symbol->st_shndx < linker->section_count && linker->offsets[symbol->st_shndx])
        return linker->memory + linker->offsets[symbol->st_shndx] + symbol->st_value;
    for (size_t i = 0; i < IMPORT_COUNT; i++)
        if (strcmp(name_of(linker, table, symbol), IMPORT_NAMES[i]) == 0)
            return linker->memory + i * STUB_SIZE;
    return NULL;
}

static bool patch(char *place, const Elf64_Rela *relocation, const char *target) {
    const int64_t address = (intptr_t)target + relocation->r_addend;
    const int64_t distance = address - (intptr_t)place;
    const int32_t near = (int32_t)distance;
    switch (ELF64_R_TYPE(relocation->r_info)) {
    case R_X86_64_64: memcpy(place, &address, sizeof address); return true;
    case R_X86_64_PC32:
    case R_X86_64_PLT32: memcpy(place, &near, sizeof near); return near == distance;
    default: return false;
    }
}

static bool relocate(const Linker *linker) {
    for (size_t i = 0; i < linker->section_count; i++) {
        const Elf64_Shdr *section = &linker->sections[i];
        if (section->sh_type != SHT_RELA || !linker->offsets[section->sh_info])
            continue;
        const Elf64_Sym *symbols = contents_of(linker, section->sh_link);
        const Elf64_Rela *relocation = contents_of(linker, i);
        for (size_t left = section->sh_size / sizeof *relocation; left; left--, relocation++) {
            char *place = linker->memory + linker->offsets[section->sh_info] + relocation->r_offset;
            const char *target =
                address_of(linker, section->sh_link, &symbols[ELF64_R_SYM(relocation->r_info)]);
            if (!target || !patch(place, relocation, target))
                return false;
        }
    }
    return true;
}

static const void *find_code(const Linker *linker) {
    for (size_t table = 0; table < linker->section_count; table++) {
        if (linker->sections[table].sh_type != SHT_SYMTAB)
            continue;
        const Elf64_Sym *symbols = contents_of(linker, table);
        for (size_t i = 0; i < linker->sections[table].sh_size / sizeof *symbols; i++)
            if (strcmp(name_of(linker, table, &symbols[i]), NATIVE_CODE_SYMBOL) == 0)
                return address_of(linker, table, &symbols[i]);
    }
    return NULL;
}

/* The memory is never writable and executable at once. */
static MappedCode link_in_memory(Linker *linker) {
    const size_t size = place_sections(linker);
    linker->memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (linker->memory == MAP_FAILED)
        return (MappedCode){0};
    fill(linker);
    const MappedCode mapping = {find_code(linker), linker->memory, size};
    if (mapping.code && relocate(linker) && mprotect(mapping.memory, size, PROT_READ | PROT_EXEC) == 0)
        return mapping;
    mapping_close(&mapping);
    return (MappedCode){0};
}

MappedCode mapping_open(const Text *object) {
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)object->bytes;
    if (object->length < sizeof *header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_machine != EM_X86_64)
        return (MappedCode){0};
    Linker linker = {.file = object->bytes,
                     .sections = (const Elf64_Shdr *)(object->bytes + header->e_shoff),
                     .section_count = header->e_shnum,
                     .offsets = calloc(header->e_shnum, sizeof(size_t))};
    const MappedCode mapping = linker.offsets ? link_in_memory(&linker) : (MappedCode){0};
    free(linker.offsets);
    return mapping;
}

void mapping_close(const MappedCode *mapping) {
    if (mapping->memory)
        munmap(mapping->memory, mapping->size);
}
