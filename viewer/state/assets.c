#include "assets.h"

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
