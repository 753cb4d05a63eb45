/* Where a log goes. A regular file is replaced whole or not at all, keeping its permissions and any
 * symbolic link to it. A device, a pipe or an open descriptor such as /dev/stdout is written in
 * place. */

#ifndef VMAF_REPORT_DESTINATION_H
#define VMAF_REPORT_DESTINATION_H

#include <limits.h>
#include <stdio.h>

typedef struct VmafDestination {
    FILE *stream;
    char target[PATH_MAX];    /* the path, with symbolic links followed */
    char temporary[PATH_MAX]; /* what becomes the target; empty when writing in place */
} VmafDestination;

/* All return a negative errno and leave the message to the caller. */
int vmaf_destination_open(VmafDestination *destination, const char *path);

/* Puts the new file in place if `err`, the result of writing it, is 0. Returns the first error. */
int vmaf_destination_close(VmafDestination *destination, int err);

/* Whether vmaf_destination_open() would succeed. It changes nothing, and opens no pipe. */
int vmaf_destination_check(const char *path);

#endif
