/* From the command line to settings. */

#ifndef VMAF_CLI_ARGUMENTS_H
#define VMAF_CLI_ARGUMENTS_H

#include "vmaf/flags.h"

/* `args` is the words after the program's name, up to a NULL. Parsing ends at a flag that selects
 * another command than scoring. The caller clears the settings, after a failure too. */
int parse_arguments(char **args, Settings *settings, VmafMessages *messages);

void clear_settings(Settings *settings);

#endif
