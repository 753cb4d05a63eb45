/* CAMBI's heat maps: a file of raw 16-bit frames for each scale. */

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"
#include "feature/cambi/cambi.h"

static int fail(int cause, const char *action, const char *path)
{
    return vmaf_fail(-cause, "heatmaps_path: cannot %s \"%s\": %s", action, path, strerror(cause));
}

static int create_parents(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0770) && errno != EEXIST)
            return fail(errno, "create", path);
        *slash = '/';
    }
    return 0;
}

int vmaf_cambi_heatmaps_open(CambiHeatmaps *heatmaps, const char *folder,
                             const CambiGeometry *geometry, const CambiVisibility *visibility)
{
    const int weight = (int)visibility->weight[visibility->n_steps - 1];
    const int worst = weight * geometry->window * geometry->window / 4;
    *heatmaps = (CambiHeatmaps){.folder = folder, .gain = worst ? (double)UINT16_MAX / worst : 0};

    for (int k = 0; k < CAMBI_SCALES; k++) {
        char path[PATH_MAX];
        if (snprintf(path, sizeof(path), "%s/cambi_heatmap_scale_%d_%dx%d_16b.gray", folder, k,
                     cambi_heatmap_side(geometry->w, k),
                     cambi_heatmap_side(geometry->h, k)) >= PATH_MAX)
            return fail(ENAMETOOLONG, "create", folder);
        const int err = k ? 0 : create_parents(path);
        if (err)
            return err;
        heatmaps->files[k] = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
        if (heatmaps->files[k] < 0)
            return fail(errno, "create", path);
        heatmaps->n_files++;
    }
    return 0;
}

void vmaf_cambi_heatmaps_close(CambiHeatmaps *heatmaps)
{
    while (heatmaps->n_files)
        close(heatmaps->files[--heatmaps->n_files]);
}

int vmaf_cambi_heatmaps_write(const CambiHeatmaps *heatmaps, int scale, uint64_t row,
                              const uint16_t *samples, int w)
{
    const size_t size = w * sizeof(*samples);
    for (size_t done = 0; done < size;) {
        const ssize_t written = pwrite(heatmaps->files[scale], (const char *)samples + done,
                                       size - done, (off_t)(row * size + done));
        if (written < 0 && errno != EINTR)
            return fail(errno, "write to", heatmaps->folder);
        done += VMAF_MAX(written, 0);
    }
    return 0;
}
