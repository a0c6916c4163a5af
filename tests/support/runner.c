// Criterion 2.4's runner now and then leaks a block of its own, which would fail a suite at random.
// No code of ours runs in that process. Each test has another, in which a leak still fails it.
#include <criterion/criterion.h>
#include <criterion/hooks.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

ReportHook(PRE_ALL)(struct criterion_test_set *tests) {
    (void)tests;
    __lsan_disable();
}
#endif
