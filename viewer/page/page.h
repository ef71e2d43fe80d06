// The viewer in a browser's page: what page.js calls. Places are in the canvas's pixels.
#ifndef VIEWER_PAGE_H
#define VIEWER_PAGE_H

#include <emscripten.h>
#include <stdbool.h>

// If it returns false it has said why on standard error, and may be called again.
EMSCRIPTEN_KEEPALIVE bool page_start(const char *address);
EMSCRIPTEN_KEEPALIVE void page_resize(int width, int height, double density);

// Moves on by `ms`, and shows any new frame. Returns whether it needs another call without input.
EMSCRIPTEN_KEEPALIVE bool page_frame(double ms, bool had_input);

// These are the functions of state/input.h. Only the first two fingers have places.
EMSCRIPTEN_KEEPALIVE void page_key(const char *key);
EMSCRIPTEN_KEEPALIVE void page_text(const char *text);
EMSCRIPTEN_KEEPALIVE void page_press(int pressed, double x, double y);
EMSCRIPTEN_KEEPALIVE void page_move(double x, double y);
EMSCRIPTEN_KEEPALIVE void page_release(void);
EMSCRIPTEN_KEEPALIVE void page_leave(void);
EMSCRIPTEN_KEEPALIVE void page_wheel(double notches);
EMSCRIPTEN_KEEPALIVE void page_touch(int count, double x0, double y0, double x1, double y1);

EMSCRIPTEN_KEEPALIVE void page_open(const char *file);
EMSCRIPTEN_KEEPALIVE void page_complain(const char *message);
EMSCRIPTEN_KEEPALIVE bool page_is_typing(void);
EMSCRIPTEN_KEEPALIVE bool page_has_edits(void);

// Each text lasts until the next call of its function.
EMSCRIPTEN_KEEPALIVE const char *page_title(void);
EMSCRIPTEN_KEEPALIVE const char *page_notice(void);
EMSCRIPTEN_KEEPALIVE const char *page_address(void);

#endif
