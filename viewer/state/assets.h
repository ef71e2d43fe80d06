// Files that are built into the program, so that it runs from anywhere.
#ifndef VIEWER_ASSETS_H
#define VIEWER_ASSETS_H

#include <stdint.h>

extern const unsigned char sample_map[], regular_font[], bold_font[];
extern const uint32_t sample_map_size;

#endif
