#include "vmaf/terminal.h"

#include <time.h>

static const double redraw_interval = 0.1;

/* The size of the printable UTF-8 character at `c`, or 0 if there is none. */
static int printable_size(const unsigned char *c)
{
    static const unsigned least[] = {0, 0, 0xa0, 0x800, 0x10000}; /* for each size */
    if (*c < 0x80)
        return *c >= 0x20 && *c != 0x7f;
    const int size = *c < 0xc0 || *c > 0xf4 ? 0 : *c < 0xe0 ? 2 : *c < 0xf0 ? 3 : 4;
    unsigned code = *c & (0x7fu >> size);
    for (int i = 1; i < size; i++) {
        if ((c[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (c[i] & 0x3f);
    }
    return code >= least[size] ? size : 0;
}

void print_text(FILE *stream, const char *text)
{
    for (const unsigned char *c = (const unsigned char *)text; *c;) {
        const int size = printable_size(c);
        if (size)
            fwrite(c, 1, size, stream);
        else
            fprintf(stream, "\\x%02x", *c);
        c += size ? size : 1;
    }
}

static void print_problem(Terminal *terminal, const char *kind, const char *line)
{
    fprintf(stderr, "%svmaf: %s: ", terminal->line_open ? "\r\033[K" : "", kind);
    terminal->line_open = false;
    print_text(stderr, line);
    fputc('\n', stderr);
}

void terminal_warn(void *terminal, const char *line)
{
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
    (void)user;
    if (!progress->done)
        fprintf(stderr, "backend: %s\n", progress->backend->summary);
}

void terminal_progress(void *user, const VmafJobProgress *progress)
{
    Terminal *terminal = user;
    terminal->progress = *progress;
    if (!progress->done) {
        fprintf(stderr, "VMAF version %s\npicture pool: %u pictures pre-allocated\n",
                vmaf_version(), progress->pictures);
        terminal_backend(terminal, progress);
        terminal->started = now();
    } else if (progress->done == 1 || now() - terminal->drawn >= redraw_interval) {
        draw(terminal);
    }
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
