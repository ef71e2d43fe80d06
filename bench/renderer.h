// A stand-in for a game's renderer: a second process, which keeps the GPU busy for most of each
// frame.
#ifndef BENCH_RENDERER_H
#define BENCH_RENDERER_H

#include <stdbool.h>
#include <sys/types.h>

#define FRAME_MS (1000.0 / 60)

// The benchmark becomes that process when it is given this argument, and then a GPU's number.
#define RENDERER_ARGUMENT "--be-the-renderer"
int be_the_renderer(int gpu_index);

typedef struct renderer {
    pid_t process;
    int socket;
} renderer;

typedef struct frame_times {
    double median_ms, highest_ms; // Of the GPU's work for a frame.
    double late_share;            // Of the frames that took longer than FRAME_MS.
} frame_times;

// Returns once it is drawing. The GPU must be idle meanwhile, since it then sizes its frames.
bool start_renderer(renderer *other, int gpu_index);
void stop_renderer(renderer *other);

// Of the frames that have ended in the last so many milliseconds.
bool recent_frames(const renderer *other, double ms, frame_times *times);

#endif
