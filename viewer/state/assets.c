#include "assets.h"

// Defines `name`, and `name_size`. The build supplies the files' paths.
#define EMBED(name, file)                                                                          \
    __asm__(".pushsection .rodata\n"                                                               \
            ".global " #name ", " #name "_size\n" #name ": .incbin \"" file "\"\n"                 \
            "1: .balign 4\n" #name "_size: .long 1b - " #name "\n"                                 \
            ".popsection")

EMBED(sample_map, SAMPLE_MAP_FILE);
EMBED(regular_font, REGULAR_FONT_FILE);
EMBED(bold_font, BOLD_FONT_FILE);
