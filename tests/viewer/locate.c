// For window.sh: prints "X Y PIXEL_X PIXEL_Y" for each cell of a map, in a window of a given size.
#include "common/values.h"
#include "state/layout.h"
#include "state/lifecycle.h"

#include <stdio.h>

int main(int argc, char **argv) {
    begin_program("test-viewer-locate");
    if (argc != 3)
        return fail(EXIT_BAD_INPUT, "usage: test-viewer-locate MAP WIDTH,HEIGHT");
    gw_point size;
    TRY(parse_point("size", argv[2], &size));
    settings chosen;
    init_settings(&chosen);
    chosen.engine.device = GW_DEVICE_CPU;
    viewer *app = NULL;
    TRY(viewer_create(&chosen, argv[1], &app));
    viewer_resize(app, size.x, size.y, 1);
    for (int32_t y = 0; y < app->doc.height; y++) {
        for (int32_t x = 0; x < app->doc.width; x++) {
            const spot at = cell_spot(app, plan_layout(app).cards[0].viewport, (gw_point){x, y});
            printf("%d %d %.0f %.0f\n", x, y, at.x * app->scale, at.y * app->scale);
        }
    }
    viewer_destroy(app);
    return end_program(EXIT_OK);
}
