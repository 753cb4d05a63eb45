/* A bounded pool of host pictures, allocated as they are first needed. Thread-safe. */

#ifndef VMAF_PICTURE_PICTURE_POOL_H
#define VMAF_PICTURE_PICTURE_POOL_H

#include "picture/picture.h"

typedef struct VmafPicturePool VmafPicturePool;

int vmaf_picture_pool_create(VmafPicturePool **pool, const VmafPictureFormat *format,
                             unsigned capacity);

/* Lets `extra` more pictures be out at once. */
void vmaf_picture_pool_grow(VmafPicturePool *pool, unsigned extra);

/* Blocks while every picture is out. A picture returns when its last reference is dropped. */
int vmaf_picture_pool_fetch(VmafPicturePool *pool, VmafPicture *pic);

/* Pictures that are out stay valid, and the last to return frees the pool. Accepts NULL. */
void vmaf_picture_pool_close(VmafPicturePool *pool);

#endif
