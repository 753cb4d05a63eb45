/* What the files of the extension `vmaf._native` share. _native.pyi describes it to Python.
 *
 * Unless a comment says otherwise, a function needs the GIL and fails as those of Python's C
 * interface do: with NULL or -1, and an exception set. */

#ifndef VMAF_PYTHON_BINDING_H
#define VMAF_PYTHON_BINDING_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "vmaf/flags.h"

/* Evaluates the int expression `call` into `result` while other Python threads run. */
#define WITHOUT_GIL(result, call)                          \
    do {                                                   \
        PyThreadState *const thread = PyEval_SaveThread(); \
        (result) = (call);                                 \
        PyEval_RestoreThread(thread);                      \
    } while (0)

/* A command line that has been parsed, and where the messages of its work go. It must not move. */
typedef struct Request {
    PyObject *words;    /* a tuple of bytes, into which the settings point */
    PyObject *warnings; /* a list, which gets each as text */
    Settings settings;
    VmafMessages messages; /* usable without the GIL */
} Request;

/* The struct of each type starts as this does. Python makes one as TYPE(words, warnings). */
typedef struct RequestObject {
    PyObject ob_base;
    Request request;
} RequestObject;

PyObject *request_object_new(PyTypeObject *type, PyObject *args, PyObject *keywords);
void request_object_dealloc(PyObject *object);

/* The first members of the PyTypeObject for the struct `Name`. */
#define TYPE_HEAD(Name)                                                                           \
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "vmaf._native." #Name, .tp_basicsize = sizeof(Name), \
                                .tp_flags = Py_TPFLAGS_DEFAULT

/* Raises VmafError for a negative errno and its cause. Returns NULL. */
PyObject *raise_error(int err, const char *cause);

/* Appends `item`, which may be NULL, and drops the reference to it. */
int append_new(PyObject *list, PyObject *item);

/* vmaf_job_close(), while other Python threads run. */
void close_job(VmafJob *job);

/* The Scores of _native.pyi, for an encode that has been judged. */
PyObject *export_scores(const VmafJob *job, unsigned encode);

PyObject *write_log(PyObject *module, PyObject *args);

extern PyTypeObject job_type, reader_type, session_type;

#endif
