#include "common/progress.h"

#include "common/system.h"
#include "engine/platform/clock.h"

#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

enum { BAR_WIDTH = 24, REDRAW_MS = 100, USUAL_COLUMNS = 80 };

static bool visible;
static double drawn_ms;

double now_ms(void) {
    return gwi_now_ms();
}

void show_progress(double share, const char *format, ...) {
    if ((visible && now_ms() - drawn_ms < REDRAW_MS))
        return;
    const int reported = terminal_columns(), columns = reported ? reported : USUAL_COLUMNS;
    if (reported < 0)
        return;
    char line[256];
    size_t used = 0;
    if (share >= 0) {
        share = fmin(share, 1);
        char bar[BAR_WIDTH + 1] = "";
        for (int i = 0; i < BAR_WIDTH; i++)
            bar[i] = i < (int)(share * BAR_WIDTH) ? '#' : '.';
        used = (size_t)snprintf(line, sizeof line, "[%s] %3d%%  ", bar, (int)(share * 100));
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + used, sizeof line - used, format, arguments);
    va_end(arguments);
    // A line that wrapped could not be cleared again.
    fprintf(stderr, "\r%.*s\033[K", columns - 1, line);
    visible = true;
    drawn_ms = now_ms();
}

void hide_progress(void) {
    if (visible)
        fputs("\r\033[K", stderr);
    visible = false;
}
