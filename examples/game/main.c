#include "game.h"
#include "headless.h"
#include "window.h"

#include <SDL.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

static const char USAGE[] =
    "Usage: example-game [--cpu] [--frames N [--screenshot FILE.bmp]]\n"
    "10,000 units chase four targets. The left button builds walls, and the right one digs.\n"
    "  --cpu              do not use the GPU\n"
    "  --frames N         play 1 to 100000 frames with no window and an edit in each, and time "
    "them\n"
    "  --screenshot FILE  save the last of them\n";

typedef struct game_settings {
    gw_device device;
    long frames;
    const char *screenshot;
    bool help;
} game_settings;

static bool read_settings(int argc, char **argv, game_settings *settings) {
    static const struct option options[] = {{"cpu", no_argument, NULL, 'c'},
                                            {"frames", required_argument, NULL, 'f'},
                                            {"screenshot", required_argument, NULL, 's'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    for (int key; (key = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        char *end;
        switch (key) {
        case 'c':
            settings->device = GW_DEVICE_CPU;
            break;
        case 'f':
            settings->frames = strtol(optarg, &end, 10);
            if (*end || settings->frames < 1 || settings->frames > MOST_FRAMES)
                return false;
            break;
        case 's':
            settings->screenshot = optarg;
            break;
        case 'h':
            settings->help = true;
            break;
        default:
            return false;
        }
    }
    return optind == argc && (settings->frames > 0 || !settings->screenshot);
}

int main(int argc, char **argv) {
    static game_state game;
    game_settings settings = {0};
    const bool understood = read_settings(argc, argv, &settings);
    if (!understood || settings.help) {
        fputs(USAGE, understood ? stdout : stderr);
        return understood ? EXIT_SUCCESS : 2;
    }
    world_generate(&game.world);
    picture_draw_ground(&game.picture, &game.world, (gw_rect){0, 0, SIDE, SIDE});
    const bool played =
        game_check(navigation_start(&game.navigation, &game.world, settings.device)) &&
        (settings.frames > 0 ? play_headless(&game, (size_t)settings.frames, settings.screenshot)
                             : play_in_window(&game));
    navigation_stop(&game.navigation);
    SDL_Quit();
    return played ? EXIT_SUCCESS : EXIT_FAILURE;
}
