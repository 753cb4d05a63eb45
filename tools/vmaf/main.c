/* The vmaf command. */

#include <string.h>
#include <unistd.h>

#include "libvmaf/trace.h"
#include "vmaf/arguments.h"
#include "vmaf/listings.h"
#include "vmaf/profile.h"
#include "vmaf/terminal.h"

/* The exit codes are libvmaf's. */
enum {
    STATUS_OK = 0,
    STATUS_USAGE = 1,
    STATUS_BAD_FRAMES = 234,
    STATUS_FAILED = 255,
};

/* A failing driver or disk, or a lack of memory, says nothing about the frames. */
static int status_of_run(int err)
{
    return !err ? STATUS_OK : err == -EIO || err == -ENOMEM ? STATUS_FAILED : STATUS_BAD_FRAMES;
}

static void print_scores(const VmafJob *job, bool watched)
{
    const VmafJobConfig *config = job->config;
    if (config->output.path) {
        if (watched)
            print_model_scores(stderr, job);
        return;
    }
    print_model_scores(stdout, job);
    if (config->no_prediction || config->recipe.n_features)
        print_feature_scores(stdout, job);
}

static int score(Settings *settings, Terminal *terminal, VmafMessages *messages)
{
    const bool watched = !settings->quiet && isatty(STDERR_FILENO);
    if (watched)
        settings->job.on_progress = terminal_progress;
    else if (settings->show_backend && !settings->quiet)
        settings->job.on_progress = terminal_backend;
    settings->job.user = terminal;
    vmaf_profile_enable(settings->profile);
    vmaf_trace_name_thread("vmaf main");

    VmafJob job;
    int status = vmaf_job_open(&job, &settings->job, messages) ? STATUS_FAILED : STATUS_OK;
    if (!status)
        status = status_of_run(vmaf_job_run(&job));
    if (!status) {
        terminal_finish(terminal);
        status = vmaf_job_finish(&job) ? STATUS_FAILED : STATUS_OK;
    }
    if (!status)
        print_scores(&job, watched);
    if (!status && settings->profile)
        print_profile(stderr, &job);
    vmaf_job_close(&job);
    return status;
}

static int carry_out(Settings *settings, Terminal *terminal, VmafMessages *messages)
{
    switch (settings->command) {
    case COMMAND_SCORE:
        return score(settings, terminal, messages);
    case COMMAND_HELP:
        print_help(stdout);
        break;
    case COMMAND_VERSION:
        fprintf(stderr, "%s\n", vmaf_version());
        break;
    case COMMAND_LIST_FEATURES:
        print_features(stdout);
        break;
    case COMMAND_LIST_MODELS:
        print_models(stdout);
        break;
    }
    return STATUS_OK;
}

int main(int argc, char **argv)
{
    /* Whole lines stay whole when several runs share a terminal or a file. */
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    if (argc < 2) {
        print_help(stderr);
        return STATUS_USAGE;
    }

    Terminal terminal = {0};
    VmafMessages messages = {.warn = terminal_warn, .user = &terminal};
    Settings settings;
    int status = parse_arguments(argv + 1, &settings, &messages)
                     ? STATUS_USAGE
                     : carry_out(&settings, &terminal, &messages);
    if (!status && (fflush(stdout) || ferror(stdout))) {
        vmaf_messages_set_error(&messages, "could not write to standard output: %s",
                                strerror(errno));
        status = STATUS_FAILED;
    }
    if (status)
        terminal_error(&terminal, messages.error);
    vmaf_recipe_clear(&settings.job.recipe);
    return status;
}
