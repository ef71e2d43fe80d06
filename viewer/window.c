#include "window.h"

#include "common/progress.h"
#include "state/input.h"
#include "state/layout.h"
#include "state/lifecycle.h"
#include "state/storage.h"

#include <SDL.h>
#include <math.h>
#include <stdio.h>

enum { FRAME_MS = 16, PLAIN_DISPLAY_HEIGHT = 1080 };

typedef struct window {
    viewer *app;
    frame *picture;
    SDL_Window *handle;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    double display_density;
    double points_a_unit; // SDL's units for the pointer are not always pixels.
    bool dirty;
    SDL_Keysym last_key; // The one that is down, which typed any text that follows.
} window;

static int sdl_failure(void) {
    return fail(EXIT_NO_RESOURCES, "cannot show a window: %s", SDL_GetError());
}

static int start_video(void) {
    // An interrupt must end the program, and not ask about unsaved edits in the window.
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    // With no display SDL falls back, without a word, on a driver that shows nothing.
    const char *driver = SDL_Init(SDL_INIT_VIDEO) == 0 ? SDL_GetCurrentVideoDriver() : NULL;
    if (!driver || strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0)
        return fail(EXIT_BAD_INPUT, "there is no display; --screenshot FILE.png draws without one");
    return EXIT_OK;
}

static int open_window(window *shown, int width, int height) {
    // X11 counts a dense display in plain pixels, so its height is the clue to its density.
    SDL_Rect display = {.w = BASE_WIDTH, .h = BASE_HEIGHT};
    SDL_GetDisplayUsableBounds(0, &display);
    shown->display_density = fmax(floor(2.0 * display.h / PLAIN_DISPLAY_HEIGHT + 0.25) / 2, 1);
    if (width == 0) {
        width = (int)fmin(BASE_WIDTH * shown->display_density, display.w);
        height = (int)fmin(BASE_HEIGHT * shown->display_density, display.h);
    }
    shown->handle =
        SDL_CreateWindow("Gridwave", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
                         SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    shown->renderer = shown->handle ? SDL_CreateRenderer(shown->handle, -1, 0) : NULL;
    if (!shown->renderer)
        return sdl_failure();
    SDL_SetWindowMinimumSize(shown->handle, BASE_WIDTH / 2, BASE_HEIGHT / 2);
    return EXIT_OK;
}

static int match_size(window *shown) {
    SDL_Point pixels = {0};
    SDL_Point units = {0};
    SDL_GetWindowSize(shown->handle, &units.x, &units.y);
    if (SDL_GetRendererOutputSize(shown->renderer, &pixels.x, &pixels.y) != 0)
        return sdl_failure();
    const double ratio = (double)pixels.x / units.x;
    viewer_resize(shown->app, pixels.x, pixels.y, ratio * shown->display_density);
    shown->points_a_unit = ratio / shown->app->scale;
    if (shown->texture)
        SDL_DestroyTexture(shown->texture);
    shown->texture = SDL_CreateTexture(shown->renderer, SDL_PIXELFORMAT_RGB888,
                                       SDL_TEXTUREACCESS_STREAMING, pixels.x, pixels.y);
    return shown->texture ? EXIT_OK : sdl_failure();
}

// What the key in that place types on an American keyboard, or 0 if no shortcut has that.
static char latin_character(SDL_Keysym key) {
    static const char plain[] = {[SDL_SCANCODE_LEFTBRACKET] = '[',
                                 [SDL_SCANCODE_RIGHTBRACKET] = ']',
                                 [SDL_SCANCODE_COMMA] = ',',
                                 [SDL_SCANCODE_PERIOD] = '.'};
    if (key.scancode >= SDL_SCANCODE_A && key.scancode <= SDL_SCANCODE_Z)
        return (char)((key.mod & KMOD_SHIFT ? 'A' : 'a') + (int)key.scancode - SDL_SCANCODE_A);
    if (key.scancode >= SDL_SCANCODE_1 && key.scancode <= SDL_SCANCODE_9)
        return (char)('1' + (int)key.scancode - SDL_SCANCODE_1);
    return (size_t)key.scancode < sizeof plain ? plain[key.scancode] : (char)0;
}

static bool is_chord(SDL_Keysym key) {
    return (key.mod & (KMOD_CTRL | KMOD_GUI)) && !(key.mod & KMOD_ALT);
}

// Under a layout such as Russian or Greek, a shortcut goes by the place of its key. There a chord
// may type its letter as well, which is dropped.
static void take_text(const window *shown, const char *text) {
    const char latin[] = {latin_character(shown->last_key), '\0'};
    const bool by_place = (unsigned char)text[0] >= 0x80 && latin[0] && !is_typing(shown->app);
    if (!is_chord(shown->last_key))
        input_text(shown->app, by_place ? latin : text);
}

// Keys that type something come as text instead, so that they work with any keyboard layout.
static void take_key(viewer *app, SDL_Keysym key) {
    if (key.sym >= 0x80 && !(key.sym & SDLK_SCANCODE_MASK) && latin_character(key))
        key.sym = SDL_tolower(latin_character(key));
    const bool control = is_chord(key);
    const char *name = key.sym == SDLK_KP_ENTER ? "Return" : SDL_GetKeyName(key.sym);
    const bool named =
        key.sym < ' ' || (key.sym >= SDLK_F1 && key.sym <= SDLK_UP) || key.sym == SDLK_KP_ENTER;
    if (control && key.sym == SDLK_v && is_typing(app)) {
        char *pasted = SDL_GetClipboardText();
        input_text(app, pasted);
        SDL_free(pasted);
    } else if (control && !(key.sym & SDLK_SCANCODE_MASK)) {
        char chord[64];
        snprintf(chord, sizeof chord, "Ctrl+%s%s", key.mod & KMOD_SHIFT ? "Shift+" : "", name);
        input_key(app, chord);
    } else if (named) {
        input_key(app, name);
    }
}

static spot in_points(const window *shown, int x, int y) {
    return (spot){(x + 0.5) * shown->points_a_unit, (y + 0.5) * shown->points_a_unit};
}

static int take_event(window *shown, const SDL_Event *event) {
    viewer *app = shown->app;
    switch (event->type) {
    case SDL_QUIT:
        begin_quit(app);
        break;
    case SDL_DROPFILE:
        begin_open(app, event->drop.file);
        SDL_free(event->drop.file);
        break;
    case SDL_DROPTEXT:
        SDL_free(event->drop.file);
        break;
    case SDL_KEYDOWN:
        shown->last_key = event->key.keysym;
        take_key(app, event->key.keysym);
        break;
    case SDL_KEYUP:
        shown->last_key = (SDL_Keysym){0}; // Text may also come from an input method.
        return EXIT_OK;
    case SDL_TEXTINPUT:
        take_text(shown, event->text.text);
        break;
    case SDL_MOUSEMOTION:
        input_move(app, in_points(shown, event->motion.x, event->motion.y));
        break;
    case SDL_MOUSEBUTTONDOWN:
        if (event->button.button <= SDL_BUTTON_RIGHT)
            input_press(app, (button)(event->button.button - SDL_BUTTON_LEFT),
                        in_points(shown, event->button.x, event->button.y));
        break;
    case SDL_MOUSEBUTTONUP:
        input_release(app);
        break;
    case SDL_MOUSEWHEEL:
        input_wheel(app, event->wheel.preciseY);
        break;
    case SDL_WINDOWEVENT:
        if (event->window.event == SDL_WINDOWEVENT_LEAVE)
            app->mouse.present = false;
        if (event->window.event == SDL_WINDOWEVENT_SIZE_CHANGED)
            TRY(match_size(shown));
        break;
    default:
        return EXIT_OK;
    }
    shown->dirty = true;
    return EXIT_OK;
}

static int show(window *shown) {
    TRY(frame_refresh(shown->picture, shown->app));
    const canvas *surface = &shown->picture->surface;
    const int pitch = surface->width * (int)sizeof *surface->pixels;
    if (SDL_UpdateTexture(shown->texture, NULL, surface->pixels, pitch) != 0 ||
        SDL_RenderCopy(shown->renderer, shown->texture, NULL, NULL) != 0)
        return sdl_failure();
    SDL_RenderPresent(shown->renderer);

    char title[512];
    viewer_describe(shown->app, title, sizeof title);
    SDL_SetWindowTitle(shown->handle, title);
    shown->dirty = false;
    return EXIT_OK;
}

static int run_frames(window *shown) {
    viewer *app = shown->app;
    TRY(match_size(shown));
    double last_ms = now_ms();
    while (!app->quit) {
        SDL_Event event;
        while (SDL_PollEvent(&event))
            TRY(take_event(shown, &event));
        const double began_ms = now_ms();
        const bool changed = viewer_next_frame(app, began_ms - last_ms);
        last_ms = began_ms;
        if (changed || shown->dirty)
            TRY(show(shown));
        SDL_Delay((Uint32)fmax(began_ms + FRAME_MS - now_ms(), 0));
        if (!app->quit && viewer_at_rest(app)) {
            SDL_WaitEvent(NULL);
            last_ms = now_ms();
        }
    }
    return EXIT_OK;
}

int run_window(viewer *app, frame *picture, int width, int height) {
    window shown = {.app = app, .picture = picture, .dirty = true};
    int code = start_video();
    if (code == EXIT_OK)
        code = open_window(&shown, width, height);
    if (code == EXIT_OK)
        code = run_frames(&shown);
    if (shown.renderer)
        SDL_DestroyRenderer(shown.renderer);
    if (shown.handle)
        SDL_DestroyWindow(shown.handle);
    SDL_Quit();
    return code;
}
