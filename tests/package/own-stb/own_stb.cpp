// A C++ game with its own stb_image, set to flip images. Neither copy may disturb the other.
#include <gridwave/gridwave.h>

#ifndef __clang_analyzer__ // The linter is to judge our code, not stb's.
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#include <stb_image.h>
#include <stb_image_write.h>

#include <cstdio>

int main() {
    const unsigned char black_over_white[] = {0, 255};
    if (!stbi_write_png("level.png", 1, 2, 1, black_over_white, 0))
        return 1;
    stbi_set_flip_vertically_on_load(1);
    int width = 0;
    int height = 0;
    unsigned char *pixels = stbi_load("level.png", &width, &height, nullptr, 1);
    gw_grid *grid = nullptr;
    if (gw_grid_load(nullptr, "level.png", nullptr, &grid) != GW_OK) {
        std::fprintf(stderr, "%s\n", gw_error_message());
        return 1;
    }
    const bool right = pixels && pixels[0] == 255 && grid->weights[0] == 0 && grid->weights[1] == 1;
    gw_grid_free(grid);
    stbi_image_free(pixels);
    return right ? 0 : 1;
}
