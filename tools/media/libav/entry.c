#include "media/libav/internal.h"

VMAF_MODULE_EXPORT const VmafLibav VMAF_LIBAV_SYMBOL = {
    .decoder = {vmaf_decode_open, vmaf_decode_next, vmaf_decode_close},
    .recognises = vmaf_container_recognises,
    .convert = vmaf_scale_convert,
    .free_scale = vmaf_scale_free,
};
