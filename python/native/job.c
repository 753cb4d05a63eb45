/* The command's job. One thread runs it, while others may watch or stop it. */

#include "binding.h"

typedef struct Job {
    PyObject ob_base;
    Request request;
    atomic_bool stop;
    atomic_uint done;
    atomic_ullong total;
} Job;

static void note_progress(void *user, const VmafJobProgress *progress)
{
    Job *self = user;
    self->total = progress->total;
    self->done = progress->done;
}

static PyObject *job_new(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(keywords))
{
    Job *self = (Job *)request_object_new(type, args, NULL);
    if (!self)
        return NULL;
    VmafJobConfig *config = &self->request.settings.job;
    config->stop = &self->stop;
    config->on_progress = note_progress;
    config->user = self;
    return &self->ob_base;
}

/* A job that was stopped writes nothing. */
static int carry_out(VmafJob *job, Request *request)
{
    int err = vmaf_job_open(job, &request->settings.job, &request->messages);
    if (!err)
        err = vmaf_job_run(job);
    if (!err && job->partial)
        err = vmaf_messages_fail(&request->messages, -ECANCELED, "the job was stopped");
    return err ? err : vmaf_job_finish(job);
}

static PyObject *export_job(const VmafJob *job)
{
    char *summary = json_dumps(job->summary, 0);
    PyObject *scores = summary ? PyList_New(0) : PyErr_NoMemory();
    for (unsigned i = 0; scores && i < job->n_encodes; i++) {
        if (append_new(scores, export_scores(job, i)))
            Py_CLEAR(scores);
    }
    PyObject *result = scores ? Py_BuildValue("sN", summary, scores) : NULL;
    free(summary);
    return result;
}

static PyObject *job_run(PyObject *object, PyObject *Py_UNUSED(args))
{
    Request *request = &((Job *)object)->request;
    VmafJob job;
    int err;
    WITHOUT_GIL(err, carry_out(&job, request));
    PyObject *result = err ? raise_error(err, request->messages.error) : export_job(&job);
    close_job(&job);
    return result;
}

static PyObject *job_length(PyObject *object, PyObject *Py_UNUSED(args))
{
    Request *request = &((Job *)object)->request;
    VmafJob job;
    int err;
    WITHOUT_GIL(err, vmaf_job_open(&job, &request->settings.job, &request->messages));
    PyObject *result = err ? raise_error(err, request->messages.error)
                           : PyLong_FromUnsignedLongLong(vmaf_inputs_length(&job.inputs));
    close_job(&job);
    return result;
}

static PyObject *job_progress(PyObject *object, PyObject *Py_UNUSED(args))
{
    const Job *self = (Job *)object;
    return Py_BuildValue("IK", (unsigned)self->done, (unsigned long long)self->total);
}

static PyObject *job_stop(PyObject *object, PyObject *Py_UNUSED(args))
{
    ((Job *)object)->stop = true;
    Py_RETURN_NONE;
}

static PyMethodDef methods[] = {
    {"length", job_length, METH_NOARGS},
    {"progress", job_progress, METH_NOARGS},
    {"run", job_run, METH_NOARGS},
    {"stop", job_stop, METH_NOARGS},
    {0},
};

PyTypeObject job_type = {
    TYPE_HEAD(Job),
    .tp_new = job_new,
    .tp_dealloc = request_object_dealloc,
    .tp_methods = methods,
};
