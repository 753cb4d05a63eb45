/* The context's picture pool, which a GPU backend supplies if there is one when it is made. */

#include "engine/context.h"

void vmaf_pool_allow_for_history(const VmafContext *vmaf)
{
    const unsigned extra = vmaf->plan.needs.ref_history + vmaf->plan.needs.dist_history;
    if (vmaf->pool)
        vmaf_picture_pool_grow(vmaf->pool, extra);
    else if (vmaf->has_pool)
        vmaf->accelerator->ops->grow_pool(vmaf->accelerator, extra);
}

static int create_pool(VmafContext *vmaf, const VmafPictureFormat *format, unsigned count)
{
    int err = vmaf_format_check(format);
    if (err)
        return err;
    if (!count)
        return vmaf_fail(-EINVAL, "a pool needs a pic_cnt above 0");
    if (vmaf->has_pool)
        return vmaf_fail(-EINVAL, "the context already has a picture pool");
    count = VMAF_MAX(count, 2);
    err = vmaf->accelerator ? vmaf->accelerator->ops->create_pool(vmaf->accelerator, format, count)
                            : vmaf_picture_pool_create(&vmaf->pool, format, count);
    vmaf->has_pool = !err;
    vmaf_pool_allow_for_history(vmaf);
    return err;
}

int vmaf_preallocate_pictures(VmafContext *vmaf, VmafPictureConfiguration cfg)
{
    if (vmaf_enter(vmaf, true))
        return -EINVAL;
    const VmafPictureFormat format = {cfg.pic_params.pix_fmt, cfg.pic_params.bpc, cfg.pic_params.w,
                                      cfg.pic_params.h};
    return vmaf_leave(vmaf, create_pool(vmaf, &format, cfg.pic_cnt));
}

int vmaf_fetch_preallocated_picture(VmafContext *vmaf, VmafPicture *pic)
{
    if (vmaf_enter(vmaf, pic))
        return -EINVAL;
    if (!vmaf->has_pool)
        return vmaf_leave(
            vmaf,
            vmaf_fail(-EINVAL,
                      "the context has no picture pool; call vmaf_preallocate_pictures() first"));
    /* Another thread may have to submit before a picture comes back. */
    pthread_mutex_unlock(&vmaf->crew->lock);
    const int err = vmaf->pool ? vmaf_picture_pool_fetch(vmaf->pool, pic)
                               : vmaf->accelerator->ops->fetch(vmaf->accelerator, pic);
    if (!err)
        return 0;
    pthread_mutex_lock(&vmaf->crew->lock);
    return vmaf_leave(vmaf, err);
}
