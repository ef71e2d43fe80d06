// For window.sh: prints "X Y PIXEL_X PIXEL_Y" for each cell of a map, in a window of a given size.
#include "common/values.h"
#include "state/layout.h"
#include "state/lifecycle.h"

#include <stdio.h>

int main(int argc, char **argv) {
    begin_program("test-viewer-locate");
    if (argc != 3)
        return fail(EXIT_BAD_INPUT, "usage: test-viewer-locate MAP WIDTH,HEIGHT");
    double sides[2] = {0, 0};
    if (read_numbers(argv[2], sides, 2) != 2)
        return EXIT_BAD_INPUT;

    settings chosen;
    init_settings(&chosen);
    chosen.engine.device = GW_DEVICE_CPU;
    viewer *app = NULL;
    TRY(viewer_create(&chosen, argv[1], &app));
    viewer_resize(app, (int)sides[0], (int)sides[1], 1);
    for (int32_t y = 0; y < app->doc.height; y++) {
        for (int32_t x = 0; x < app->doc.width; x++) {
            const spot at = cell_spot(app, plan_layout(app).cards[0].viewport, (gw_point){x, y});
            printf("%d %d %.0f %.0f\n", x, y, at.x * app->scale, at.y * app->scale);
        }
    }
    viewer_destroy(app);
    free_settings(&chosen);
    return end_program(EXIT_OK);
}
