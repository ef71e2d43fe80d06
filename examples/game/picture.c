#include "picture.h"

#include <SDL.h>
#include <math.h>
#include <stb_easy_font.h>

enum { SHADOW = 4, TEXT_SCALE = 2, BAR_HEIGHT = 30 };

// From Okabe and Ito's palette, which suits colour-blind players.
static const uint32_t SWARM_COLOURS[SWARMS] = {0xE69F00, 0x56B4E9, 0x009E73, 0xCC79A7};

static uint8_t channel_of(uint32_t rgb, int channel) {
    return (uint8_t)(rgb >> (16 - 8 * channel));
}

static void set_pixel(uint8_t *pixel, uint32_t rgb) {
    for (int channel = 0; channel < 3; channel++)
        pixel[channel] = channel_of(rgb, channel);
    pixel[3] = SDL_ALPHA_OPAQUE;
}

static void add_light(pixel_buffer buffer, int x, int y, uint32_t rgb, float strength) {
    if (x < 0 || y < 0 || x >= SIDE || y >= SIDE)
        return;
    for (int channel = 0; channel < 3; channel++) {
        const int sum = buffer[y][x][channel] + (int)(strength * channel_of(rgb, channel));
        buffer[y][x][channel] = (uint8_t)SDL_min(sum, 255);
    }
}

// The light comes from the top left.
static uint32_t ground_colour(const game_world *world, int x, int y) {
    const int lit = world->tiles[SDL_max(y - 2, 0)][SDL_max(x - 1, 0)] != WALL;
    const int shaded = world->tiles[SDL_max(y - SHADOW, 0)][SDL_max(x - SHADOW, 0)] == WALL;
    if (world->tiles[y][x] == WALL && world->built[y][x])
        return lit ? 0xFFF6E0 : 0xCDBF9F;
    if (world->tiles[y][x] == WALL)
        return lit ? 0x56627C : 0x2B3347;
    for (int i = 0; i < PORTALS; i++)
        if ((unsigned)(x - world->portals[i].x) < PORTAL_SIDE &&
            (unsigned)(y - world->portals[i].y) < PORTAL_SIDE)
            return i < 2 ? 0xF0E442 : 0xD55E00;
    if (shaded)
        return 0x06080D;
    if (world->tiles[y][x] == MARSH)
        return y % 4 == 0 && (x + y) % 8 < 4 ? 0x1D4048 : 0x0E2129;
    return 0x0D111B;
}

void picture_draw_ground(game_picture *picture, const game_world *world, gw_rect changed) {
    for (int y = SDL_max(changed.y, 0); y < SDL_min(changed.y + changed.height + SHADOW, SIDE); y++)
        for (int x = SDL_max(changed.x, 0); x < SDL_min(changed.x + changed.width + SHADOW, SIDE);
             x++)
            set_pixel(picture->ground[y][x], ground_colour(world, x, y));
}

static void lay_trails_over_ground(game_picture *picture) {
    const uint8_t *restrict ground = (const uint8_t *)picture->ground;
    uint8_t *restrict trails = (uint8_t *)picture->trails;
    uint8_t *restrict pixels = (uint8_t *)picture->pixels;
    const size_t bytes = sizeof picture->pixels;
    for (size_t i = 0; i < bytes; i++) {
        pixels[i] = (uint8_t)SDL_min(ground[i] + trails[i], 255);
        trails[i] = (uint8_t)(trails[i] * 238 >> 8);
    }
}

static void draw_swarm(game_picture *picture, const game_swarm *swarm, uint32_t rgb) {
    for (int i = 0; i < SWARM_SIZE; i++) {
        const gw_point cell = cell_at(swarm->positions[i]);
        add_light(picture->trails, cell.x, cell.y, rgb, 0.3F);
        for (int corner = 0; corner < 4; corner++)
            add_light(picture->pixels, cell.x + corner % 2, cell.y + corner / 2, rgb, 0.6F);
    }
}

static void draw_target(game_picture *picture, gw_vector target, uint32_t rgb) {
    const int reach = 44;
    const gw_point centre = cell_at(target);
    for (int y = centre.y - reach; y <= centre.y + reach; y++) {
        for (int x = centre.x - reach; x <= centre.x + reach; x++) {
            const float distance = hypotf((float)x - target.x, (float)y - target.y);
            const float glow = fmaxf(0, 1 - distance / (float)reach);
            const float ring = fmaxf(0, 1.5F - fabsf(distance - 12));
            add_light(picture->pixels, x, y, rgb, glow * glow * 0.8F + ring);
            add_light(picture->pixels, x, y, 0xFFFFFF, SDL_clamp(5.5F - distance, 0, 1));
        }
    }
}

static void fill(game_picture *picture, int left, int top, int right, int bottom, uint32_t rgb) {
    for (int y = top; y < SDL_min(bottom, SIDE); y++)
        for (int x = left; x < SDL_min(right, SIDE); x++)
            set_pixel(picture->pixels[y][x], rgb);
}

static void draw_bar(game_picture *picture, int top, char *text) {
    static struct {
        float x, y, z;
        uint8_t colour[4];
    } quads[1024][4];
    fill(picture, 0, top, SIDE, top + BAR_HEIGHT, 0x06080D);
    const int count = stb_easy_font_print(6, 4, text, NULL, quads, sizeof quads);
    for (int i = 0; i < count; i++)
        fill(picture, TEXT_SCALE * (int)quads[i][0].x, top + TEXT_SCALE * (int)quads[i][0].y,
             TEXT_SCALE * (int)quads[i][2].x, top + TEXT_SCALE * (int)quads[i][2].y, 0xB9C2D6);
}

void picture_draw_frame(game_picture *picture, const game_world *world, char *top, char *bottom) {
    lay_trails_over_ground(picture);
    for (int i = 0; i < SWARMS; i++)
        draw_swarm(picture, &world->swarms[i], SWARM_COLOURS[i]);
    for (int i = 0; i < SWARMS; i++)
        draw_target(picture, world->swarms[i].target, SWARM_COLOURS[i]);
    draw_bar(picture, 0, top);
    draw_bar(picture, SIDE - BAR_HEIGHT, bottom);
}
