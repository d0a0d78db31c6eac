/* Player: an agent in a seat. It may be another process, so every call on it releases the GIL. */
#include "extension.h"

/* A search looks for a signal after so many iterations, so that Ctrl-C is seen. That never changes
 * its choice. */
enum { SLICE = 2000 };

typedef struct py_player {
    PyObject base;
    py_rules *owner;
    spar_agent *agent;
    spar_player *player; /* NULL once closed. */
    bool is_busy;
} py_player;

PyObject *py_player_new(PyObject *rules, PyObject *spec) {
    const char *text;
    if (!py_as_text(spec, &text)) {
        return NULL;
    }
    PY_AUTO_REFERENCE PyObject *made = PyType_GenericAlloc(py_player_class.type, 0);
    if (!made) {
        return NULL;
    }
    py_player *self = (py_player *)made;
    self->owner = (py_rules *)Py_NewRef(rules);
    spar_error error;
    PyThreadState *thread = PyEval_SaveThread();
    self->agent = spar_agent_new(self->owner->rules, text, &error);
    self->player = self->agent ? spar_player_new(self->agent, &error) : NULL;
    PyEval_RestoreThread(thread);
    return self->player ? Py_NewRef(made) : py_fail("%s", error.message);
}

static void release(py_player *self) {
    spar_player *player = self->player;
    spar_agent *agent = self->agent;
    self->player = NULL;
    self->agent = NULL;
    PyThreadState *thread = PyEval_SaveThread();
    spar_player_free(player);
    spar_agent_free(agent);
    PyEval_RestoreThread(thread);
}

static PyObject *player_close(PyObject *self, PyObject *unused) {
    if (!((py_player *)self)->is_busy) {
        release((py_player *)self);
    }
    return Py_NewRef(Py_None);
}

static void player_dealloc(PyObject *object) {
    py_player *self = (py_player *)object;
    if (self->agent) {
        release(self);
    }
    Py_DECREF((PyObject *)self->owner);
    py_free_object(object);
}

static bool claim(py_player *self) {
    return py_claim(&self->is_busy, self->player != NULL, "player");
}

/* A copy, which no other thread can change under the agent. The state may be of other rules that
 * are the same as the player's, as after a pickle. */
static PyObject *copy_state(const py_player *self, PyObject *object) {
    const spar_rules *rules = self->owner->rules;
    py_state *state = (py_state *)object;
    if (Py_TYPE(object) != py_state_class.type ||
        state->owner->rules->state_size != rules->state_size) {
        return py_fail("a player needs a State of its own game and parameters");
    }
    py_state *copy = py_state_new(self->owner);
    if (copy) {
        spar_state_copy(rules, py_state_bytes(copy), py_state_bytes(state));
    }
    return (PyObject *)copy;
}

static PyObject *player_start(PyObject *object, PyObject *arguments) {
    py_player *self = (py_player *)object;
    PyObject *number;
    uint64_t seed;
    if (!PyArg_ParseTuple(arguments, "OO&", &number, py_as_seed, &seed)) {
        return NULL;
    }
    int seat = py_rules_seat(self->owner, number);
    if (seat < 0 || !claim(self)) {
        return NULL;
    }
    PyThreadState *thread = PyEval_SaveThread();
    spar_player_start(self->player, seat, seed);
    PyEval_RestoreThread(thread);
    self->is_busy = false;
    return Py_NewRef(Py_None);
}

static PyObject *player_act(PyObject *object, PyObject *argument) {
    py_player *self = (py_player *)object;
    PY_AUTO_REFERENCE PyObject *state = copy_state(self, argument);
    if (!state || !claim(self)) {
        return NULL;
    }
    spar_action action;
    do {
        PyThreadState *thread = PyEval_SaveThread();
        action = spar_player_think(self->player, py_state_bytes((py_state *)state), SLICE);
        PyEval_RestoreThread(thread);
    } while (action == SPAR_THINKING && PyErr_CheckSignals() == 0);
    if (action == SPAR_NO_ACTION) {
        const char *why;
        spar_player_status(self->player, &why);
        py_fail("the agent forfeits: %s", why);
    }
    self->is_busy = false;
    return action < 0 ? NULL : PyLong_FromLong(action);
}

static PyObject *player_observe(PyObject *object, PyObject *arguments) {
    py_player *self = (py_player *)object;
    PyObject *given;
    int action;
    if (!PyArg_ParseTuple(arguments, "Oi", &given, &action)) {
        return NULL;
    }
    PY_AUTO_REFERENCE PyObject *state = copy_state(self, given);
    if (!state || !claim(self)) {
        return NULL;
    }
    PyThreadState *thread = PyEval_SaveThread();
    spar_player_observe(self->player, py_state_bytes((py_state *)state), action);
    PyEval_RestoreThread(thread);
    self->is_busy = false;
    return py_check_lua() ? Py_NewRef(Py_None) : NULL;
}

static PyObject *player_finish(PyObject *object, PyObject *argument) {
    py_player *self = (py_player *)object;
    PY_AUTO_REFERENCE PyObject *state = copy_state(self, argument);
    if (!state) {
        return NULL;
    }
    spar_result results[SPAR_MAX_SEATS];
    spar_state_results(self->owner->rules, py_state_bytes((py_state *)state), results);
    if (!py_check_lua() || !claim(self)) {
        return NULL;
    }
    PyThreadState *thread = PyEval_SaveThread();
    spar_player_finish(self->player, &results[self->player->seat]);
    PyEval_RestoreThread(thread);
    self->is_busy = false;
    return Py_NewRef(Py_None);
}

static PyObject *player_statistics(PyObject *object, PyObject *unused) {
    py_player *self = (py_player *)object;
    size_t count = (size_t)self->owner->rules->max_actions;
    PY_AUTO_REFERENCE PyObject *visits = py_new_array(count, sizeof(int64_t));
    PY_AUTO_REFERENCE PyObject *values = visits ? py_new_array(count, sizeof(double)) : NULL;
    if (!values || !claim(self)) {
        return NULL;
    }
    spar_player_statistics(self->player, (int64_t *)PyByteArray_AsString(visits),
                           (double *)PyByteArray_AsString(values));
    self->is_busy = false;
    return PyTuple_Pack(2, visits, values);
}

static PyObject *player_address(PyObject *self, PyObject *unused) {
    return PyLong_FromVoidPtr(((py_player *)self)->player);
}

static PyMethodDef methods[] = {
    {"start", player_start, METH_VARARGS},          {"act", player_act, METH_O},
    {"observe", player_observe, METH_VARARGS},      {"finish", player_finish, METH_O},
    {"statistics", player_statistics, METH_NOARGS}, {"close", player_close, METH_NOARGS},
    {"address", player_address, METH_NOARGS},       {0},
};

static PyType_Slot slots[] = {{Py_tp_dealloc, player_dealloc}, {Py_tp_methods, methods}, {0}};

py_class py_player_class = {{"spar._libspar.Player", sizeof(py_player), 0, PY_CLASS_FLAGS, slots}};
