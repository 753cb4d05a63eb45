/* The public call for damage maps. Each metric's folder fills its own arrays. */

#include "libvmaf/damage_map.h"

#include "base/log.h"
#include "feature/adm/adm_map.h"
#include "feature/registry.h"
#include "feature/request.h"
#include "feature/vif/vif_map.h"
#include "picture/picture.h"

enum {
    CELL_SIZE = 16, /* one coefficient of ADM's coarsest scale */
    ARRAYS = 2 + 2 * VMAF_MAP_SCALES * (1 + VMAF_MAP_BANDS),
};

typedef int (*Mapper)(const VmafPass *, const VmafFrame *, void *scratch, VmafDamageMap *);

/* A map and its zeroed arrays are one allocation. */
static VmafDamageMap *allocate(const VmafPicture *picture)
{
    const unsigned columns = vmaf_divide_up(picture->w[0], CELL_SIZE);
    const unsigned rows = vmaf_divide_up(picture->h[0], CELL_SIZE);
    const size_t cells = (size_t)columns * rows;
    VmafDamageMap *map = calloc(1, sizeof(*map) + ARRAYS * cells * sizeof(double));
    if (!map)
        return NULL;
    double *next = (double *)(map + 1);
    *map = (VmafDamageMap){columns, rows, CELL_SIZE, .vif_loss = next};
    map->adm_loss = next += cells;
    for (int s = 0; s < VMAF_MAP_SCALES; s++) {
        map->vif_num[s] = next += cells;
        map->vif_den[s] = next += cells;
        for (int b = 0; b < VMAF_MAP_BANDS; b++) {
            map->adm_restored[s][b] = next += cells;
            map->adm_reference[s][b] = next += cells;
        }
    }
    return map;
}

static int fill(VmafDamageMap *map, const VmafFrame *frame, VmafIsa isa, const char *extractor,
                const VmafFeatureDictionary *options, Mapper mapper)
{
    VmafRequest request;
    int err = vmaf_request_init(&request, vmaf_extractor_named(extractor), options);
    if (err)
        return err;
    VmafPass pass = {request.extractor,
                     {vmaf_picture_format(frame->ref.at[0]), isa, 1, 1, {request.options}}};
    if (!(err = vmaf_pass_open(&pass))) {
        void *scratch = vmaf_aligned_alloc(pass.needs.scratch_size);
        err = scratch ? mapper(&pass, frame, scratch, map) : vmaf_fail_memory();
        free(scratch);
        vmaf_pass_close(&pass);
    }
    vmaf_request_clear(&request);
    return err;
}

static int check_pair(const VmafPicture *ref, const VmafPicture *dist)
{
    if (!ref->ref || !dist->ref)
        return vmaf_fail(-EINVAL, "a picture is empty, or was not made by this library");
    if (vmaf_picture_on_device(ref) || vmaf_picture_on_device(dist))
        return vmaf_fail(-EINVAL, "a damage map needs pictures in host memory");
    const VmafPictureFormat format = vmaf_picture_format(ref), other = vmaf_picture_format(dist);
    if (!vmaf_format_equal(&format, &other))
        return vmaf_fail(-EINVAL, "the reference is %s, but the distorted picture is %s",
                         vmaf_format_text(&format).text, vmaf_format_text(&other).text);
    return 0;
}

int vmaf_damage_map(VmafDamageMap **map, const VmafPicture *ref, const VmafPicture *dist,
                    const VmafFeatureDictionary *vif_options,
                    const VmafFeatureDictionary *adm_options, uint64_t cpumask)
{
    if (map)
        *map = NULL;
    int err = map && ref && dist ? check_pair(ref, dist) : vmaf_fail_null();
    if (err)
        return vmaf_log_result(NULL, err);
    VmafDamageMap *made = allocate(ref);
    if (!made)
        return vmaf_log_result(NULL, vmaf_fail_memory());

    const VmafFrame frame = {0, {{ref}}, &(VmafWindow){{dist}}};
    const VmafIsa isa = vmaf_cpu_isa(cpumask);
    if ((err = fill(made, &frame, isa, "adm", adm_options, vmaf_adm_map)) ||
        (err = fill(made, &frame, isa, "vif", vif_options, vmaf_vif_map)))
        free(made);
    else
        *map = made;
    return vmaf_log_result(NULL, err);
}

void vmaf_damage_map_free(VmafDamageMap *map)
{
    free(map);
}
