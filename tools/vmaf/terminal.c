#include "vmaf/terminal.h"

#include <time.h>

#include "job/text.h"

static const double redraw_interval = 0.1;

static void print_problem(Terminal *terminal, const char *kind, const char *line)
{
    fprintf(stderr, "%svmaf: %s: ", terminal->line_open ? "\r\033[K" : "", kind);
    terminal->line_open = false;
    vmaf_text_print(stderr, line);
    fputc('\n', stderr);
}

void terminal_warn(void *terminal, const char *line)
{
    ((Terminal *)terminal)->n_warnings++;
    print_problem(terminal, "warning", line);
}

void terminal_error(Terminal *terminal, const char *line)
{
    print_problem(terminal, "error", line);
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void draw(Terminal *terminal)
{
    const unsigned done = terminal->progress.done;
    const uint64_t total = terminal->progress.total;
    terminal->drawn = now();
    const double fps = done / (terminal->drawn - terminal->started);
    fprintf(stderr, "\r%u frame%c %c %.2f FPS", done, done == 1 ? ' ' : 's',
            "|/-\\"[terminal->n_draws++ % 4], fps);
    if (total > done) {
        const unsigned long left = (unsigned long)((double)(total - done) / fps) + 1;
        fprintf(stderr, ", %u%%, %lu:%02lu:%02lu left", (unsigned)(100 * (uint64_t)done / total),
                left / 3600, left / 60 % 60, left % 60);
    }
    fputs("\033[K", stderr);
    fflush(stderr);
    terminal->line_open = true;
}

void terminal_backend(void *user, const VmafJobProgress *progress)
{
    Terminal *terminal = user;
    if (!terminal->begun)
        fprintf(stderr, "backend: %s\n", progress->backend->summary);
    terminal->begun = true;
}

void terminal_progress(void *user, const VmafJobProgress *progress)
{
    Terminal *terminal = user;
    terminal->progress = *progress;
    if (!terminal->begun) {
        fprintf(stderr, "VMAF version %s\npicture pool: %u pictures pre-allocated\n",
                vmaf_version(), progress->pictures);
        terminal_backend(terminal, progress);
    }
    if (!progress->done)
        terminal->started = now();
    else if (!terminal->n_draws || now() - terminal->drawn >= redraw_interval)
        draw(terminal);
}

void terminal_finish(Terminal *terminal)
{
    if (!terminal->progress.done)
        return;
    terminal->progress.total = 0;
    draw(terminal);
    fputc('\n', stderr);
    terminal->line_open = false;
}
