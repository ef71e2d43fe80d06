// GridwaveJob: a query on the engine's threads, which ends in a signal on the main thread.
#ifndef GD_JOB_H
#define GD_JOB_H

#include "field.h"

typedef enum gd_work { GD_PATH, GD_BATCH, GD_FIELD, GD_PREPARATION } gd_work;

extern const gd_class gd_job_class;

// Takes the job. If that is null, as after an error, the signal still comes, with no result, so
// that no script awaits it for ever.
gd_variant gd_wrap_job(const gd_layout *layout, gd_work work, gw_job *running, bool smoothed);

// Starts an update of a GridwaveField, which is then the job's result.
gd_variant gd_start_update(gd_grid *grid, const gd_variant *field);

// Called once a frame, to send the signals of the jobs that have ended.
void gd_announce_jobs(void);

// Called as the game quits. The jobs are cancelled, and send no signal.
void gd_abandon_jobs(void);

#endif
