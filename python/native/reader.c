/* The frames of one file. Its caller keeps calls other than `stop` from overlapping. */

#include "frames.h"

enum {
    ALL_PLANES = 7
};

typedef struct Reader {
    PyObject ob_base;
    Request request;
    VmafSource source;
    VmafReader reader;
    atomic_bool stop;
} Reader;

static int open_file(Reader *self)
{
    const VmafJobConfig *config = &self->request.settings.job;
    VmafReaderConfig reading = config->reading;
    reading.n_threads = vmaf_job_default_threads();
    const int err =
        vmaf_source_open(&self->source, config->inputs.reference, &self->request.messages);
    self->source.stop = &self->stop;
    return err ? err : vmaf_reader_open(&self->reader, &self->source, &reading);
}

static void close_file(Reader *self)
{
    vmaf_reader_close(&self->reader);
    vmaf_source_close(&self->source);
    self->reader = (VmafReader){0};
    self->source = (VmafSource){0};
}

static void reader_dealloc(PyObject *object)
{
    close_file((Reader *)object);
    request_object_dealloc(object);
}

static PyObject *reader_close(PyObject *object, PyObject *Py_UNUSED(args))
{
    close_file((Reader *)object);
    Py_RETURN_NONE;
}

static PyObject *reader_stop(PyObject *object, PyObject *Py_UNUSED(args))
{
    ((Reader *)object)->stop = true;
    Py_RETURN_NONE;
}

static PyObject *reader_open(PyObject *object, PyObject *Py_UNUSED(args))
{
    Reader *self = (Reader *)object;
    int err;
    WITHOUT_GIL(err, open_file(self));
    if (err) {
        close_file(self);
        return raise_error(err, self->request.messages.error);
    }
    const VmafReader *reader = &self->reader;
    const Size luma = plane_size(&reader->format, 0), chroma = plane_size(&reader->format, 1);
    return Py_BuildValue("I(II)(II)K", reader->format.bpc, luma.h, luma.w, chroma.h, chroma.w,
                         (unsigned long long)reader->n_frames);
}

static int read_frame(VmafReader *reader, const Frame *frame)
{
    VmafPicture pic = {0};
    const int result = vmaf_reader_read(reader, &pic, ALL_PLANES);
    if (result > 0)
        frame_fill(frame, &pic);
    if (pic.ref)
        vmaf_picture_unref(&pic);
    return result;
}

static PyObject *reader_read(PyObject *object, PyObject *planes)
{
    Reader *self = (Reader *)object;
    if (!self->source.name)
        Py_RETURN_FALSE;
    Frame *frame = frame_from_python(planes, &self->reader.format, true);
    if (!frame)
        return NULL;
    int result;
    WITHOUT_GIL(result, read_frame(&self->reader, frame));
    frames_sweep(&frame);
    return result < 0 ? raise_error(result, self->request.messages.error) : PyBool_FromLong(result);
}

static PyMethodDef methods[] = {
    {"close", reader_close, METH_NOARGS},
    {"open", reader_open, METH_NOARGS},
    {"read", reader_read, METH_O},
    {"stop", reader_stop, METH_NOARGS},
    {0},
};

PyTypeObject reader_type = {
    TYPE_HEAD(Reader),
    .tp_new = request_object_new,
    .tp_dealloc = reader_dealloc,
    .tp_methods = methods,
};
