/* Scores frames that Python hands over. Its caller keeps calls from overlapping. */

#include "frames.h"

#include "bare_job.h"
#include "libvmaf/ladder.h"
#include "libvmaf/log.h"
#include "libvmaf/output.h"

typedef struct Session {
    PyObject ob_base;
    Request request;
    VmafJob job;
    Frame *frames;     /* those that pictures may still use */
    PyObject *columns; /* the full and logged name of each, once a row has been read */
} Session;

/* The reference, or one encode's frame. */
typedef struct Input {
    Frame *frame; /* NULL for an encode that has ended */
    int lasting;
} Input;

static PyObject *fail(const Session *self, int err)
{
    return raise_error(err, self->job.messages->error);
}

/* The session, or NULL if it is closed. */
static Session *usable(PyObject *object)
{
    Session *self = (Session *)object;
    if (self->job.n_encodes)
        return self;
    raise_error(-EINVAL, "the scorer is closed");
    return NULL;
}

static PyObject *session_new(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(keywords))
{
    Session *self = (Session *)request_object_new(type, args, NULL);
    if (!self)
        return NULL;
    int err;
    WITHOUT_GIL(err,
                bare_job_open(&self->job, &self->request.settings.job, &self->request.messages));
    if (err) {
        fail(self, err);
        Py_CLEAR(self);
    }
    return (PyObject *)self;
}

static void shut(Session *self)
{
    close_job(&self->job);
    frames_sweep(&self->frames);
    Py_CLEAR(self->columns);
}

static void session_dealloc(PyObject *object)
{
    shut((Session *)object);
    request_object_dealloc(object);
}

static PyObject *session_close(PyObject *object, PyObject *Py_UNUSED(args))
{
    shut((Session *)object);
    Py_RETURN_NONE;
}

static PyObject *session_prepare(PyObject *object, PyObject *args)
{
    Session *self = usable(object);
    VmafPictureFormat format;
    int pix_fmt, err;
    if (!self || !PyArg_ParseTuple(args, "iIII", &pix_fmt, &format.bpc, &format.w, &format.h))
        return NULL;
    format.pix_fmt = pix_fmt;
    VmafInputNeeds needs;
    WITHOUT_GIL(err, bare_job_prepare(&self->job, &format, &needs));
    return err ? fail(self, err)
               : PyLong_FromUnsignedLong(needs.pictures / 2 - 1 + needs.frames_after);
}

static int submit(VmafJob *job, const Input *inputs, VmafPicture *pictures, unsigned index)
{
    int err = 0;
    for (unsigned i = 0; i < job->inputs.count && !err; i++) {
        if (!inputs[i].frame)
            continue;
        err = frame_picture(inputs[i].frame, job->inputs.pool, job->inputs.at[i].planes,
                            inputs[i].lasting, &pictures[i], job->messages);
        if (err)
            vmaf_messages_set_error(job->messages, "%s frame %u: %s", i ? "distorted" : "reference",
                                    index, job->messages->error);
    }
    if (!err) {
        err =
            vmaf_ladder_read_pictures(job->contexts, job->n_encodes, pictures, pictures + 1, index);
        vmaf_messages_relay(job->messages, err);
    }
    for (unsigned i = 0; i < job->inputs.count; i++) {
        if (pictures[i].ref)
            vmaf_picture_unref(&pictures[i]);
        else if (i && inputs[i].frame && !err)
            job->encodes[i - 1].n_scored++;
    }
    return err;
}

static int take_input(Session *self, PyObject *pair, Input *input)
{
    PyObject *planes;
    if (!pair || !PyArg_ParseTuple(pair, "Op", &planes, &input->lasting))
        return -1;
    if (planes == Py_None)
        return 0;
    if (!(input->frame = frame_from_python(planes, &self->job.inputs.format, false)))
        return -1;
    frames_add(&self->frames, input->frame);
    return 0;
}

static PyObject *session_submit(PyObject *object, PyObject *args)
{
    Session *self = usable(object);
    PyObject *list;
    unsigned index;
    if (!self || !PyArg_ParseTuple(args, "O!I", &PyList_Type, &list, &index))
        return NULL;
    const unsigned count = self->job.inputs.count;
    Input *inputs = PyMem_Calloc(count, sizeof(*inputs));
    VmafPicture *pictures = PyMem_Calloc(count, sizeof(*pictures));
    int err = inputs && pictures ? 0 : -1;
    if (err)
        PyErr_NoMemory();
    for (unsigned i = 0; i < count && !err; i++)
        err = take_input(self, PyList_GetItem(list, i), &inputs[i]);
    if (!err) {
        WITHOUT_GIL(err, submit(&self->job, inputs, pictures, index));
        if (err)
            fail(self, err);
    }
    PyMem_Free(inputs);
    PyMem_Free(pictures);
    frames_sweep(&self->frames);
    return err ? NULL : Py_NewRef(Py_None);
}

static PyObject *session_flush(PyObject *object, PyObject *Py_UNUSED(args))
{
    Session *self = usable(object);
    if (!self)
        return NULL;
    int err;
    WITHOUT_GIL(err, bare_job_flush(&self->job));
    return err ? fail(self, err) : Py_NewRef(Py_None);
}

/* Naming a column waits for every frame in flight, so it is done once. */
static PyObject *list_columns(VmafContext *vmaf)
{
    PyObject *list = PyList_New(0);
    for (unsigned i = 0; list; i++) {
        const char *name, *logged_name;
        int err;
        WITHOUT_GIL(err, vmaf_score_name_at(vmaf, i, &name, &logged_name));
        if (err == -ENOENT)
            break;
        if (append_new(list,
                       err ? raise_error(err, vmaf_last_error())
                           : Py_BuildValue("yN", name, PyUnicode_DecodeFSDefault(logged_name))))
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *read_cell(VmafContext *vmaf, PyObject *column, unsigned index)
{
    const char *name = PyBytes_AS_STRING(PyTuple_GET_ITEM(column, 0));
    double value;
    int err;
    WITHOUT_GIL(err, vmaf_feature_score_at_index(vmaf, name, &value, index));
    return err ? raise_error(err, vmaf_last_error())
               : Py_BuildValue("Od", PyTuple_GET_ITEM(column, 1), value);
}

static PyObject *session_row(PyObject *object, PyObject *args)
{
    Session *self = usable(object);
    unsigned index;
    if (!self || !PyArg_ParseTuple(args, "I", &index))
        return NULL;
    int err;
    WITHOUT_GIL(err, bare_job_predict_frame(&self->job, index));
    if (err)
        return fail(self, err);
    VmafContext *vmaf = self->job.encodes->vmaf;
    if (!self->columns)
        self->columns = list_columns(vmaf);
    PyObject *row = self->columns ? PyList_New(0) : NULL;
    for (Py_ssize_t i = 0; row && i < PyList_GET_SIZE(self->columns); i++) {
        if (append_new(row, read_cell(vmaf, PyList_GET_ITEM(self->columns, i), index)))
            Py_CLEAR(row);
    }
    return row;
}

static PyObject *session_scores(PyObject *object, PyObject *args)
{
    Session *self = usable(object);
    unsigned encode;
    if (!self || !PyArg_ParseTuple(args, "I", &encode))
        return NULL;
    VmafJob *job = &self->job;
    if (encode >= job->n_encodes || !job->encodes[encode].n_scored)
        return raise_error(-ENODATA, "there are no frames to score");
    int err;
    WITHOUT_GIL(err, vmaf_encode_judge(&job->encodes[encode], !job->config->no_prediction,
                                       &job->config->gates, job->messages));
    return err ? fail(self, err) : export_scores(job, encode);
}

static PyObject *session_backend(PyObject *object, PyObject *Py_UNUSED(args))
{
    return PyUnicode_FromString(((Session *)object)->job.backend.uses_gpu ? "cuda" : "cpu");
}

static PyMethodDef methods[] = {
    {"backend", session_backend, METH_NOARGS}, {"close", session_close, METH_NOARGS},
    {"flush", session_flush, METH_NOARGS},     {"prepare", session_prepare, METH_VARARGS},
    {"row", session_row, METH_VARARGS},        {"scores", session_scores, METH_VARARGS},
    {"submit", session_submit, METH_VARARGS},  {0},
};

PyTypeObject session_type = {
    TYPE_HEAD(Session),
    .tp_new = session_new,
    .tp_dealloc = session_dealloc,
    .tp_methods = methods,
};
