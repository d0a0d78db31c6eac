/* Envs: a batch of matches, with the agents that play its other seats. */
#include "extension.h"

#include "spar/envs.h"

typedef struct py_envs {
    PyObject base;
    py_rules *owner;
    spar_agent *opponents[SPAR_MAX_SEATS - 1];
    spar_envs *envs; /* NULL once closed. */
    int count;
    int inputs;
    int moves;
    bool is_busy;
} py_envs;

static bool make_envs(py_envs *self, spar_envs_options *options, const char *const *specs,
                      spar_error *error) {
    const spar_rules *rules = self->owner->rules;
    for (int i = 0; i < rules->seats - 1; i++) {
        self->opponents[i] = spar_agent_new(rules, specs[i], error);
        options->opponents[i] = self->opponents[i];
        if (!self->opponents[i]) {
            return false;
        }
    }
    self->count = options->count;
    self->envs = spar_envs_new(rules, options, &self->inputs, &self->moves, error);
    return self->envs != NULL;
}

PyObject *py_envs_new(PyObject *rules, PyObject *arguments) {
    spar_envs_options options = {.seat = SPAR_NOBODY};
    PyObject *opponents;
    PyObject *seat;
    int is_dense;
    if (!PyArg_ParseTuple(arguments, "iOOO&O&p", &options.count, &opponents, &seat, py_as_text,
                          &options.inputs, py_as_text, &options.moves, &is_dense)) {
        return NULL;
    }
    options.is_dense = is_dense;
    if (seat != Py_None) {
        options.seat = py_rules_seat((py_rules *)rules, seat);
        if (options.seat < 0) {
            return NULL;
        }
    }
    const char *specs[SPAR_MAX_SEATS - 1] = {0};
    for (int i = 0; i < ((py_rules *)rules)->rules->seats - 1; i++) {
        PyObject *spec = PyTuple_GetItem(opponents, i);
        if (!spec || !py_as_text(spec, &specs[i])) {
            return NULL;
        }
    }
    PY_AUTO_REFERENCE PyObject *made = PyType_GenericAlloc(py_envs_class.type, 0);
    if (!made) {
        return NULL;
    }
    py_envs *self = (py_envs *)made;
    self->owner = (py_rules *)Py_NewRef(rules);
    spar_error error;
    PyThreadState *thread = PyEval_SaveThread();
    bool ok = make_envs(self, &options, specs, &error);
    PyEval_RestoreThread(thread);
    return ok ? Py_NewRef(made) : py_fail("%s", error.message);
}

/* An opponent that is another process may take a while to end. */
static void release(py_envs *self) {
    self->is_busy = true;
    PyThreadState *thread = PyEval_SaveThread();
    spar_envs_free(self->envs);
    for (int i = 0; i < SPAR_COUNT(self->opponents); i++) {
        spar_agent_free(self->opponents[i]);
        self->opponents[i] = NULL;
    }
    PyEval_RestoreThread(thread);
    self->envs = NULL;
    self->is_busy = false;
}

static PyObject *envs_close(PyObject *self, PyObject *unused) {
    if (!((py_envs *)self)->is_busy) {
        release((py_envs *)self);
    }
    return Py_NewRef(Py_None);
}

static void envs_dealloc(PyObject *self) {
    release((py_envs *)self);
    Py_DECREF((PyObject *)((py_envs *)self)->owner);
    py_free_object(self);
}

static PyObject *envs_lengths(PyObject *self, PyObject *unused) {
    return Py_BuildValue("ii", ((py_envs *)self)->inputs, ((py_envs *)self)->moves);
}

/* A tuple of what `arrays` points to, in its order. */
static PyObject *new_arrays(const py_envs *self, spar_envs_arrays *arrays) {
    size_t metrics = (size_t)spar_rules_count(self->owner->rules, SPAR_METRICS);
    const size_t row_sizes[] = {
        (size_t)self->inputs * sizeof *arrays->inputs,
        (size_t)self->moves * sizeof *arrays->masks,
        sizeof *arrays->rewards,
        sizeof *arrays->seats,
        sizeof *arrays->ended,
        sizeof *arrays->results,
        sizeof *arrays->endings,
        metrics * sizeof *arrays->metrics,
    };
    void *starts[SPAR_COUNT(row_sizes)];
    PY_AUTO_REFERENCE PyObject *all = PyTuple_New(SPAR_COUNT(row_sizes));
    if (!all) {
        return NULL;
    }
    for (int i = 0; i < SPAR_COUNT(row_sizes); i++) {
        PyObject *array = py_new_array((size_t)self->count, row_sizes[i]);
        if (!array || PyTuple_SetItem(all, i, array) < 0) {
            return NULL;
        }
        starts[i] = PyByteArray_AsString(array);
    }
    *arrays = (spar_envs_arrays){starts[0], starts[1], starts[2], starts[3],
                                 starts[4], starts[5], starts[6], starts[7]};
    return Py_NewRef(all);
}

/* `given` has 64 bits for each match: its seed for a reset, and otherwise its move. */
static PyObject *run(py_envs *self, PyObject *given, bool is_reset) {
    char *start;
    Py_ssize_t size;
    if (PyBytes_AsStringAndSize(given, &start, &size) < 0) {
        return NULL;
    }
    if ((size_t)size != (size_t)self->count * sizeof(int64_t)) {
        return py_fail("expected %d numbers of 64 bits", self->count);
    }
    spar_envs_arrays arrays;
    PY_AUTO_REFERENCE PyObject *all = new_arrays(self, &arrays);
    if (!all || !py_claim(&self->is_busy, self->envs != NULL, "batch")) {
        return NULL;
    }
    spar_error error;
    PyThreadState *thread = PyEval_SaveThread();
    bool ok = is_reset ? spar_envs_reset(self->envs, (uint64_t *)start, &arrays, &error)
                       : spar_envs_step(self->envs, (int64_t *)start, &arrays, &error);
    PyEval_RestoreThread(thread);
    self->is_busy = false;
    return ok ? Py_NewRef(all) : py_fail("%s", error.message);
}

static PyObject *envs_reset(PyObject *self, PyObject *seeds) {
    return run((py_envs *)self, seeds, true);
}

static PyObject *envs_step(PyObject *self, PyObject *moves) {
    return run((py_envs *)self, moves, false);
}

static PyMethodDef methods[] = {
    {"lengths", envs_lengths, METH_NOARGS},
    {"reset", envs_reset, METH_O},
    {"step", envs_step, METH_O},
    {"close", envs_close, METH_NOARGS},
    {0},
};

static PyType_Slot slots[] = {{Py_tp_dealloc, envs_dealloc}, {Py_tp_methods, methods}, {0}};

py_class py_envs_class = {{"spar._libspar.Envs", sizeof(py_envs), 0, PY_CLASS_FLAGS, slots}};
