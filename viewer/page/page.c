#include "page.h"

#include "draw/frame.h"
#include "state/address.h"
#include "state/input.h"
#include "state/layout.h"
#include "state/lifecycle.h"
#include "state/storage.h"

#include <stdlib.h>

// page.js supplies these.
// clang-format off
EM_JS(void, show_pixels, (const uint32_t *pixels, int width, int height),
      { Module.showPixels(pixels, width, height); })
EM_JS(void, choose_file, (void), { Module.chooseFile(); })
EM_JS(void, download, (const char *file), { Module.download(UTF8ToString(file)); })
// clang-format on

// A page has one viewer, which lasts as long as it does.
static settings chosen;
static viewer *app;
static frame *picture;

bool page_start(const char *address) {
    static const browser page = {choose_file, download};
    static char *kept;
    begin_program("gridwave");
    free_settings(&chosen);
    free(kept);
    kept = strdup(address);
    picture = picture ? picture : frame_create();
    if (!kept || !picture)
        return fail(false, "out of memory");
    if (viewer_open_address(&chosen, kept, &app) != EXIT_OK)
        return false;
    app->page = &page;
    return true;
}

void page_resize(int width, int height, double density) {
    viewer_resize(app, width, height, density);
}

// A canvas wants the bytes red, green, blue and alpha. Every frame is drawn afresh, so they can be
// put in that order where they lie.
static void show(const canvas *surface) {
    uint32_t *pixels = surface->pixels;
    const size_t count = (size_t)surface->width * (size_t)surface->height;
    for (size_t i = 0; i < count; i++)
        pixels[i] = 0xff000000 | pixels[i] << 16 | (pixels[i] & 0xff00) | (pixels[i] >> 16 & 0xff);
    show_pixels(pixels, surface->width, surface->height);
}

bool page_frame(double ms, bool had_input) {
    if ((viewer_next_frame(app, ms) || had_input) && frame_refresh(picture, app) == EXIT_OK)
        show(&picture->surface);
    return !viewer_at_rest(app);
}

static spot in_points(double x, double y) {
    return (spot){x / app->scale, y / app->scale};
}

void page_key(const char *key) {
    input_key(app, key);
}

void page_text(const char *text) {
    input_text(app, text);
}

void page_press(int pressed, double x, double y) {
    if (pressed >= BUTTON_LEFT && pressed <= BUTTON_RIGHT)
        input_press(app, (button)pressed, in_points(x, y));
}

void page_move(double x, double y) {
    input_move(app, in_points(x, y));
}

void page_release(void) {
    input_release(app);
}

void page_leave(void) {
    input_cancel_touch(app);
}

void page_wheel(double notches) {
    input_wheel(app, notches);
}

void page_touch(int count, double x0, double y0, double x1, double y1) {
    input_touch(app, (spot[]){in_points(x0, y0), in_points(x1, y1)}, (size_t)count);
}

void page_open(const char *file) {
    begin_open(app, file);
}

void page_complain(const char *message) {
    viewer_tell(app, true, "%s", message);
}

bool page_is_typing(void) {
    return is_typing(app);
}

bool page_has_edits(void) {
    return document_unsaved(&app->doc);
}

const char *page_title(void) {
    static char title[512];
    viewer_describe(app, title, sizeof title);
    return title;
}

const char *page_notice(void) {
    return app->notice.text;
}

const char *page_address(void) {
    static char address[ADDRESS_SIZE];
    viewer_write_address(app, address);
    return address;
}
