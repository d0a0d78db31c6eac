/* State: the bytes of a state or a view, which lie within the Python object.
 *
 * Making a Python object can start the collector, and so let another thread run. Each call
 * therefore has lists of its own, and shares no scratch memory. */
#include "extension.h"

static const spar_rules *rules_of(PyObject *self) {
    return ((py_state *)self)->owner->rules;
}

static spar_state *bytes_of(PyObject *self) {
    return py_state_bytes((py_state *)self);
}

static int seat_of(PyObject *self, PyObject *number) {
    return py_rules_seat(((py_state *)self)->owner, number);
}

static void *new_scratch(int count, size_t size) {
    void *scratch = PyMem_Malloc((size_t)count * size);
    if (!scratch) {
        PyErr_NoMemory();
    }
    return scratch;
}

py_state *py_state_new(py_rules *owner) {
    Py_ssize_t words = (Py_ssize_t)(owner->rules->state_size / sizeof(uint64_t));
    py_state *self = (py_state *)PyType_GenericAlloc(py_state_class.type, words);
    if (self) {
        self->owner = (py_rules *)Py_NewRef((PyObject *)owner);
    }
    return self;
}

static PyObject *new_sibling(PyObject *self) {
    return (PyObject *)py_state_new(((py_state *)self)->owner);
}

static void state_dealloc(PyObject *self) {
    Py_DECREF((PyObject *)((py_state *)self)->owner);
    py_free_object(self);
}

static PyObject *state_mover(PyObject *self, void *unused) {
    const spar_state *state = bytes_of(self);
    return state->mover < 0 ? Py_NewRef(Py_None) : PyLong_FromLong(state->mover);
}

static PyObject *state_is_over(PyObject *self, void *unused) {
    return Py_NewRef(bytes_of(self)->mover < 0 ? Py_True : Py_False);
}

static PyObject *state_ticks(PyObject *self, void *unused) {
    return PyLong_FromLong(bytes_of(self)->ticks);
}

static PyObject *state_ending(PyObject *self, void *unused) {
    int ending = bytes_of(self)->ending;
    return ending == SPAR_GAME_FAULT ? Py_NewRef(Py_None) : PyLong_FromLong(ending);
}

static PyObject *state_to_bytes(PyObject *self, PyObject *unused) {
    return PyBytes_FromStringAndSize((char *)bytes_of(self),
                                     (Py_ssize_t)rules_of(self)->state_size);
}

static PyObject *state_hash(PyObject *self, PyObject *unused) {
    return PyLong_FromUnsignedLongLong(spar_state_hash(rules_of(self), bytes_of(self)));
}

static PyObject *state_copy(PyObject *self, PyObject *unused) {
    PyObject *twin = new_sibling(self);
    if (twin) {
        spar_state_copy(rules_of(self), bytes_of(twin), bytes_of(self));
    }
    return twin;
}

/* Their count, or -1 with an exception set. A plug-in's list is not taken on trust. */
static int list_legal(PyObject *self, spar_action *actions) {
    const spar_rules *rules = rules_of(self);
    int count = spar_state_actions(rules, bytes_of(self), actions);
    if (!py_check_lua()) {
        return -1;
    }
    bool is_sound = count >= 0 && count <= rules->max_actions;
    for (int i = 0; is_sound && i < count; i++) {
        is_sound = actions[i] >= 0 && actions[i] < rules->max_actions;
    }
    if (!is_sound) {
        py_fail("the game faulted: it lists an action that it never declared");
        return -1;
    }
    return count;
}

static PyObject *state_legal_actions(PyObject *self, PyObject *unused) {
    PY_AUTO_MEMORY spar_action *actions = new_scratch(rules_of(self)->max_actions, sizeof *actions);
    int count = actions ? list_legal(self, actions) : -1;
    PyObject *legal = count < 0 ? NULL : PyList_New(count);
    PyObject *names = ((py_state *)self)->owner->actions;
    for (int i = 0; legal && i < count; i++) {
        PyList_SetItem(legal, i, Py_NewRef(PyTuple_GetItem(names, actions[i])));
    }
    return legal;
}

static PyObject *state_action_mask(PyObject *self, PyObject *unused) {
    int room = rules_of(self)->max_actions;
    PY_AUTO_MEMORY spar_action *actions = new_scratch(room, sizeof *actions);
    int count = actions ? list_legal(self, actions) : -1;
    PyObject *mask = count < 0 ? NULL : py_new_array((size_t)room, 1);
    for (int i = 0; mask && i < count; i++) {
        PyByteArray_AsString(mask)[actions[i]] = 1;
    }
    return mask;
}

static PyObject *state_plans(PyObject *self, PyObject *unused) {
    const spar_rules *rules = rules_of(self);
    PY_AUTO_MEMORY spar_plan *plans = new_scratch(rules->max_plans, sizeof *plans);
    PY_AUTO_MEMORY spar_action *actions = new_scratch(rules->max_plans, sizeof *actions);
    if (!plans || !actions) {
        return NULL;
    }
    int count = spar_state_plan_actions(rules, bytes_of(self), plans, actions);
    PY_AUTO_REFERENCE PyObject *found = py_check_lua() ? PyList_New(count) : NULL;
    for (int i = 0; found && i < count; i++) {
        PyObject *plan = plans[i].target == SPAR_ANY_TARGET
                             ? Py_BuildValue("iOi", plans[i].kind, Py_None, actions[i])
                             : Py_BuildValue("iii", plans[i].kind, plans[i].target, actions[i]);
        if (!plan || PyList_SetItem(found, i, plan) < 0) {
            return NULL;
        }
    }
    return Py_XNewRef(found);
}

static PyObject *state_apply(PyObject *self, PyObject *number) {
    const spar_rules *rules = rules_of(self);
    long action = PyLong_AsLong(number);
    if (action < 0 || action >= rules->max_actions) {
        return PyErr_Occurred() ? NULL : py_fail("%ld is no action", action);
    }
    PY_AUTO_MEMORY spar_action *actions = new_scratch(rules->max_actions, sizeof *actions);
    if (!actions) {
        return NULL;
    }
    spar_error error;
    bool ok = spar_state_step(rules, bytes_of(self), (spar_action)action, actions, &error);
    if (!py_check_lua()) {
        return NULL;
    }
    return ok ? Py_NewRef(Py_None) : py_fail("%s", error.message);
}

static spar_rng stream_of(uint64_t seed) {
    return spar_rng_derive(seed, "python");
}

/* It plays on a copy, so that no other thread meets the state in the middle of a step. */
static PyObject *state_playout(PyObject *self, PyObject *argument) {
    const spar_rules *rules = rules_of(self);
    uint64_t seed;
    if (!py_as_seed(argument, &seed)) {
        return NULL;
    }
    PY_AUTO_MEMORY spar_action *actions = new_scratch(rules->max_actions, sizeof *actions);
    PY_AUTO_REFERENCE PyObject *copy = actions ? state_copy(self, NULL) : NULL;
    if (!copy) {
        return NULL;
    }
    spar_rng rng = stream_of(seed);
    PyThreadState *thread = PyEval_SaveThread();
    spar_state_playout(rules, bytes_of(copy), &rng, actions);
    PyEval_RestoreThread(thread);
    spar_state_copy(rules, bytes_of(self), bytes_of(copy));
    return py_check_lua() ? Py_NewRef(Py_None) : NULL;
}

static PyObject *state_view(PyObject *self, PyObject *number) {
    int seat = seat_of(self, number);
    PY_AUTO_REFERENCE PyObject *view = seat < 0 ? NULL : new_sibling(self);
    if (!view) {
        return NULL;
    }
    spar_state_view(rules_of(self), bytes_of(view), bytes_of(self), seat);
    return py_check_lua() ? Py_NewRef(view) : NULL;
}

static PyObject *state_sample(PyObject *self, PyObject *arguments) {
    PyObject *number;
    uint64_t seed;
    if (!PyArg_ParseTuple(arguments, "OO&", &number, py_as_seed, &seed)) {
        return NULL;
    }
    int seat = seat_of(self, number);
    PY_AUTO_REFERENCE PyObject *sample = seat < 0 ? NULL : new_sibling(self);
    if (!sample) {
        return NULL;
    }
    spar_rng rng = stream_of(seed);
    spar_state_sample(rules_of(self), bytes_of(sample), bytes_of(self), seat, &rng);
    return py_check_lua() ? Py_NewRef(sample) : NULL;
}

static PyObject *state_results(PyObject *self, PyObject *unused) {
    const spar_rules *rules = rules_of(self);
    spar_result results[SPAR_MAX_SEATS];
    spar_state_results(rules, bytes_of(self), results);
    PY_AUTO_REFERENCE PyObject *all = py_check_lua() ? PyList_New(rules->seats) : NULL;
    for (int seat = 0; all && seat < rules->seats; seat++) {
        const spar_result *own = &results[seat];
        PyObject *one =
            Py_BuildValue("idi", own->outcome, (double)own->score / SPAR_ONE, own->rank);
        if (!one || PyList_SetItem(all, seat, one) < 0) {
            return NULL;
        }
    }
    return Py_XNewRef(all);
}

static PyObject *state_evaluate(PyObject *self, PyObject *unused) {
    const spar_rules *rules = rules_of(self);
    int32_t values[SPAR_MAX_SEATS] = {0};
    spar_state_evaluate(rules, bytes_of(self), values);
    PY_AUTO_REFERENCE PyObject *all = py_check_lua() ? PyList_New(rules->seats) : NULL;
    for (int seat = 0; all && seat < rules->seats; seat++) {
        PyObject *one = PyFloat_FromDouble((double)values[seat] / SPAR_ONE);
        if (!one || PyList_SetItem(all, seat, one) < 0) {
            return NULL;
        }
    }
    return Py_XNewRef(all);
}

typedef void seat_measurer(const spar_rules *, const spar_state *, int seat, int64_t *values);

static PyObject *measure(PyObject *self, PyObject *number, spar_list list, seat_measurer *write) {
    int seat = seat_of(self, number);
    int count = spar_rules_count(rules_of(self), list);
    PY_AUTO_MEMORY int64_t *values = seat < 0 ? NULL : new_scratch(count, sizeof *values);
    if (!values) {
        return NULL;
    }
    memset(values, 0, (size_t)count * sizeof *values);
    write(rules_of(self), bytes_of(self), seat, values);
    PY_AUTO_REFERENCE PyObject *all = py_check_lua() ? PyList_New(count) : NULL;
    for (int i = 0; all && i < count; i++) {
        PyObject *one = PyLong_FromLongLong(values[i]);
        if (!one || PyList_SetItem(all, i, one) < 0) {
            return NULL;
        }
    }
    return Py_XNewRef(all);
}

static PyObject *state_features(PyObject *self, PyObject *seat) {
    return measure(self, seat, SPAR_FEATURES, spar_state_features);
}

static PyObject *state_metrics(PyObject *self, PyObject *seat) {
    return measure(self, seat, SPAR_METRICS, spar_state_metrics);
}

static PyObject *state_observe(PyObject *self, PyObject *arguments) {
    PyObject *number;
    int size;
    if (!PyArg_ParseTuple(arguments, "Oi", &number, &size)) {
        return NULL;
    }
    int seat = seat_of(self, number);
    PY_AUTO_REFERENCE PyObject *array = seat < 0 ? NULL : py_new_array((size_t)size, sizeof(float));
    if (!array) {
        return NULL;
    }
    const spar_rules *rules = rules_of(self);
    float *values = (float *)PyByteArray_AsString(array);
    int count = spar_view_observe(rules, bytes_of(self), seat, values, size, NULL);
    if (!py_check_lua()) {
        return NULL;
    }
    if (count != size) {
        return py_fail("the observation changed its length; run spar check game %s",
                       rules->game->name);
    }
    return Py_NewRef(array);
}

typedef void view_writer(const spar_rules *, const spar_state *, int seat, spar_text *text);

static PyObject *text_of(PyObject *self, PyObject *number, view_writer *write) {
    int seat = seat_of(self, number);
    if (seat < 0) {
        return NULL;
    }
    spar_text text = {0};
    write(rules_of(self), bytes_of(self), seat, &text);
    if (!py_check_lua()) {
        spar_text_free(&text);
        return NULL;
    }
    return py_take_text(&text);
}

static void write_parts(const spar_rules *rules, const spar_state *view, int seat,
                        spar_text *json) {
    spar_view_observe(rules, view, seat, NULL, 0, json);
}

static PyObject *state_observation_parts(PyObject *self, PyObject *seat) {
    return text_of(self, seat, write_parts);
}

static PyObject *state_write(PyObject *self, PyObject *seat) {
    return text_of(self, seat, spar_view_write);
}

static PyObject *state_picture(PyObject *self, PyObject *seat) {
    return text_of(self, seat, spar_view_picture);
}

static PyObject *state_draw(PyObject *self, PyObject *seat) {
    return text_of(self, seat, spar_view_draw);
}

static PyGetSetDef attributes[] = {
    {"mover", state_mover},
    {"is_over", state_is_over},
    {"ticks", state_ticks},
    {"ending", state_ending},
    {0},
};

static PyMethodDef methods[] = {
    {"to_bytes", state_to_bytes, METH_NOARGS},
    {"hash", state_hash, METH_NOARGS},
    {"copy", state_copy, METH_NOARGS},
    {"legal_actions", state_legal_actions, METH_NOARGS},
    {"action_mask", state_action_mask, METH_NOARGS},
    {"plans", state_plans, METH_NOARGS},
    {"apply", state_apply, METH_O},
    {"playout", state_playout, METH_O},
    {"view", state_view, METH_O},
    {"sample", state_sample, METH_VARARGS},
    {"results", state_results, METH_NOARGS},
    {"evaluate", state_evaluate, METH_NOARGS},
    {"features", state_features, METH_O},
    {"metrics", state_metrics, METH_O},
    {"observe", state_observe, METH_VARARGS},
    {"observation_parts", state_observation_parts, METH_O},
    {"write", state_write, METH_O},
    {"picture", state_picture, METH_O},
    {"draw", state_draw, METH_O},
    {0},
};

static PyType_Slot slots[] = {
    {Py_tp_dealloc, state_dealloc}, {Py_tp_getset, attributes}, {Py_tp_methods, methods}, {0}};

py_class py_state_class = {
    {"spar._libspar.State", sizeof(py_state), sizeof(uint64_t), PY_CLASS_FLAGS, slots}};
