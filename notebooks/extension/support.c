/* Errors, arguments and results on their way between libspar and Python. */
#include "extension.h"

PyObject *py_spar_error;

PyObject *py_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    PyErr_FormatV(py_spar_error, format, arguments);
    va_end(arguments);
    return NULL;
}

bool py_check_lua(void) {
    spar_error error;
    if (spar_lua_check(&error)) {
        return true;
    }
    py_fail("%s", error.message);
    return false;
}

int py_as_text(PyObject *bytes, void *text) {
    char *start;
    Py_ssize_t length;
    if (PyBytes_AsStringAndSize(bytes, &start, &length) < 0) {
        return 0;
    }
    if (strlen(start) != (size_t)length) {
        py_fail("a NUL character follows '%.100s'", start);
        return 0;
    }
    *(const char **)text = start;
    return 1;
}

int py_as_seed(PyObject *number, void *seed) {
    *(uint64_t *)seed = PyLong_AsUnsignedLongLong(number);
    return !PyErr_Occurred();
}

PyObject *py_take_text(spar_text *text) {
    PyObject *taken = NULL;
    if (text->failed) {
        py_fail("the text could not be written");
    } else {
        taken = PyUnicode_DecodeUTF8(text->data, (Py_ssize_t)text->length, "replace");
    }
    spar_text_free(text);
    return taken;
}

PyObject *py_new_array(size_t count, size_t size) {
    if (size && count > PY_SSIZE_T_MAX / size) {
        return PyErr_NoMemory();
    }
    PyObject *array = PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)(count * size));
    if (array) {
        memset(PyByteArray_AsString(array), 0, count * size);
    }
    return array;
}

void py_free_object(PyObject *self) {
    PyTypeObject *type = Py_TYPE(self);
    PyObject_Free(self);
    Py_DECREF(type);
}

bool py_claim(bool *is_busy, bool is_open, const char *noun) {
    if (*is_busy) {
        py_fail("the %s is in use by another thread", noun);
        return false;
    }
    if (!is_open) {
        py_fail("the %s is closed", noun);
        return false;
    }
    *is_busy = true;
    return true;
}
