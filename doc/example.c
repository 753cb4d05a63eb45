/* Scores a generated clip against a coarser copy of itself, and writes example.json.
 *
 *     cc example.c $(pkg-config --cflags --libs libvmaf) -o example
 *     ./example vmaf_v0.6.1
 */

#include <stdio.h>
#include <stdlib.h>

#include <libvmaf/libvmaf.h>
#include <libvmaf/log.h>

static const unsigned width = 176, height = 144, n_frames = 5;

static void check(int err)
{
    if (err) {
        fprintf(stderr, "example: %s\n", vmaf_last_error());
        exit(EXIT_FAILURE);
    }
}

/* A real program copies its decoder's rows here. */
static VmafPicture make_picture(unsigned frame, unsigned step)
{
    VmafPicture pic;
    check(vmaf_picture_alloc(&pic, VMAF_PIX_FMT_YUV420P, 8, width, height));
    for (unsigned p = 0; p < 3; p++) {
        for (unsigned y = 0; y < pic.h[p]; y++) {
            uint8_t *row = (uint8_t *)pic.data[p] + y * pic.stride[p];
            for (unsigned x = 0; x < pic.w[p]; x++)
                row[x] = (uint8_t)((16 + (x + frame) * y / 16 % 220) / step * step);
        }
    }
    return pic;
}

int main(int argc, char **argv)
{
    VmafContext *vmaf;
    VmafModel *model;
    check(vmaf_init(&vmaf, (VmafConfiguration){.n_threads = 4}));
    check(vmaf_model_load(&model, NULL, argc > 1 ? argv[1] : "vmaf_v0.6.1"));
    check(vmaf_use_features_from_model(vmaf, model));
    check(vmaf_use_feature(vmaf, "psnr", NULL));

    for (unsigned i = 0; i < n_frames; i++) {
        VmafPicture ref = make_picture(i, 1), dist = make_picture(i, 12);
        check(vmaf_read_pictures(vmaf, &ref, &dist, i)); /* takes both pictures */
    }
    check(vmaf_read_pictures(vmaf, NULL, NULL, 0)); /* ends the clip */

    double score, psnr;
    check(vmaf_score_pooled(vmaf, model, VMAF_POOL_METHOD_MEAN, &score, 0, n_frames - 1));
    check(vmaf_feature_score_pooled(vmaf, "psnr_y", VMAF_POOL_METHOD_MEAN, &psnr, 0, n_frames - 1));
    check(vmaf_write_output(vmaf, "example.json", VMAF_OUTPUT_FORMAT_JSON));
    printf("vmaf %f\npsnr_y %f\n", score, psnr);

    vmaf_model_destroy(model);
    vmaf_close(vmaf);
    return EXIT_SUCCESS;
}
