/* The module, its catalogue, and what its types have in common. */

#include "binding.h"

#include "libvmaf/catalog.h"
#include "vmaf/arguments.h"

static PyObject *error_type;

PyObject *raise_error(int err, const char *cause)
{
    PyObject *arguments = Py_BuildValue("Ni", PyUnicode_DecodeFSDefault(cause), -err);
    if (arguments)
        PyErr_SetObject(error_type, arguments);
    Py_XDECREF(arguments);
    return NULL;
}

int append_new(PyObject *list, PyObject *item)
{
    const int result = item ? PyList_Append(list, item) : -1;
    Py_XDECREF(item);
    return result;
}

static void keep_warning(void *list, const char *line)
{
    const PyGILState_STATE state = PyGILState_Ensure();
    if (append_new(list, PyUnicode_DecodeFSDefault(line)))
        PyErr_WriteUnraisable(list);
    PyGILState_Release(state);
}

static int parse_request(Request *request, PyObject *words, PyObject *warnings)
{
    request->words = Py_NewRef(words);
    request->warnings = Py_NewRef(warnings);
    request->messages = (VmafMessages){.warn = keep_warning, .user = warnings};

    const Py_ssize_t count = PyTuple_GET_SIZE(words);
    char **args = PyMem_Calloc(count + 1, sizeof(*args));
    int err = args ? 0 : -1;
    if (!args)
        PyErr_NoMemory();
    for (Py_ssize_t i = 0; i < count && !err; i++)
        err = PyBytes_AsStringAndSize(PyTuple_GET_ITEM(words, i), &args[i], NULL);
    if (!err && (err = parse_arguments(args, &request->settings, &request->messages)))
        raise_error(err, request->messages.error);
    PyMem_Free(args);
    return err ? -1 : 0;
}

PyObject *request_object_new(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(keywords))
{
    PyObject *words, *warnings;
    if (!PyArg_ParseTuple(args, "O!O!", &PyTuple_Type, &words, &PyList_Type, &warnings))
        return NULL;
    PyObject *object = type->tp_alloc(type, 0);
    if (object && parse_request(&((RequestObject *)object)->request, words, warnings))
        Py_CLEAR(object);
    return object;
}

void request_object_dealloc(PyObject *object)
{
    Request *request = &((RequestObject *)object)->request;
    clear_settings(&request->settings);
    Py_XDECREF(request->words);
    Py_XDECREF(request->warnings);
    Py_TYPE(object)->tp_free(object);
}

void close_job(VmafJob *job)
{
    PyThreadState *const thread = PyEval_SaveThread();
    vmaf_job_close(job);
    PyEval_RestoreThread(thread);
}

static PyObject *has_cuda(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args))
{
    return PyBool_FromLong(vmaf_has_cuda());
}

static PyObject *list_models(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args))
{
    PyObject *list = PyList_New(0);
    VmafModelInfo info;
    for (unsigned i = 0; list && !vmaf_model_info(i, &info); i++) {
        if (append_new(list,
                       Py_BuildValue("ssNN", info.name, info.help, PyBool_FromLong(info.embedded),
                                     PyBool_FromLong(info.available))))
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *list_options(PyObject *Py_UNUSED(module), PyObject *args)
{
    const char *extractor;
    PyObject *list = PyArg_ParseTuple(args, "s", &extractor) ? PyList_New(0) : NULL;
    VmafOptionInfo info;
    for (unsigned i = 0; list && !vmaf_extractor_option_info(extractor, i, &info); i++) {
        if (append_new(list, Py_BuildValue("szz", info.name, info.alias, info.default_value)))
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *list_flags(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args))
{
    PyObject *list = PyList_New(0);
    for (const Flag *flag = flags; list && flag->name; flag++) {
        if (append_new(list, Py_BuildValue("szs", flag->name, flag->value, flag->help)))
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *default_threads(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args))
{
    return PyLong_FromUnsignedLong(vmaf_job_default_threads());
}

static PyMethodDef functions[] = {
    {"default_threads", default_threads, METH_NOARGS},
    {"flags", list_flags, METH_NOARGS},
    {"has_cuda", has_cuda, METH_NOARGS, "Whether the package was built with the CUDA backend."},
    {"models", list_models, METH_NOARGS},
    {"options", list_options, METH_VARARGS},
    {"write_log", write_log, METH_VARARGS},
    {0},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "vmaf._native", NULL, -1, functions};

PyMODINIT_FUNC PyInit__native(void);
PyMODINIT_FUNC PyInit__native(void)
{
    PyObject *errors = PyImport_ImportModule("vmaf._errors");
    error_type = errors ? PyObject_GetAttrString(errors, "VmafError") : NULL;
    Py_XDECREF(errors);
    PyObject *module = error_type ? PyModule_Create(&definition) : NULL;
    if (module && (PyModule_AddStringConstant(module, "__version__", vmaf_version()) ||
                   PyModule_AddType(module, &job_type) || PyModule_AddType(module, &reader_type) ||
                   PyModule_AddType(module, &session_type)))
        Py_CLEAR(module);
    return module;
}
