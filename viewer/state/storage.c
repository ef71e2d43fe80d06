#include "storage.h"

#include "common/system.h"
#include "layout.h"

#include <assert.h>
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
    return app->files.wanted == WORK_SAVE || app->running == WORK_SAVE;
}

static void close_document(viewer *app) {
    storage *files = &app->files;
    if (files->close_action == CLOSE_AND_OPEN)
        files->wanted = WORK_LOAD;
    app->quit = files->close_action == CLOSE_AND_QUIT;
    files->close_action = CLOSE_NOTHING;
}

static void begin_close(viewer *app, close_action where) {
    app->files.close_action = where;
    // A save that is under way comes back here when it has worked.
    if (where == CLOSE_NOTHING || is_saving(app))
        return;
    app->dialog = document_unsaved(&app->doc) ? DIALOG_UNSAVED : DIALOG_NONE;
    if (app->dialog == DIALOG_NONE)
        close_document(app);
}

void begin_open(viewer *app, const char *source) {
    copy_name(app->files.next_source, source);
    begin_close(app, CLOSE_AND_OPEN);
}

void begin_quit(viewer *app) {
    if (app->page)
        viewer_tell(app, false, "Close the page to quit.");
    else
        begin_close(app, CLOSE_AND_QUIT);
}

// At its dot, or at the end of a name that has none.
static const char *find_extension(const char *file) {
    const char *dot = strrchr(base_name(file), '.');
    return dot ? dot : file + strlen(file);
}

// Beside the original, and never the same as it.
static void suggest_name(viewer *app) {
    const char *source = app->doc.source[0] ? app->doc.source : "sample";
    const bool has_folder = base_name(source) != source;
    const int length = (int)(find_extension(source) - source);
    char stem[PATH_MAX + sizeof "-edited"];
    snprintf(stem, sizeof stem, "%.*s-edited", length, source);
    for (char *colon = strchr(stem, ':'); colon && !has_folder; colon = strchr(colon, ':'))
        *colon = '-';
    unused_name(app->typed, stem);
}

static void save_to(viewer *app, const char *file) {
    copy_name(app->files.file, file);
    app->files.wanted = WORK_SAVE;
}

void begin_save(viewer *app, bool rename) {
    // The worker is reading the file's name, or is about to replace the map.
    if (app->running == WORK_SAVE || app->running == WORK_LOAD) {
        viewer_tell(app, false, "Wait for the file that is being read or written.");
    } else if (app->doc.target[0] && !rename) {
        save_to(app, app->doc.target);
    } else {
        suggest_name(app);
        // A download replaces nothing, so its name needs no agreement.
        if (app->page && !rename)
            save_to(app, app->typed);
        else
            app->dialog = DIALOG_SAVE;
    }
}

// No shell has seen what was typed, and people type "~/".
static void expand_home(char name[PATH_MAX]) {
    const char *home = home_folder();
    char whole[PATH_MAX];
    if (home && strncmp(name, "~/", 2) == 0 &&
        snprintf(whole, sizeof whole, "%s%s", home, name + 1) < PATH_MAX)
        copy_name(name, whole);
}

static void accept_dialog(viewer *app, dialog accepted) {
    expand_home(app->typed);
    const size_t length = strlen(app->typed);
    if (accepted == DIALOG_SAVE && *base_name(app->typed) && !*find_extension(app->typed))
        snprintf(app->typed + length, sizeof app->typed - length, ".png");
    if (accepted == DIALOG_UNSAVED)
        begin_save(app, false);
    else if (!app->typed[0])
        app->dialog = accepted;
    else if (accepted == DIALOG_OPEN)
        begin_open(app, app->typed);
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
        close_document(app);
    else if (answered == DIALOG_REPLACE)
        app->dialog = DIALOG_SAVE;
    else
        app->files.close_action = CLOSE_NOTHING;
}

static void save_map(void *context) {
    viewer *app = context;
    storage *files = &app->files;
    files->saved = gw_map_save(app->doc.map, files->file) == GW_OK ||
                   set_problem(&files->why, "%s", gw_error_message());
}

static background_work start_save(viewer *app) {
    document_end_stroke(&app->doc);
    if (document_flush(&app->doc) != GW_OK) {
        viewer_tell(app, true, "Not saved: %s", gw_error_message());
        app->files.close_action = CLOSE_NOTHING;
        return WORK_NONE;
    }
    app->doc.saving = app->doc.applied;
    worker_start(&app->background, save_map, app);
    return WORK_SAVE;
}

background_work storage_start(viewer *app) {
    assert(app->running == WORK_NONE);
    storage *files = &app->files;
    const background_work wanted = files->wanted;
    files->wanted = WORK_NONE;
    if (wanted == WORK_SAVE)
        return start_save(app);
    if (wanted == WORK_LOAD) {
        files->load = (loading){.engine = app->engine, .chosen = app->chosen};
        copy_name(files->load.doc.source, files->next_source);
        worker_start(&app->background, load_map, &files->load);
    }
    return wanted;
}

int generator_of(const char *source) {
    for (size_t i = 0; gw_generator_name(i); i++) {
        const size_t length = strlen(gw_generator_name(i));
        if (strncmp(source, gw_generator_name(i), length) == 0 && source[length] == ':')
            return (int)i;
    }
    return source[0] ? FILE_MAP : SAMPLE_MAP;
}

int current_generator(const viewer *app) {
    // A second press of a key goes on from the map that the first asked for.
    return generator_of(viewer_loading(app) ? app->files.next_source : app->doc.source);
}

void viewer_adopt(viewer *app, loading *load) {
    panes_clear(&app->panes);
    army_clear(&app->troops);
    load->doc.revision = app->doc.revision + 1;
    document_free(&app->doc);
    app->doc = load->doc;
    memset(&load->doc, 0, sizeof load->doc);

    question *asked = &app->asked;
    asked->start = load->ends.start;
    asked->goal_count = load->ends.goal_count;
    memcpy(asked->goals, load->ends.goals, sizeof asked->goals);
    memcpy(asked->areas, load->ends.areas, sizeof asked->areas);
    asked->camp = (gw_rect){0, 0, app->doc.width, app->doc.height};
    asked->camp_is_given = false;
    asked->occupied = load->ends.occupied;
    asked->occupied_count = load->ends.occupied_count;
    const int32_t span = app->doc.width + app->doc.height;
    if (!(asked->flags & GW_LIMIT_COST))
        asked->max_cost = ceil(span * sqrt(app->doc.heaviest) * app->doc.shade_unit / 40) * 10;
    app->paint_brush.size = 1 + span / 256;
    if (app->files.wanted != WORK_LOAD && current_generator(app) >= 0) {
        const char *seed = strchr(strchr(app->doc.source, ':') + 1, ':');
        app->generated_side = app->doc.width;
        app->seed = seed ? (unsigned)strtoul(seed + 1, NULL, 10) : 0;
    }
    app->mouse.drag = DRAG_NONE;
    app->stale = true;
    viewer_fit(app);
    viewer_tell(app, false, "%s", load->message.text);
}

void announce_saved(viewer *app, const char *file) {
    if (app->page)
        app->page->download(file);
    viewer_tell(app, false, "%s %s", app->page ? "Downloading" : "Saved", file);
}

static void finish_save(viewer *app) {
    storage *files = &app->files;
    if (!files->saved) {
        viewer_tell(app, true, "Not saved: %s", files->why.text);
        files->close_action = CLOSE_NOTHING;
        return;
    }
    app->doc.saved = app->doc.saving;
    copy_name(app->doc.target, files->file);
    announce_saved(app, files->file);
    begin_close(app, files->close_action);
}

void storage_finish(viewer *app, background_work finished) {
    loading *load = &app->files.load;
    if (finished == WORK_SAVE)
        finish_save(app);
    else if (load->status == GW_OK)
        viewer_adopt(app, load);
    else
        viewer_tell(app, true, "%s", load->message.text);
}
