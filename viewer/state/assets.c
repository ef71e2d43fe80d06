#include "assets.h"

#ifdef __EMSCRIPTEN__
// WebAssembly's assembler cannot include a file, but its compiler is new enough to.
#pragma clang diagnostic ignored "-Wc23-extensions"
const unsigned char sample_map[] = {
#embed SAMPLE_MAP_FILE
};
const unsigned char regular_font[] = {
#embed REGULAR_FONT_FILE
};
const unsigned char bold_font[] = {
#embed BOLD_FONT_FILE
};
const uint32_t sample_map_size = sizeof sample_map;
#else

#ifdef _WIN32
#define BEGIN_DATA ".section .rdata, \"dr\"\n"
#define END_DATA ".text"
#else
#define BEGIN_DATA ".pushsection .rodata\n"
#define END_DATA ".popsection"
#endif

// Defines `name`, and `name_size`. The build supplies the files' paths.
#define EMBED(name, file)                                                                          \
    __asm__(BEGIN_DATA ".global " #name ", " #name "_size\n" #name ": .incbin \"" file "\"\n"      \
                       "1: .balign 4\n" #name "_size: .long 1b - " #name "\n" END_DATA)

EMBED(sample_map, SAMPLE_MAP_FILE);
EMBED(regular_font, REGULAR_FONT_FILE);
EMBED(bold_font, BOLD_FONT_FILE);
#endif
