// Opening, saving and quitting, with the questions that keep edits and files from being lost.
#ifndef VIEWER_STORAGE_H
#define VIEWER_STORAGE_H

#include "viewer.h"

typedef enum reply { REPLY_CANCEL, REPLY_ACCEPT, REPLY_DISCARD } reply;

// Both ask first if there are unsaved edits. The source "" is the sample.
void begin_open(viewer *app, const char *source);
void begin_quit(viewer *app);

// Asks for a name, unless one has been agreed and `rename` is false.
void begin_save(viewer *app, bool rename);

void answer_dialog(viewer *app, reply answer);

// Starts any load or save that is wanted, and says which. The worker must be free.
background_work storage_start(viewer *app);
void storage_finish(viewer *app, background_work finished);

// Takes over a map that has been loaded.
void viewer_adopt(viewer *app, loading *load);

enum { SAMPLE_MAP = -1, FILE_MAP = -2 };
enum { LEAST_GENERATED_SIDE = 32, MOST_GENERATED_SIDE = 4096 };

// The generator that a source names, SAMPLE_MAP or FILE_MAP.
int generator_of(const char *source);

// The same for the open map.
int current_generator(const viewer *app);

// Says that the file has been saved, and in a page hands it to the browser.
void announce_saved(viewer *app, const char *file);

// "STEM.png", or "STEM-2.png" and so on if that exists.
void unused_name(char name[PATH_MAX], const char *stem);

#endif
