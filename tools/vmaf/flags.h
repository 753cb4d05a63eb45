/* The table of flags. It drives parsing, the help text and the suggestions. */

#ifndef VMAF_CLI_FLAGS_H
#define VMAF_CLI_FLAGS_H

#include "job/job.h"

typedef enum Command {
    COMMAND_SCORE,
    COMMAND_HELP,
    COMMAND_VERSION,
    COMMAND_LIST_FEATURES,
    COMMAND_LIST_MODELS,
} Command;

typedef struct Settings {
    Command command;
    bool quiet;
    bool profile;
    bool show_backend, show_table; /* even if nobody is watching */
    bool stdout_taken;             /* by the summary or the report */
    VmafJobConfig job;
} Settings;

typedef struct Flag Flag;

/* Applies one use of a flag; `value` is NULL if it takes none. Returns 0 or a negative errno. */
typedef int FlagHandler(const Flag *flag, const char *value, Settings *settings,
                        VmafMessages *messages);

struct Flag {
    const char *name;
    char letter;       /* 0 for none */
    const char *value; /* its name in the help; NULL if the flag takes none */
    const char *help;  /* may have several lines */
    FlagHandler *handler;
    size_t field;        /* the offset in Settings of what a shared handler sets */
    unsigned min, max;   /* of a number */
    int constant;        /* what the flag selects, for a shared handler */
    bool added;          /* libvmaf lacks it, so a prefix that libvmaf knows never means it */
    const char *heading; /* of the section of the help that it starts */
};

/* Ends with a row of zeros. */
extern const Flag flags[];

void print_help(FILE *stream);

#endif
