/* spar._libspar: libspar's objects as Python's, through the public headers and the stable ABI.
 * notebooks/spar/_libspar.pyi describes what Python sees.
 *
 * Each object holds a reference to the one that it was made from, so they are freed in the order
 * that libspar asks for. None refers back, so none needs the cycle collector.
 *
 * Calls that may search, play on or wait release the GIL. One step of a game does not, since that
 * would cost more than the step.
 *
 * Headers since Python 3.12 compile Py_RETURN_NONE, and the formats with '#', into code that is
 * wrong on older versions. Neither is used here. */
#ifndef SPAR_EXTENSION_H
#define SPAR_EXTENSION_H

#include <Python.h>

#include "spar/spar.h"

typedef struct py_rules {
    PyObject base;
    PyObject *registry;
    PyObject *actions; /* A tuple of their names. */
    spar_rules *rules;
} py_rules;

/* A state or a view. */
typedef struct py_state {
    PyVarObject base;
    py_rules *owner;
    uint64_t words[];
} py_state;

/* The module makes each `type` from its `spec` as it is imported. */
typedef struct py_class {
    PyType_Spec spec;
    PyTypeObject *type;
} py_class;

extern py_class py_registry_class, py_rules_class, py_state_class, py_player_class, py_envs_class;

/* Objects come only from the functions below, so none is ever half made. */
#define PY_CLASS_FLAGS                                                                             \
    (Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION | Py_TPFLAGS_IMMUTABLETYPE)

PyObject *py_registry_new(PyObject *module, PyObject *plugins);
/* It takes the rules over, even if it fails. */
PyObject *py_rules_new(PyObject *registry, spar_rules *rules);
/* All zeros. */
py_state *py_state_new(py_rules *owner);
PyObject *py_player_new(PyObject *rules, PyObject *spec);
PyObject *py_envs_new(PyObject *rules, PyObject *arguments);

static inline spar_state *py_state_bytes(py_state *self) {
    return (spar_state *)self->words;
}

/* -1, with an exception set, if the number is no seat. */
int py_rules_seat(const py_rules *self, PyObject *number);

/* support.c. Whatever returns NULL, 0 or false has set an exception. */

extern PyObject *py_spar_error;

/* Raises SparError. The format is PyUnicode_FromFormat's. */
PyObject *py_fail(const char *format, ...);
/* Raises the error that this thread has met in a game's Lua, if there is one. */
bool py_check_lua(void);

/* Converters for "O&": bytes to a const char *, and an int to a uint64_t. */
int py_as_text(PyObject *bytes, void *text);
int py_as_seed(PyObject *number, void *seed);

/* Frees the text. */
PyObject *py_take_text(spar_text *text);
/* A bytearray of zeros, which numpy wraps without a copy. The buffer protocol is stable only since
 * Python 3.11, so arrays cannot be handed in. */
PyObject *py_new_array(size_t count, size_t size);
/* Ends a tp_dealloc. */
void py_free_object(PyObject *self);

/* Marks an object whose calls release the GIL, so that a second thread is refused. */
bool py_claim(bool *is_busy, bool is_open, const char *noun);

static inline void py_release_reference(PyObject **object) {
    Py_XDECREF(*object);
}

static inline void py_release_memory(void *pointer) {
    PyMem_Free(*(void **)pointer);
}

/* For local variables. */
#define PY_AUTO_REFERENCE __attribute__((cleanup(py_release_reference)))
#define PY_AUTO_MEMORY __attribute__((cleanup(py_release_memory)))

#endif
