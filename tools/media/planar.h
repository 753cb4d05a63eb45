/* Uncompressed frames, as Y4M and raw files store them: plane after plane without padding, chroma
 * sizes rounded up, and samples deeper than 8 bits in little-endian words. */

#ifndef VMAF_MEDIA_PLANAR_H
#define VMAF_MEDIA_PLANAR_H

#include "media/reader.h"

/* How the stored planes relate to those of the reader's format. */
typedef enum VmafPlanarLayout {
    VMAF_PLANAR_PLAIN,
    VMAF_PLANAR_MONO,  /* luma alone; chroma is read as neutral */
    VMAF_PLANAR_411,   /* 8-bit chroma at a quarter of the width, read as 4:2:2 */
    VMAF_PLANAR_ALPHA, /* a fourth plane, which is skipped */
} VmafPlanarLayout;

typedef struct VmafPlaneSize {
    unsigned w, h;
} VmafPlaneSize;

VmafPlaneSize vmaf_planar_size(const VmafPictureFormat *format, unsigned plane);

/* Planes of those sizes, padded for vector code, behind a struct that only describes them: it is no
 * picture to the library, and free() releases it all. NULL when out of memory. */
VmafPicture *vmaf_planar_alloc(const VmafPictureFormat *format);

/* Fills a plane from rows of depth `bpc`, shifting them left if the picture is deeper. */
void vmaf_planar_copy(VmafPicture *pic, unsigned plane, const void *rows, ptrdiff_t stride,
                      unsigned bpc);

void vmaf_planar_fill_neutral(VmafPicture *pic, unsigned plane);

/* Fails, naming frame `index`, if one of `w` words is above the range of the depth. */
int vmaf_planar_check_row(const VmafSource *source, uint64_t index, unsigned plane,
                          const uint16_t *row, unsigned w, unsigned bpc);

/* Makes the state of a reader whose format is set. From 8 `n_threads` up, half as many read
 * each large frame of a file together. */
int vmaf_planar_open(VmafReader *reader, VmafPlanarLayout layout, unsigned n_threads);

/* A demuxer's `close`. */
void vmaf_planar_close(void *state);

/* In bytes, as stored. */
uint64_t vmaf_planar_frame_size(const VmafReader *reader);

/* A demuxer's `read` for the samples of one frame; it never returns 0. Unless the frame is
 * discarded, a sample above the depth's range is an error, in any plane. */
int vmaf_planar_read(VmafReader *reader, VmafPicture *pic, unsigned planes);

#endif
