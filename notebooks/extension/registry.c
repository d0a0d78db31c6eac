/* Registry: the bundled games and agents, with those of some plug-ins. */
#include "extension.h"

typedef struct py_registry {
    PyObject base;
    spar_registry *registry;
} py_registry;

static spar_registry *registry_of(PyObject *self) {
    return ((py_registry *)self)->registry;
}

static bool load_plugin(spar_registry *registry, PyObject *plugin) {
    const char *path;
    if (!py_as_text(plugin, &path)) {
        return false;
    }
    spar_error error;
    PyThreadState *thread = PyEval_SaveThread();
    bool ok = spar_registry_load(registry, path, &error);
    PyEval_RestoreThread(thread);
    if (!ok) {
        py_fail("%s", error.message);
    }
    return ok;
}

PyObject *py_registry_new(PyObject *module, PyObject *plugins) {
    Py_ssize_t count = PyTuple_Size(plugins);
    if (count < 0) {
        return NULL;
    }
    PY_AUTO_REFERENCE PyObject *self = PyType_GenericAlloc(py_registry_class.type, 0);
    if (!self) {
        return NULL;
    }
    spar_error error;
    ((py_registry *)self)->registry = spar_registry_new(&error);
    if (!registry_of(self)) {
        return py_fail("%s", error.message);
    }
    for (Py_ssize_t i = 0; i < count; i++) {
        if (!load_plugin(registry_of(self), PyTuple_GetItem(plugins, i))) {
            return NULL;
        }
    }
    return Py_NewRef(self);
}

static void registry_dealloc(PyObject *self) {
    spar_registry_free(registry_of(self));
    py_free_object(self);
}

static PyObject *registry_games(PyObject *self, PyObject *unused) {
    PY_AUTO_REFERENCE PyObject *names = PyList_New(0);
    const char *name;
    for (int i = 0; names && (name = spar_registry_game_name(registry_of(self), i)); i++) {
        PY_AUTO_REFERENCE PyObject *item = PyUnicode_FromString(name);
        if (!item || PyList_Append(names, item) < 0) {
            return NULL;
        }
    }
    return Py_XNewRef(names);
}

static PyObject *registry_new_rules(PyObject *self, PyObject *arguments) {
    const char *game;
    const char *params;
    if (!PyArg_ParseTuple(arguments, "O&O&", py_as_text, &game, py_as_text, &params)) {
        return NULL;
    }
    spar_error error;
    PyThreadState *thread = PyEval_SaveThread();
    spar_rules *rules = spar_rules_new(registry_of(self), game, params, &error);
    PyEval_RestoreThread(thread);
    return rules ? py_rules_new(self, rules) : py_fail("%s", error.message);
}

static PyObject *registry_load_rules(PyObject *self, PyObject *argument) {
    const char *saved;
    if (!py_as_text(argument, &saved)) {
        return NULL;
    }
    spar_error error;
    PyThreadState *thread = PyEval_SaveThread();
    spar_rules *rules = spar_rules_load(registry_of(self), saved, &error);
    PyEval_RestoreThread(thread);
    return rules ? py_rules_new(self, rules) : py_fail("%s", error.message);
}

static PyMethodDef methods[] = {
    {"games", registry_games, METH_NOARGS},
    {"new_rules", registry_new_rules, METH_VARARGS},
    {"load_rules", registry_load_rules, METH_O},
    {0},
};

static PyType_Slot slots[] = {{Py_tp_dealloc, registry_dealloc}, {Py_tp_methods, methods}, {0}};

py_class py_registry_class = {
    {"spar._libspar.Registry", sizeof(py_registry), 0, PY_CLASS_FLAGS, slots}};
