// Keys and the pointer, in terms that need no window. Places are in points.
#ifndef VIEWER_INPUT_H
#define VIEWER_INPUT_H

#include "viewer.h"

typedef enum button { BUTTON_LEFT, BUTTON_MIDDLE, BUTTON_RIGHT } button;

// A key that types nothing, by name: "Return", "F1", "Ctrl+Shift+S".
void input_key(viewer *app, const char *key);

// Characters that were typed or pasted, in UTF-8.
void input_text(viewer *app, const char *text);

void input_press(viewer *app, button pressed, spot at);
void input_move(viewer *app, spot at);
void input_release(viewer *app);
void input_wheel(viewer *app, double notches);

// The fingers that are now on the screen, the earliest first. One acts as the left button does, and
// two pan and zoom.
void input_touch(viewer *app, const spot *fingers, size_t count);

// The system has taken the touch away: it ends, and is no tap.
void input_cancel_touch(viewer *app);

// Whether a dialog is taking what is typed as a file's name.
bool is_typing(const viewer *app);

// The start or goal that is under the pointer, or null.
const gw_point *end_under_pointer(const viewer *app);

#endif
