/* Columns of scores, from a context to Python and back into a log. */

#include "binding.h"

#include "libvmaf/aggregates.h"
#include "libvmaf/log.h"
#include "libvmaf/output.h"
#include "libvmaf/statistics.h"

static PyObject *export_columns(const VmafScoreColumn *first)
{
    PyObject *list = PyList_New(0);
    for (const VmafScoreColumn *c = first; list && c; c = c->next) {
        if (append_new(list, Py_BuildValue("Ny#y#", PyUnicode_DecodeFSDefault(c->logged_name),
                                           c->indices, (Py_ssize_t)(c->count * sizeof(unsigned)),
                                           c->values, (Py_ssize_t)(c->count * sizeof(double)))))
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *export_aggregates(VmafContext *vmaf)
{
    PyObject *list = PyList_New(0);
    const char *name;
    double value;
    for (unsigned i = 0; list && !vmaf_aggregate_at(vmaf, i, &name, &value); i++) {
        if (append_new(list, Py_BuildValue("sd", name, value)))
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *export_model_names(const VmafMetrics *metrics)
{
    PyObject *list = PyList_New(0);
    for (unsigned i = 0; list && i < metrics->n_models; i++) {
        if (append_new(list, PyUnicode_DecodeFSDefault(metrics->models[i].name)))
            Py_CLEAR(list);
    }
    return list;
}

PyObject *export_scores(const VmafJob *job, unsigned encode)
{
    const VmafEncode *from = &job->encodes[encode];
    const VmafPictureFormat *format = &job->conversions.scored;
    PyObject *models = export_model_names(&from->metrics);
    PyObject *columns = models ? export_columns(from->columns) : NULL;
    PyObject *aggregates = columns ? export_aggregates(from->vmaf) : NULL;
    return Py_BuildValue("(II)NNN", format->w, format->h, models, columns, aggregates);
}

static int relay(int err)
{
    if (err)
        raise_error(err, vmaf_last_error());
    return err ? -1 : 0;
}

static int import_column(VmafContext *vmaf, PyObject *column, const char *indices, size_t count)
{
    const char *name, *values;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(column, "yy#", &name, &values, &size))
        return -1;
    if ((size_t)size != count * sizeof(double)) {
        PyErr_SetString(PyExc_ValueError, "a column needs one value for each frame");
        return -1;
    }
    int err = 0;
    for (size_t i = 0; i < count && !err; i++) {
        unsigned index;
        double value;
        memcpy(&index, indices + i * sizeof(index), sizeof(index));
        memcpy(&value, values + i * sizeof(value), sizeof(value));
        err = vmaf_import_feature_score(vmaf, name, value, index);
    }
    return relay(err);
}

static int import_aggregate(VmafContext *vmaf, PyObject *aggregate)
{
    const char *name;
    double value;
    return PyArg_ParseTuple(aggregate, "sd", &name, &value)
               ? relay(vmaf_import_aggregate(vmaf, name, value))
               : -1;
}

PyObject *write_log(PyObject *Py_UNUSED(module), PyObject *args)
{
    const char *path, *indices;
    int kind, precision;
    VmafPictureFormat format = {VMAF_PIX_FMT_YUV400P, 8}; /* a log has only its size */
    Py_ssize_t size;
    PyObject *columns, *aggregates;
    VmafContext *vmaf;
    if (!PyArg_ParseTuple(args, "yii(II)y#O!O!", &path, &kind, &precision, &format.w, &format.h,
                          &indices, &size, &PyList_Type, &columns, &PyList_Type, &aggregates) ||
        relay(vmaf_init(&vmaf, (VmafConfiguration){0})))
        return NULL;

    int err = relay(vmaf_set_output_precision(vmaf, precision)) ||
              relay(vmaf_prepare(vmaf, &format, NULL));
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(columns) && !err; i++)
        err = import_column(vmaf, PyList_GET_ITEM(columns, i), indices, size / sizeof(unsigned));
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(aggregates) && !err; i++)
        err = import_aggregate(vmaf, PyList_GET_ITEM(aggregates, i));
    if (!err) {
        WITHOUT_GIL(err, vmaf_write_output(vmaf, path, kind));
        relay(err);
    }
    vmaf_close(vmaf);
    return err ? NULL : Py_NewRef(Py_None);
}
