/* Frames in Python's memory, and the pictures that are made of them. */

#ifndef VMAF_PYTHON_FRAMES_H
#define VMAF_PYTHON_FRAMES_H

#include "binding.h"

typedef struct Frame Frame;

typedef struct Size {
    unsigned w, h, row_bytes;
} Size;

/* Of plane `p`, as in a VmafPicture. */
Size plane_size(const VmafPictureFormat *format, unsigned p);

/* Takes hold of a Frame of _native.pyi, and checks that it is large enough for `format`. */
Frame *frame_from_python(PyObject *planes, const VmafPictureFormat *format, bool writable);

/* Makes a picture with the frame's `planes`, from the context's pool unless the frame is `lasting`.
 * It needs no GIL, and returns 0 or a negative errno. */
int frame_picture(Frame *frame, VmafContext *vmaf, unsigned planes, bool lasting, VmafPicture *pic,
                  VmafMessages *messages);

/* Copies a picture of the frame's format into it. It needs no GIL. */
void frame_fill(const Frame *frame, const VmafPicture *pic);

/* Puts the frame in a list, which starts as NULL. */
void frames_add(Frame **list, Frame *frame);

/* Lets go of those in the list that no picture uses. */
void frames_sweep(Frame **list);

#endif
