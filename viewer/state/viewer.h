// Everything that the viewer knows. Input changes it, viewer_tick() moves it on in time, and draw/
// only reads it; none of them knows about SDL or the browser.
#ifndef VIEWER_VIEWER_H
#define VIEWER_VIEWER_H

#include "army.h"
#include "camera.h"
#include "loading.h"
#include "panes.h"
#include "worker.h"

// The whole layout needs this many points. Fewer pixels make a smaller scale, down to a size at
// which the compact layout takes over.
enum { BASE_WIDTH = 1280, BASE_HEIGHT = 800 };

typedef enum tool {
    TOOL_PAN,
    TOOL_WALL,
    TOOL_WEIGHT,
    TOOL_ERASE,
    TOOL_GOAL,
    TOOL_LINK,
    TOOL_ONE_WAY,
    TOOL_THIN_WALL
} tool;

// The parts of the side bar. The compact layout shows one at a time, or none.
typedef enum section {
    SECTION_NONE,
    SECTION_STRATEGY,
    SECTION_RULES,
    SECTION_MAP,
    SECTION_TOOL
} section;

typedef enum dialog {
    DIALOG_NONE,
    DIALOG_KEYS,
    DIALOG_OPEN,
    DIALOG_SAVE,
    DIALOG_REPLACE,
    DIALOG_UNSAVED
} dialog;

typedef enum background_work { WORK_NONE, WORK_SLICE, WORK_LOAD, WORK_SAVE } background_work;
typedef enum close_action { CLOSE_NOTHING, CLOSE_AND_OPEN, CLOSE_AND_QUIT } close_action;
typedef enum drag { DRAG_NONE, DRAG_MAP, DRAG_BRUSH, DRAG_END, DRAG_LINK, DRAG_SIDES } drag;

// A finger does nothing until it moves or lifts, since a second may be about to join it.
typedef enum gesture { GESTURE_NONE, GESTURE_UNDECIDED, GESTURE_DRAG, GESTURE_PINCH } gesture;

typedef struct touch {
    gesture gesture;
    spot fingers[2];
    size_t count;
} touch;

// What a page does in place of a file system.
typedef struct browser {
    void (*choose_file)(void);
    void (*download)(const char *file);
} browser;

typedef struct pointer {
    spot at;
    bool present;
    drag drag;
    size_t pane;   // Where the drag began.
    gw_point *end; // For DRAG_END: the start or a goal.
    gw_point cell; // For DRAG_BRUSH: where the stroke has got to. For DRAG_LINK: where it began.
    // For DRAG_SIDES: whether it adds edges or removes them, and which way the first one faced.
    bool adds;
    spot heading;
} pointer;

typedef struct storage {
    background_work wanted;    // A load or a save that waits for the worker.
    close_action close_action; // What is to happen once the edits are saved or given up.
    char next_source[PATH_MAX];
    char file[PATH_MAX]; // The file being saved.
    loading load;
    bool saved;
    problem why;
} storage;

typedef struct viewer {
    gw_engine *engine;
    settings *chosen;
    const browser *page; // Null on the desktop.
    document doc;
    question asked;
    bool stale; // The panes are to start again.
    pane_set panes;
    army troops;
    speed pace;
    bool paused;

    worker background;
    background_work running;
    storage files;

    spot size;    // Of the window, in points.
    double scale; // Pixels to a point.
    bool compact; // The layout is the one for a phone.
    section opened;
    camera viewpoint;
    pointer mouse;
    touch hand;
    tool tool;
    brush paint_brush;
    int link_cost;
    int32_t generated_side;
    unsigned seed;

    dialog dialog;
    char typed[PATH_MAX];
    problem notice; // Shown until the next key or click.
    bool notice_is_error;
    bool wants_picture;
    bool quit;
} viewer;

lattice viewer_lattice(const viewer *app);

// Whether a map is on its way that would replace any edits unasked.
bool viewer_loading(const viewer *app);

// How long the search, or a walk across the map, is to take at the present speed.
double viewer_seconds(const viewer *app);

// Whether work that has been asked for is still to be done.
bool viewer_busy(const viewer *app);

// Whether a field is shown, and some of its army have yet to arrive.
bool viewer_army_moves(const viewer *app);

// Has any such army walk, as army_walk() does.
void viewer_walk_army(viewer *app, double cost, double most_cells);

// Whether the passing of time would move a search, an army or a crowd.
bool viewer_playing(const viewer *app);

void viewer_tell(viewer *app, bool is_error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// The map, the ends and the answer in a line, for the title bar.
void viewer_describe(const viewer *app, char *text, size_t size);

#endif
