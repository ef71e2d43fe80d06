#include "headless.h"

#include "common/output.h"
#include "common/progress.h"
#include "common/system.h"
#include "state/lifecycle.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int settle(viewer *app) {
    viewer_settle(app);
    for (size_t i = 0; i < count_panes(&app->asked); i++) {
        const pane *this_pane = &app->panes.items[i];
        if (this_pane->state == PANE_FAILED)
            return fail(exit_code_of(this_pane->status), "%s", this_pane->why.text);
    }
    return EXIT_OK;
}

static int save(const viewer *app, frame *picture, const char *file) {
    problem why;
    TRY(frame_compose(picture, app));
    return frame_save(picture, file, &why) ? EXIT_OK : fail(EXIT_BAD_INPUT, "%s", why.text);
}

static int take_steps(viewer *app, double steps) {
    TRY(settle(app));
    panes_add_due_steps(&app->panes, steps);
    if (isfinite(steps))
        viewer_walk_army(app, steps, INFINITY);
    return settle(app);
}

int take_screenshot(viewer *app, frame *picture, const char *file, double steps) {
    TRY(take_steps(app, steps));
    return save(app, picture, file);
}

// Moves on to frame `index` of `count`, counting from 1.
static int play_to_frame(viewer *app, int index, int count) {
    TRY(settle(app));
    viewer_tick(app, viewer_seconds(app) / count);
    if (index == count)
        panes_add_due_steps(&app->panes, INFINITY);
    return settle(app);
}

static void name_frame(char file[PATH_MAX], const char *folder, int index) {
    snprintf(file, PATH_MAX, "%s/frame-%04d.png", folder, index);
}

// A recording may replace another, but not the map, and not only the first part of a longer one.
static int check_folder(const char *folder, int count, const char *map) {
    char file[PATH_MAX];
    for (int index = 1; index <= count; index++) {
        name_frame(file, folder, index);
        if (same_file(file, map))
            return fail(EXIT_BAD_INPUT, "the recording would replace the map, %s", map);
    }
    name_frame(file, folder, count + 1);
    if (access(file, F_OK) == 0)
        return fail(EXIT_BAD_INPUT,
                    "%s holds a longer recording: remove it, or name another folder", folder);
    return EXIT_OK;
}

int record_frames(viewer *app, frame *picture, const char *folder, int count, double steps) {
    TRY(check_folder(folder, count, app->doc.source));
    if (!make_folder(folder))
        return fail(EXIT_BAD_INPUT, "cannot make %s: %s", folder, strerror(errno));
    for (int index = 1; index <= count; index++) {
        char file[PATH_MAX];
        name_frame(file, folder, index);
        show_progress((index - 1.0) / count, "frame %d of %d", index, count);
        // Whole steps, since fractions might not add up to all of them.
        const double share = floor(steps * index / count) - floor(steps * (index - 1) / count);
        TRY(isfinite(steps) ? take_steps(app, share) : play_to_frame(app, index, count));
        TRY(save(app, picture, file));
    }
    hide_progress();
    return EXIT_OK;
}

static int compare_times(const void *a, const void *b) {
    const double first = *(const double *)a;
    const double second = *(const double *)b;
    return (first > second) - (first < second);
}

static double sort_for_median(double *times, size_t count) {
    qsort(times, count, sizeof *times, compare_times);
    return (times[(count - 1) / 2] + times[count / 2]) / 2;
}

int benchmark_frames(viewer *app, frame *picture, int count) {
    static double inspect[MAX_FRAMES], compose[MAX_FRAMES], whole[MAX_FRAMES];
    const pane *this_pane = &app->panes.items[0];
    size_t timed = 0;
    // The first frame of a map also works out its ground and its glyphs.
    TRY(settle(app));
    TRY(frame_compose(picture, app));
    for (int index = 1; index <= count + 1; index++) {
        const uint64_t revision = this_pane->revision;
        TRY(play_to_frame(app, index, count + 1));
        if (this_pane->state != PANE_RUNNING || this_pane->revision == revision)
            continue;
        const double began = now_ms();
        TRY(frame_compose(picture, app));
        compose[timed] = now_ms() - began;
        inspect[timed] = this_pane->inspect_ms;
        whole[timed] = inspect[timed] + compose[timed];
        timed++;
    }
    if (timed == 0)
        return fail(EXIT_BAD_INPUT, "the search ends too soon to be seen in progress");
    if (!this_pane->timing.runs || this_pane->path->cost != this_pane->timing.cost)
        return fail(EXIT_NEGATIVE, "the watched search cost %f, and the unwatched one %f",
                    this_pane->path->cost, this_pane->timing.cost);
    const double median = sort_for_median(whole, timed);
    puts(
        "strategy,device,width,height,window,frames,inspect_ms,compose_ms,frame_ms,worst_frame_ms");
    printf("%s,\"%s\",%d,%d,%dx%d,%zu,%.3f,%.3f,%.3f,%.3f\n", this_pane->strategy,
           this_pane->device, app->doc.width, app->doc.height, picture->surface.width,
           picture->surface.height, timed, sort_for_median(inspect, timed),
           sort_for_median(compose, timed), median, whole[timed - 1]);
    return EXIT_OK;
}
