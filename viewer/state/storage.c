#include "storage.h"

#include "layout.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void copy_name(char name[PATH_MAX], const char *from) {
    snprintf(name, PATH_MAX, "%s", from);
}

static bool exists(const char *file) {
    return access(file, F_OK) == 0;
}

void unused_name(char name[PATH_MAX], const char *stem) {
    enum { LONGEST_STEM = PATH_MAX - 32 };
    snprintf(name, PATH_MAX, "%.*s.png", LONGEST_STEM, stem);
    for (int number = 2; exists(name); number++)
        snprintf(name, PATH_MAX, "%.*s-%d.png", LONGEST_STEM, stem, number);
}

static bool is_saving(const viewer *app) {
    return app->files.wanted == TASK_SAVE || app->running == TASK_SAVE;
}

static void depart(viewer *app) {
    storage *files = &app->files;
    if (files->departure == DEPART_TO_MAP)
        files->wanted = TASK_LOAD;
    app->quit = files->departure == DEPART_FOR_GOOD;
    files->departure = DEPART_NOT;
}

static void request_departure(viewer *app, departure where) {
    app->files.departure = where;
    // A save that is under way comes back here when it has worked.
    if (where == DEPART_NOT || is_saving(app))
        return;
    app->dialog = document_unsaved(&app->sheet) ? DIALOG_UNSAVED : DIALOG_NONE;
    if (app->dialog == DIALOG_NONE)
        depart(app);
}

void request_open(viewer *app, const char *source) {
    copy_name(app->files.next_source, source);
    request_departure(app, DEPART_TO_MAP);
}

void request_quit(viewer *app) {
    request_departure(app, DEPART_FOR_GOOD);
}

// At its dot, or at the end of a name that has none.
static const char *find_extension(const char *file) {
    const char *slash = strrchr(file, '/');
    const char *dot = strrchr(slash ? slash : file, '.');
    return dot ? dot : file + strlen(file);
}

// Beside the original, and never the same as it.
static void suggest_name(viewer *app) {
    const char *source = app->sheet.source[0] ? app->sheet.source : "sample";
    const char *slash = strrchr(source, '/');
    const int length = (int)(find_extension(source) - source);
    char stem[PATH_MAX + sizeof "-edited"];
    snprintf(stem, sizeof stem, "%.*s-edited", length, source);
    for (char *colon = strchr(stem, ':'); colon && !slash; colon = strchr(colon, ':'))
        *colon = '-';
    unused_name(app->typed, stem);
}

static void save_to(viewer *app, const char *file) {
    copy_name(app->files.file, file);
    app->files.wanted = TASK_SAVE;
}

void request_save(viewer *app, bool rename) {
    // The errand is reading the file's name, or is about to replace the map.
    if (app->running == TASK_SAVE || app->running == TASK_LOAD) {
        viewer_tell(app, false, "Wait for the file that is being read or written.");
    } else if (app->sheet.target[0] && !rename) {
        save_to(app, app->sheet.target);
    } else {
        suggest_name(app);
        app->dialog = DIALOG_SAVE;
    }
}

// No shell has seen what was typed, and people type "~/".
static void expand_home(char name[PATH_MAX]) {
    const char *home = getenv("HOME");
    char whole[PATH_MAX];
    if (home && strncmp(name, "~/", 2) == 0 &&
        snprintf(whole, sizeof whole, "%s%s", home, name + 1) < PATH_MAX)
        copy_name(name, whole);
}

static void accept_dialog(viewer *app, dialog accepted) {
    expand_home(app->typed);
    const size_t length = strlen(app->typed);
    if (accepted == DIALOG_SAVE && length && app->typed[length - 1] != '/' &&
        !*find_extension(app->typed))
        snprintf(app->typed + length, sizeof app->typed - length, ".png");
    if (accepted == DIALOG_UNSAVED)
        request_save(app, false);
    else if (!app->typed[0])
        app->dialog = accepted;
    else if (accepted == DIALOG_OPEN)
        request_open(app, app->typed);
    else if (accepted == DIALOG_SAVE && exists(app->typed))
        app->dialog = DIALOG_REPLACE;
    else
        save_to(app, app->typed);
}

void answer_dialog(viewer *app, reply answer) {
    const dialog answered = app->dialog;
    app->dialog = DIALOG_NONE;
    if (answered == DIALOG_NONE || answered == DIALOG_KEYS)
        return;
    if (answer == REPLY_ACCEPT)
        accept_dialog(app, answered);
    else if (answer == REPLY_DISCARD)
        depart(app);
    else if (answered == DIALOG_REPLACE)
        app->dialog = DIALOG_SAVE;
    else
        app->files.departure = DEPART_NOT;
}

static void save_map(void *context) {
    viewer *app = context;
    storage *files = &app->files;
    files->saved = gw_map_save(app->sheet.map, files->file) == GW_OK ||
                   set_problem(&files->why, "%s", gw_error_message());
}

static task start_save(viewer *app) {
    document_end_stroke(&app->sheet);
    if (document_flush(&app->sheet) != GW_OK) {
        viewer_tell(app, true, "Not saved: %s", gw_error_message());
        app->files.departure = DEPART_NOT;
        return TASK_NONE;
    }
    app->sheet.saving = app->sheet.applied;
    errand_start(&app->runner, save_map, app);
    return TASK_SAVE;
}

task storage_start(viewer *app) {
    storage *files = &app->files;
    const task wanted = files->wanted;
    files->wanted = TASK_NONE;
    if (wanted == TASK_SAVE)
        return start_save(app);
    if (wanted == TASK_LOAD) {
        files->load = (loading){.engine = app->engine, .options = app->load_options};
        copy_name(files->load.sheet.source, files->next_source);
        errand_start(&app->runner, load_map, &files->load);
    }
    return wanted;
}

int current_generator(const viewer *app) {
    // A second press of a key goes on from the map that the first asked for.
    const bool opening = app->files.wanted == TASK_LOAD || app->running == TASK_LOAD;
    const char *source = opening ? app->files.next_source : app->sheet.source;
    for (size_t i = 0; gw_generator_name(i); i++) {
        const size_t length = strlen(gw_generator_name(i));
        if (strncmp(source, gw_generator_name(i), length) == 0 && source[length] == ':')
            return (int)i;
    }
    return source[0] ? FILE_MAP : SAMPLE_MAP;
}

void viewer_adopt(viewer *app, loading *load) {
    lanes_clear(&app->race);
    crowd_clear(&app->people);
    load->sheet.revision = app->sheet.revision + 1;
    document_free(&app->sheet);
    app->sheet = load->sheet;
    memset(&load->sheet, 0, sizeof load->sheet);

    question *asked = &app->asked;
    asked->start = load->ends.start;
    asked->goal_count = load->ends.goal_count;
    memcpy(asked->goals, load->ends.goals, sizeof asked->goals);
    const int32_t span = app->sheet.width + app->sheet.height;
    if (!(asked->flags & GW_LIMIT_COST))
        asked->max_cost = ceil(span * sqrt(app->sheet.heaviest) / 40) * 10;
    app->pen.size = 1 + span / 256;
    if (app->files.wanted != TASK_LOAD && current_generator(app) >= 0)
        app->generated_side = app->sheet.width;
    app->mouse.drag = DRAG_NONE;
    app->stale = true;
    viewer_fit(app);
    viewer_tell(app, false, "%s", load->message.text);
}

static void finish_save(viewer *app) {
    storage *files = &app->files;
    if (!files->saved) {
        viewer_tell(app, true, "Not saved: %s", files->why.text);
        files->departure = DEPART_NOT;
        return;
    }
    app->sheet.saved = app->sheet.saving;
    copy_name(app->sheet.target, files->file);
    viewer_tell(app, false, "Saved %s", files->file);
    request_departure(app, files->departure);
}

void storage_finish(viewer *app, task finished) {
    loading *load = &app->files.load;
    if (finished == TASK_SAVE)
        finish_save(app);
    else if (load->status == GW_OK)
        viewer_adopt(app, load);
    else
        viewer_tell(app, true, "%s", load->message.text);
}
