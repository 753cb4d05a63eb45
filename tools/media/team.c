#include "media/team.h"

#include <pthread.h>
#include <stdlib.h>

struct VmafTeam {
    pthread_mutex_t lock;
    pthread_cond_t has_work, is_done;
    int (*work)(void *user, unsigned slice);
    void *user;
    unsigned size, n_waiting, n_unfinished; /* slices */
    bool failed, stopping;
    unsigned n_threads;
    pthread_t threads[];
};

/* The lock is held on entry and exit, but not for the work. */
static void take_slices(VmafTeam *team)
{
    while (team->n_waiting) {
        const unsigned slice = --team->n_waiting;
        pthread_mutex_unlock(&team->lock);
        const int err = team->work(team->user, slice);
        pthread_mutex_lock(&team->lock);
        team->failed |= err != 0;
        if (!--team->n_unfinished)
            pthread_cond_signal(&team->is_done);
    }
}

static void *help(void *argument)
{
    VmafTeam *team = argument;
    pthread_mutex_lock(&team->lock);
    while (!team->stopping) {
        if (team->n_waiting)
            take_slices(team);
        else
            pthread_cond_wait(&team->has_work, &team->lock);
    }
    pthread_mutex_unlock(&team->lock);
    return NULL;
}

VmafTeam *vmaf_team_new(unsigned size)
{
    VmafTeam *team = malloc(sizeof(*team) + size * sizeof(pthread_t));
    if (!team)
        return NULL;
    *team = (VmafTeam){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
                       PTHREAD_COND_INITIALIZER, .size = size};
    while (team->n_threads + 1 < size &&
           !pthread_create(&team->threads[team->n_threads], NULL, help, team))
        team->n_threads++;
    return team;
}

void vmaf_team_free(VmafTeam *team)
{
    if (!team)
        return;
    pthread_mutex_lock(&team->lock);
    team->stopping = true;
    pthread_cond_broadcast(&team->has_work);
    pthread_mutex_unlock(&team->lock);
    for (unsigned i = 0; i < team->n_threads; i++)
        pthread_join(team->threads[i], NULL);
    pthread_cond_destroy(&team->is_done);
    pthread_cond_destroy(&team->has_work);
    pthread_mutex_destroy(&team->lock);
    free(team);
}

bool vmaf_team_run(VmafTeam *team, int (*work)(void *user, unsigned slice), void *user)
{
    pthread_mutex_lock(&team->lock);
    team->work = work;
    team->user = user;
    team->failed = false;
    team->n_waiting = team->n_unfinished = team->size;
    pthread_cond_broadcast(&team->has_work);
    take_slices(team);
    while (team->n_unfinished)
        pthread_cond_wait(&team->is_done, &team->lock);
    const bool succeeded = !team->failed;
    pthread_mutex_unlock(&team->lock);
    return succeeded;
}
