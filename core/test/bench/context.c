/* Opens a context, scores one 64x64 pair and closes it, over and over, as an encoder does for each
 * block. It uses only the libvmaf 3 interface, so LD_PRELOAD can put another library under it. */

#include <stdio.h>
#include <stdlib.h>

#include "libvmaf/libvmaf.h"

enum {
    SIZE = 64
};

static int make_picture(VmafPicture *pic, unsigned mask)
{
    const int err = vmaf_picture_alloc(pic, VMAF_PIX_FMT_YUV420P, 8, SIZE, SIZE);
    for (unsigned y = 0; y < SIZE && !err; y++) {
        unsigned char *row = (unsigned char *)pic->data[0] + y * pic->stride[0];
        for (unsigned x = 0; x < SIZE; x++)
            row[x] = (x * x + 3 * y + x * y / 4) & mask;
    }
    return err;
}

static int score_block(VmafModel *model, const char *log)
{
    VmafContext *vmaf;
    if (vmaf_init(&vmaf, (VmafConfiguration){.log_level = VMAF_LOG_LEVEL_ERROR}))
        return 1;
    VmafPicture ref, dist;
    double score;
    const int failed = vmaf_use_features_from_model(vmaf, model) || make_picture(&ref, 0xff) ||
                       make_picture(&dist, 0xf0) || vmaf_read_pictures(vmaf, &ref, &dist, 0) ||
                       vmaf_read_pictures(vmaf, NULL, NULL, 0) ||
                       vmaf_score_at_index(vmaf, model, &score, 0) ||
                       (log && vmaf_write_output(vmaf, log, VMAF_OUTPUT_FORMAT_JSON));
    return vmaf_close(vmaf) || failed;
}

int main(int argc, char **argv)
{
    long count = argc == 3 ? strtol(argv[1], NULL, 10) : 0;
    if (count < 1) {
        fputs("usage: context_bench COUNT LOG_OF_THE_LAST.json\n", stderr);
        return 2;
    }
    VmafModel *model;
    if (vmaf_model_load(&model, &(VmafModelConfig){"vmaf"}, "vmaf_v0.6.1"))
        return 1;
    int failed = 0;
    while (count-- && !failed)
        failed = score_block(model, count ? NULL : argv[2]);
    vmaf_model_destroy(model);
    return failed;
}
