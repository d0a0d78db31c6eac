/* Rules: a game compiled with its parameters, which makes its states, players and batches. */
#include "extension.h"

static const spar_rules *rules_of(PyObject *self) {
    return ((py_rules *)self)->rules;
}

static PyObject *names_of(const spar_rules *rules, spar_list list) {
    int count = spar_rules_count(rules, list);
    PY_AUTO_REFERENCE PyObject *names = PyTuple_New(count);
    for (int i = 0; names && i < count; i++) {
        PyObject *name = PyUnicode_FromString(spar_rules_name(rules, list, i));
        if (!name || PyTuple_SetItem(names, i, name) < 0) {
            return NULL;
        }
    }
    return Py_XNewRef(names);
}

PyObject *py_rules_new(PyObject *registry, spar_rules *rules) {
    PY_AUTO_REFERENCE PyObject *made = PyType_GenericAlloc(py_rules_class.type, 0);
    if (!made) {
        spar_rules_free(rules);
        return NULL;
    }
    py_rules *self = (py_rules *)made;
    self->registry = Py_NewRef(registry);
    self->rules = rules;
    self->actions = names_of(rules, SPAR_ACTIONS);
    return self->actions ? Py_NewRef(made) : NULL;
}

static void rules_dealloc(PyObject *object) {
    py_rules *self = (py_rules *)object;
    spar_rules_free(self->rules);
    Py_XDECREF(self->actions);
    Py_DECREF(self->registry);
    py_free_object(object);
}

int py_rules_seat(const py_rules *self, PyObject *number) {
    Py_ssize_t seat = PyNumber_AsSsize_t(number, NULL);
    if (seat >= 0 && seat < self->rules->seats) {
        return (int)seat;
    }
    if (!PyErr_Occurred()) {
        py_fail("seat: expected 0 to %d, found %S", self->rules->seats - 1, number);
    }
    return -1;
}

static PyObject *rules_checked_seat(PyObject *self, PyObject *number) {
    int seat = py_rules_seat((py_rules *)self, number);
    return seat < 0 ? NULL : PyLong_FromLong(seat);
}

static PyObject *rules_describe(PyObject *self, PyObject *unused) {
    static const struct {
        const char *key;
        spar_list list;
    } lists[] = {{"plans", SPAR_PLANS},
                 {"tags", SPAR_TAGS},
                 {"features", SPAR_FEATURES},
                 {"metrics", SPAR_METRICS},
                 {"endings", SPAR_ENDINGS}};
    const spar_rules *rules = rules_of(self);
    PY_AUTO_REFERENCE PyObject *about = Py_BuildValue(
        "{si,sN,sN,sN,sO}", "seats", rules->seats, "has_chance", PyBool_FromLong(rules->has_chance),
        "has_secrets", PyBool_FromLong(rules->has_secrets), "is_cooperative",
        PyBool_FromLong(rules->is_cooperative), "actions", ((py_rules *)self)->actions);
    for (int i = 0; about && i < SPAR_COUNT(lists); i++) {
        PY_AUTO_REFERENCE PyObject *names = names_of(rules, lists[i].list);
        if (!names || PyDict_SetItemString(about, lists[i].key, names) < 0) {
            return NULL;
        }
    }
    return Py_XNewRef(about);
}

static PyObject *rules_save(PyObject *self, PyObject *unused) {
    spar_text text = {0};
    spar_rules_save(rules_of(self), &text);
    return py_take_text(&text);
}

static PyObject *rules_new_state(PyObject *self, PyObject *argument) {
    uint64_t seed;
    if (!py_as_seed(argument, &seed)) {
        return NULL;
    }
    PY_AUTO_REFERENCE PyObject *state = (PyObject *)py_state_new((py_rules *)self);
    if (!state) {
        return NULL;
    }
    spar_state_start(rules_of(self), py_state_bytes((py_state *)state), seed, NULL);
    return py_check_lua() ? Py_NewRef(state) : NULL;
}

static PyObject *rules_restore_state(PyObject *self, PyObject *arguments) {
    PyObject *raw;
    const char *saved_with = NULL;
    if (!PyArg_ParseTuple(arguments, "S|O&", &raw, py_as_text, &saved_with)) {
        return NULL;
    }
    const spar_rules *rules = rules_of(self);
    size_t count = (size_t)PyBytes_Size(raw);
    if (!saved_with && count != rules->state_size) {
        return py_fail("those %zu bytes are no state of this %s", count, rules->game->name);
    }
    PY_AUTO_REFERENCE PyObject *made = (PyObject *)py_state_new((py_rules *)self);
    if (!made) {
        return NULL;
    }
    spar_state *state = py_state_bytes((py_state *)made);
    if (!saved_with) {
        memcpy(state, PyBytes_AsString(raw), count);
        return Py_NewRef(made);
    }
    spar_error error;
    bool ok = spar_state_migrate(rules, state, saved_with, PyBytes_AsString(raw), count, &error);
    if (!py_check_lua()) {
        return NULL;
    }
    return ok ? Py_NewRef(made) : py_fail("%s", error.message);
}

static PyObject *rules_address(PyObject *self, PyObject *unused) {
    return PyLong_FromVoidPtr(((py_rules *)self)->rules);
}

static PyMethodDef methods[] = {
    {"checked_seat", rules_checked_seat, METH_O},
    {"describe", rules_describe, METH_NOARGS},
    {"save", rules_save, METH_NOARGS},
    {"new_state", rules_new_state, METH_O},
    {"restore_state", rules_restore_state, METH_VARARGS},
    {"new_player", py_player_new, METH_O},
    {"new_envs", py_envs_new, METH_VARARGS},
    {"address", rules_address, METH_NOARGS},
    {0},
};

static PyType_Slot slots[] = {{Py_tp_dealloc, rules_dealloc}, {Py_tp_methods, methods}, {0}};

py_class py_rules_class = {{"spar._libspar.Rules", sizeof(py_rules), 0, PY_CLASS_FLAGS, slots}};
