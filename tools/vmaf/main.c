/* The vmaf command. */

#include <string.h>
#include <unistd.h>

#include "libvmaf/trace.h"
#include "media/mapping.h"
#include "vmaf/arguments.h"
#include "vmaf/interruption.h"
#include "vmaf/listings.h"
#include "vmaf/profile.h"
#include "vmaf/results.h"
#include "vmaf/terminal.h"

/* The exit codes are libvmaf's, apart from the gates' and a signal's. */
enum {
    STATUS_OK = 0,
    STATUS_USAGE = 1,
    STATUS_GATE = 3,
    STATUS_BAD_FRAMES = 234,
    STATUS_FAILED = 255,
};

static int status_of_run(int err)
{
    switch (-err) {
    case 0:
        return STATUS_OK;
    case ECANCELED:
        return interruption_status();
    case EIO: /* a failing driver or disk */
    case ENOMEM:
    case EAGAIN:
    case ENOENT: /* a gate on no metric */
    case EEXIST: /* outputs that would overwrite each other */
        return STATUS_FAILED;
    default:
        return STATUS_BAD_FRAMES;
    }
}

static void print_results(const VmafJob *job, const Settings *settings, bool watched)
{
    const VmafJobConfig *config = job->config;
    const bool on_stdout = !config->output.path && !settings->stdout_taken;
    for (unsigned i = 0; i < job->n_encodes; i++) {
        if (watched || settings->show_table)
            print_table(stderr, job, i);
        else if (!settings->quiet)
            print_notes(stderr, job, i, on_stdout);
    }
    for (const VmafEncode *encode = job->encodes; encode < job->encodes + job->n_encodes;
         encode++) {
        if (on_stdout || watched)
            print_model_scores(on_stdout ? stdout : stderr, job, encode);
        if (on_stdout && (config->no_prediction || config->recipe.n_features))
            print_feature_scores(stdout, job, encode);
        if (on_stdout)
            print_aggregates(stdout, job, encode);
    }
    fflush(stdout);
    if (settings->profile)
        print_profile(stderr, job);
    print_failures(stderr, job);
}

/* Leaves `messages->error` empty if there was no error, whatever the status. */
static int score(Settings *settings, Terminal *terminal, VmafMessages *messages)
{
    if (settings->job.gates.strict && terminal->n_warnings)
        return vmaf_messages_fail(messages, STATUS_GATE, "--strict allows no warning");
    const bool watched = !settings->quiet && isatty(STDERR_FILENO);
    if (watched)
        settings->job.on_progress = terminal_progress;
    else if (settings->show_backend && !settings->quiet)
        settings->job.on_progress = terminal_backend;
    settings->job.user = terminal;
    settings->job.stop = catch_interruptions();
    vmaf_mapping_allow();
    vmaf_profile_enable(settings->profile);
    vmaf_trace_name_thread("vmaf main");

    VmafJob job;
    int status = vmaf_job_open(&job, &settings->job, messages) ? STATUS_FAILED : STATUS_OK;
    defer_interruptions();
    if (!status)
        status = status_of_run(vmaf_job_run(&job));
    if (!status) {
        terminal_finish(terminal);
        status = vmaf_job_finish(&job) ? STATUS_FAILED : STATUS_OK;
    }
    if (!status) {
        print_results(&job, settings, watched);
        status = job.partial ? interruption_status() : job.passed ? STATUS_OK : STATUS_GATE;
    }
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
    if (!messages.error[0] && (fflush(stdout) || ferror(stdout))) {
        vmaf_messages_set_error(&messages, "could not write to standard output: %s",
                                strerror(errno));
        status = STATUS_FAILED;
    }
    if (messages.error[0])
        terminal_error(&terminal, messages.error);
    clear_settings(&settings);
    return status;
}
