/* Threads that do the slices of one piece of work together with their caller. */

#ifndef VMAF_MEDIA_TEAM_H
#define VMAF_MEDIA_TEAM_H

#include <stdbool.h>

typedef struct VmafTeam VmafTeam;

/* `size` counts the caller. A team only saves time, so it makes do with the threads it can get.
 * NULL when out of memory. */
VmafTeam *vmaf_team_new(unsigned size);

/* Accepts NULL. */
void vmaf_team_free(VmafTeam *team);

/* Calls `work` once for each slice below the team's size, and returns whether all gave 0. */
bool vmaf_team_run(VmafTeam *team, int (*work)(void *user, unsigned slice), void *user);

#endif
