/* What is said on standard error: problems always, and progress when someone is watching. */

#ifndef VMAF_CLI_TERMINAL_H
#define VMAF_CLI_TERMINAL_H

#include "job/job.h"

/* Starts as zeros. Times are in seconds. */
typedef struct Terminal {
    bool begun;     /* the lines before the progress have been shown */
    bool line_open; /* the cursor is at the end of the progress line */
    double started, drawn;
    unsigned n_draws, n_warnings;
    VmafJobProgress progress;
} Terminal;

/* Callbacks for a job; the first argument is a Terminal. */
void terminal_warn(void *terminal, const char *line);
void terminal_progress(void *user, const VmafJobProgress *progress);
void terminal_backend(void *user, const VmafJobProgress *progress); /* shows only what runs where */

void terminal_error(Terminal *terminal, const char *line);

/* Draws the progress line for the last time, if it was in use, and ends it. */
void terminal_finish(Terminal *terminal);

#endif
