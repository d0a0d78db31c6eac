/* What importing spar._libspar does. */
#include "extension.h"

#include <dlfcn.h>

/* Plug-ins link against nothing, and look for spar's functions among the global ones. Python loads
 * an extension, and so libspar, with its names kept local. */
static bool make_libspar_global(void) {
    Dl_info library;
    if (!dladdr((void *)spar_registry_new, &library) ||
        !dlopen(library.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL)) {
        PyErr_SetString(PyExc_ImportError, "cannot offer its functions to plug-ins");
        return false;
    }
    return true;
}

static bool add_classes(PyObject *module) {
    py_class *classes[] = {&py_registry_class, &py_rules_class, &py_state_class, &py_player_class,
                           &py_envs_class};
    for (int i = 0; i < SPAR_COUNT(classes); i++) {
        classes[i]->type = (PyTypeObject *)PyType_FromSpec(&classes[i]->spec);
        if (!classes[i]->type || PyModule_AddType(module, classes[i]->type) < 0) {
            return false;
        }
    }
    return true;
}

static bool add_constants(PyObject *module) {
    return PyModule_AddIntConstant(module, "ONE", SPAR_ONE) == 0 &&
           PyModule_AddStringConstant(module, "STUB_SHA256", SPAR_STUB_SHA256) == 0;
}

static bool import_error_class(void) {
    PY_AUTO_REFERENCE PyObject *errors = PyImport_ImportModule("spar._errors");
    py_spar_error = errors ? PyObject_GetAttrString(errors, "SparError") : NULL;
    return py_spar_error != NULL;
}

static PyMethodDef functions[] = {{"new_registry", py_registry_new, METH_O}, {0}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "spar._libspar", .m_size = -1,
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit__libspar(void);

PyMODINIT_FUNC PyInit__libspar(void) {
    PY_AUTO_REFERENCE PyObject *module = PyModule_Create(&definition);
    bool ok = module && make_libspar_global() && import_error_class() && add_classes(module) &&
              add_constants(module);
    return ok ? Py_NewRef(module) : NULL;
}
