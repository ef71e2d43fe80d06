// The two processes talk over a socket, which is the child's standard input. The child draws until
// that is closed.
#include "bench/renderer.h"

#include "bench/micro/rival.h"
#include "bench/timing.h"
#include "common/progress.h"
#include "engine/platform/clock.h"

#include <math.h>
#include <poll.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KEPT_FRAMES = 1024, SIZING_FRAMES = 12 };

static const double BUSY_MS = 14;

extern char **environ;

// ---- The child

typedef struct frame {
    double ended_ms, taken_ms;
} frame;

static frame draw(rival *gpu, double rounds) {
    const double began = now_ms();
    if (!rival_draw_frame(gpu, (unsigned)rounds))
        exit(EXIT_NO_RESOURCES);
    const double ended = now_ms();
    return (frame){ended, ended - began};
}

static frame_times sum_up(const frame *frames, double since_ms) {
    samples times = {0};
    double late = 0;
    for (size_t i = 0; i < KEPT_FRAMES; i++)
        if (frames[i].ended_ms > since_ms) {
            add_sample(&times, frames[i].taken_ms);
            late += frames[i].taken_ms > FRAME_MS;
        }
    const frame_times sum = {percentile(&times, 0.5), percentile(&times, 1),
                             late / fmax((double)times.count, 1)};
    free(times.ms);
    return sum;
}

// False once the benchmark has gone.
static bool answer(const frame *frames) {
    if (poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, 0) <= 0)
        return true;
    double since_ms = 0;
    if (recv(STDIN_FILENO, &since_ms, sizeof since_ms, MSG_WAITALL) != sizeof since_ms)
        return false;
    const frame_times times = sum_up(frames, since_ms);
    return send(STDIN_FILENO, &times, sizeof times, MSG_NOSIGNAL) == sizeof times;
}

int be_the_renderer(int gpu_index) {
    rival *gpu = rival_open(gpu_index);
    if (!gpu)
        return EXIT_NO_RESOURCES;
    double rounds = 1000;
    for (int i = 0; i < SIZING_FRAMES; i++)
        rounds *= fmin(BUSY_MS / draw(gpu, rounds).taken_ms, 10);
    frame frames[KEPT_FRAMES] = {{0}};
    for (size_t i = 0; answer(frames); i = (i + 1) % KEPT_FRAMES) {
        frames[i] = draw(gpu, rounds);
        gwi_sleep_ms(fmax(FRAME_MS - frames[i].taken_ms, 0));
    }
    rival_close(gpu);
    return EXIT_OK;
}

// ---- The benchmark's side

bool recent_frames(const renderer *other, double ms, frame_times *times) {
    const double since_ms = now_ms() - ms;
    return send(other->socket, &since_ms, sizeof since_ms, MSG_NOSIGNAL) == sizeof since_ms &&
           recv(other->socket, times, sizeof *times, MSG_WAITALL) == sizeof *times;
}

bool start_renderer(renderer *other, int gpu_index) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    row_text index;
    set_text(index, "%d", gpu_index);
    char *const arguments[] = {"gridwave-bench", RENDERER_ARGUMENT, index, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    *other = (renderer){.socket = ends[0]};
    if (posix_spawn(&other->process, "/proc/self/exe", &actions, NULL, arguments, environ) != 0)
        other->process = 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    frame_times none;
    if (recent_frames(other, 0, &none))
        return true;
    stop_renderer(other);
    return false;
}

void stop_renderer(renderer *other) {
    close(other->socket);
    if (other->process)
        waitpid(other->process, NULL, 0);
}
