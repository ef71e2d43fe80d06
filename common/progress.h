// One progress bar on standard error. It shows only on a terminal. Use it from one thread.
#ifndef COMMON_PROGRESS_H
#define COMMON_PROGRESS_H

// `share` runs from 0 to 1; a negative one shows the label alone. It redraws at most ten times a
// second, so it may be called often.
void show_progress(double share, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Clears the bar's line. Call it before printing to a standard output that may be the terminal.
void hide_progress(void);

// Milliseconds on a monotonic clock.
double now_ms(void);

#endif
