/* Runs the suites. An argument keeps only the tests whose file or name contains it, or after a "-"
 * only the others. */
#include <CUnit/Basic.h>
#include <inttypes.h>
#include <math.h>

#include "tests/support/test.h"

enum { MAX_TESTS = 4096 };

static struct {
    const char *file;
    const char *name;
    void (*run)(void);
} tests[MAX_TESTS];
static int test_count;

void test_register(const char *file, const char *name, void (*run)(void)) {
    if (test_count == MAX_TESTS) {
        abort();
    }
    tests[test_count].file = strstr(file, "tests/");
    tests[test_count].name = name;
    tests[test_count++].run = run;
}

void test_check(bool holds, const char *what, const char *file, int line) {
    CU_assertImplementation(holds, (unsigned)line, what, file, "", CU_FALSE);
}

void test_stop(const char *what, const char *file, int line) {
    CU_assertImplementation(CU_FALSE, (unsigned)line, what, file, "", CU_TRUE);
    abort();
}

void test_check_int(int64_t actual, int64_t expected, const char *what, const char *file,
                    int line) {
    char message[512] = "";
    if (actual != expected) {
        snprintf(message, sizeof message, "%s is %" PRId64 ", not %" PRId64, what, actual,
                 expected);
    }
    test_check(actual == expected, message, file, line);
}

void test_check_near(double actual, double expected, double slack, const char *what,
                     const char *file, int line) {
    char message[512];
    snprintf(message, sizeof message, "%s is %g, not within %g of %g", what, actual, slack,
             expected);
    test_check(fabs(actual - expected) <= slack, message, file, line);
}

void test_check_text(const char *actual, const char *expected, bool whole, const char *file,
                     int line) {
    char message[2048];
    actual = actual ? actual : "(null)";
    snprintf(message, sizeof message, "\"%s\" %s \"%s\"", actual, whole ? "is not" : "lacks",
             expected);
    test_check(whole ? strcmp(actual, expected) == 0 : strstr(actual, expected) != NULL, message,
               file, line);
}

int main(int argc, char **argv) {
    const char *filter = argc > 1 ? argv[1] : "";
    bool leaves_out = *filter == '-';
    filter += leaves_out;
    if (CU_initialize_registry() != CUE_SUCCESS) {
        return 1;
    }
    for (int i = 0; i < test_count; i++) {
        if (leaves_out != (strstr(tests[i].file, filter) || strstr(tests[i].name, filter))) {
            CU_pSuite suite = CU_get_suite(tests[i].file);
            if (!suite) {
                suite = CU_add_suite_with_setup_and_teardown(tests[i].file, NULL, NULL, NULL,
                                                             test_release);
            }
            CU_add_test(suite, tests[i].name, tests[i].run);
        }
    }
    CU_basic_set_mode(CU_BRM_NORMAL);
    /* CUnit's run functions report success even when assertions fail. */
    bool passed = CU_basic_run_tests() == CUE_SUCCESS && CU_get_number_of_failure_records() == 0 &&
                  CU_get_number_of_tests_run() > 0;
    CU_cleanup_registry();
    return passed ? 0 : 1;
}
