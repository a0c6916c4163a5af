// gradgate report --baseline.
#include "tests/cli/gate.h"

#define RUN(out, ...) GG_GRADGATE("run", gg_gate_cases(), "--out", out, __VA_ARGS__)

static gg_test_run assert_change(const char *old, const char *new, int status, const char *line) {
    gg_test_run run = GG_GRADGATE("report", "--baseline", old, new);
    GG_ASSERT_EXIT(run, status);
    GG_ASSERT_HAS(run.out, line);
    GG_ASSERT_HAS(gg_test_read("gradgate-report/summary.md"), line);
    return run;
}

Test(baseline, a_planted_fault_is_named_and_an_old_one_does_not_fail) {
    RUN("clean", "-b", "faulty:sum=plain");
    RUN("wrong", "-b", "faulty:fault=scaled,op=Tanh");
    assert_change("clean/results.json", "wrong/results.json", 1,
                  "newly failing        Tanh forward: tanh");
    assert_change("wrong", "wrong", 0, "nothing changed");
    assert_change("wrong", "clean", 0, "fixed                Tanh forward: tanh");
}

Test(baseline, a_case_that_went_missing_fails) {
    RUN("all", "-b", "cpu");
    RUN("some", "-b", "cpu", "-k", "exp", "-k", "tanh", "-k", "last");
    assert_change("all", "some", 1, "no longer run        missing on cpu: product");
    GG_ASSERT_HAS(gg_test_read("gradgate-report/junit.xml"), "<error message=\"no longer run");
    assert_change("some", "all", 0, "newly run            pass: product");
}

Test(baseline, a_backend_or_a_seed_that_went_missing_fails_but_another_seed_does_not) {
    RUN("two", "-b", "cpu", "-b", "faulty:sum=plain");
    RUN("one", "-b", "cpu");
    RUN("seeds", "-b", "cpu", "--seed", "7", "--seeds", "2");
    assert_change("two", "one", 1, "missing on faulty");
    assert_change("seeds", "one", 1, "6 regressions");
    assert_change("one", "seeds", 0, "0 regressions");
}

Test(baseline, checks_that_were_turned_off_fail) {
    RUN("all", "-b", "cpu");
    RUN("forward", "-b", "cpu", "--no-grad");
    RUN("ends", "-b", "cpu", "--no-node-checks");
    assert_change("all", "forward", 1, "no longer checked    a tensor: exp[n=3] (grad/x)");
    assert_change("all", "ends", 1, "each node against its bound");
}

Test(baseline, a_new_fallback_or_an_unsupported_case_fails) {
    gg_test_run run = RUN("old", "-b", "cpu");
    json_object_set_new(gg_test_json(gg_test_result(&run, "tanh"), "fallback"), "Mul",
                        json_integer(2));
    json_object_set_new(gg_test_result(&run, "last"), "status", json_string("unsupported"));
    json_dump_file(run.json, gg_test_path("new.json"), 0);
    gg_test_run report = assert_change("old", "new.json", 1, "newly falling back   Mul: tanh");
    GG_ASSERT_HAS(report.out, "no longer run        now unsupported: last");
}

Test(baseline, a_looser_tolerance_and_the_error_that_it_hides_are_shown) {
    RUN("old", "-b", "faulty:sum=plain", "--no-node-checks");
    RUN("new", "-b", "faulty:fault=gemm_tf32", "--no-node-checks", "--atol", "0.1");
    gg_test_run report = assert_change("old", "new", 0, "tolerance loosened   the command line");
    GG_ASSERT_HAS(report.out, "error grew           faulty:fault=gemm_tf32: product (");
}
