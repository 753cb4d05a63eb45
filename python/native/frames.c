#include "frames.h"

#include "libvmaf/cuda_frames.h"

struct Frame {
    VmafPictureFormat format;
    Py_buffer views[3];   /* of a frame in host memory */
    VmafCudaFrame device; /* its format is set only for a frame on a GPU */
    atomic_bool lent;     /* a worker, which has no GIL, clears it */
    Frame *next;
};

Size plane_size(const VmafPictureFormat *format, unsigned p)
{
    if (p && format->pix_fmt == VMAF_PIX_FMT_YUV400P)
        return (Size){0};
    const unsigned w = format->w >> (p && format->pix_fmt != VMAF_PIX_FMT_YUV444P);
    const unsigned h = format->h >> (p && format->pix_fmt == VMAF_PIX_FMT_YUV420P);
    return (Size){w, h, w << (format->bpc > 8)};
}

static int view_plane(Frame *frame, PyObject *planes, unsigned p, bool writable)
{
    const Size size = plane_size(&frame->format, p);
    if (!size.w || !size.h)
        return 0;
    Py_buffer *view = &frame->views[p];
    PyObject *plane = PyTuple_GetItem(planes, p);
    if (!plane || PyObject_GetBuffer(plane, view, PyBUF_STRIDES | (writable ? PyBUF_WRITABLE : 0)))
        return -1;
    if (view->ndim == 2 && view->itemsize == 1 + (frame->format.bpc > 8) &&
        (size_t)view->shape[0] >= size.h && (size_t)view->shape[1] >= size.w &&
        view->strides[1] == view->itemsize)
        return 0;
    PyErr_Format(PyExc_ValueError, "plane %u does not fit the frame's format", p);
    return -1;
}

static int describe_device_frame(Frame *frame, PyObject *description)
{
    int layout;
    unsigned long long stream, addresses[3];
    Py_ssize_t pitches[3];
    if (!PyArg_ParseTuple(description, "iK(Kn)(Kn)(Kn)", &layout, &stream, &addresses[0],
                          &pitches[0], &addresses[1], &pitches[1], &addresses[2], &pitches[2]))
        return -1;
    /* NOLINTBEGIN(performance-no-int-to-ptr): Python has these handles as numbers */
    frame->device = (VmafCudaFrame){frame->format, layout, .stream = (void *)(uintptr_t)stream};
    for (unsigned p = 0; p < 3; p++) {
        frame->device.data[p] = (void *)(uintptr_t)addresses[p];
        frame->device.pitch[p] = pitches[p];
    }
    /* NOLINTEND(performance-no-int-to-ptr) */
    return 0;
}

Frame *frame_from_python(PyObject *planes, const VmafPictureFormat *format, bool writable)
{
    PyObject *first = PyTuple_GetItem(planes, 0);
    Frame *frame = first ? PyMem_Calloc(1, sizeof(*frame)) : NULL;
    if (!frame) {
        if (first)
            PyErr_NoMemory();
        return NULL;
    }
    frame->format = *format;
    int err = 0;
    if (PyLong_Check(first) && !writable) {
        err = describe_device_frame(frame, planes);
    } else {
        for (unsigned p = 0; p < 3 && !err; p++)
            err = view_plane(frame, planes, p, writable);
    }
    if (err)
        frames_sweep(&frame);
    return frame;
}

static uint8_t *row_of(const Frame *frame, unsigned p, size_t y)
{
    return (uint8_t *)frame->views[p].buf + (ptrdiff_t)y * frame->views[p].strides[0];
}

/* The extractors index tables with samples, so one out of range must not reach them. */
static int check_range(const Frame *frame, unsigned p, VmafMessages *messages)
{
    const Size size = plane_size(&frame->format, p);
    const unsigned bpc = frame->format.bpc;
    for (size_t y = 0; y < size.h && size.w && bpc > 8 && bpc < 16; y++) {
        const uint16_t *row = (const uint16_t *)row_of(frame, p, y);
        uint16_t bits = 0;
        for (size_t x = 0; x < size.w; x++)
            bits |= row[x];
        if (bits >> bpc)
            return vmaf_messages_fail(messages, -EINVAL,
                                      "row %zu of plane %u has a sample outside the %u-bit range",
                                      y, p, bpc);
    }
    return 0;
}

static void give_back(void *frame)
{
    ((Frame *)frame)->lent = false;
}

static int lend(Frame *frame, VmafPicture *pic)
{
    void *data[3] = {0};
    ptrdiff_t strides[3] = {0};
    for (unsigned p = 0; p < 3 && frame->views[p].obj; p++) {
        data[p] = frame->views[p].buf;
        strides[p] = frame->views[p].strides[0];
    }
    const int err = vmaf_picture_wrap(pic, &frame->format, data, strides, give_back, frame);
    frame->lent = !err;
    return err;
}

static int copy(const Frame *frame, VmafContext *vmaf, unsigned planes, VmafPicture *pic)
{
    const int err = vmaf_fetch_preallocated_picture(vmaf, pic);
    for (unsigned p = 0; p < 3 && !err; p++) {
        const Size size = plane_size(&frame->format, p);
        for (size_t y = 0; y < size.h && size.w && planes >> p & 1; y++)
            memcpy((uint8_t *)pic->data[p] + y * pic->stride[p], row_of(frame, p, y),
                   size.row_bytes);
    }
    return err;
}

/* Python cannot know on which stream the memory is next used, so the copy is waited for. */
static int import(const Frame *frame, VmafContext *vmaf, VmafPicture *pic, VmafMessages *messages)
{
#ifdef VMAF_PYTHON_CUDA
    const int err = vmaf_cuda_import_picture(vmaf, &frame->device, pic);
    return vmaf_messages_relay(messages, err ? err : vmaf_cuda_wait_for_import(vmaf, pic));
#else
    (void)frame, (void)vmaf, (void)pic;
    return vmaf_messages_fail(messages, -EINVAL, "the package was built without CUDA");
#endif
}

int frame_picture(Frame *frame, VmafContext *vmaf, unsigned planes, bool lasting, VmafPicture *pic,
                  VmafMessages *messages)
{
    if (frame->device.format.w)
        return import(frame, vmaf, pic, messages);
    int err = 0;
    for (unsigned p = 0; p < 3 && !err; p++)
        err = planes >> p & 1 ? check_range(frame, p, messages) : 0;
    if (err)
        return err;
    return vmaf_messages_relay(messages,
                               lasting ? lend(frame, pic) : copy(frame, vmaf, planes, pic));
}

void frame_fill(const Frame *frame, const VmafPicture *pic)
{
    for (unsigned p = 0; p < 3; p++) {
        const Size size = plane_size(&frame->format, p);
        for (size_t y = 0; y < size.h && size.w; y++)
            memcpy(row_of(frame, p, y), (const uint8_t *)pic->data[p] + y * pic->stride[p],
                   size.row_bytes);
    }
}

void frames_add(Frame **list, Frame *frame)
{
    frame->next = *list;
    *list = frame;
}

void frames_sweep(Frame **list)
{
    while (*list) {
        Frame *frame = *list;
        if (frame->lent) {
            list = &frame->next;
            continue;
        }
        *list = frame->next;
        for (unsigned p = 0; p < 3; p++)
            PyBuffer_Release(&frame->views[p]);
        PyMem_Free(frame);
    }
}
