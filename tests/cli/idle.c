// What checks nothing is reported.
#include "tests/cli/cli.h"

static void write_cases(void) {
    write_net_and_neg();
}

TestSuite(idle, .init = write_cases, .timeout = 120);

Test(idle, a_named_backend_that_judged_nothing_fails_the_run) {
    gg_test_run run = GG_GRADGATE("run", "two.yaml", "-b", "cpu", "-b", plugin("unruly", ""));
    GG_ASSERT_EXIT(run, 2);
    GG_ASSERT_HAS(run.err, "nothing was judged on unruly");
    GG_ASSERT_HAS(gg_test_read("gradgate-report/junit.xml"), "<error message=\"nothing was judged");
    GG_ASSERT_HAS(gg_test_read("gradgate-report/summary.md"),
                  "## gradgate: a backend judged nothing");
}

static gg_test_run merge_shards(const char *path) {
    const char *shards[] = {"1/2", "2/2"}, *folders[] = {"parts/1", "parts/2"};
    for (int i = 0; i < 2; i++)
        GG_ASSERT_EXIT(GG_GRADGATE("run", path, "-b", "cpu", "-b", plugin("unruly", ""), "--shard",
                                   shards[i], "--out", folders[i]),
                       0);
    return GG_GRADGATE("report", "parts");
}

Test(idle, of_shards_the_merged_report_decides) {
    GG_ASSERT_EXIT(merge_shards("two.yaml"), 2);
    GG_ASSERT_EXIT(merge_shards(gg_test_write("mixed.yaml",
                                              "- {name: a, op: Relu, inputs: {x: {shape: [3]}}}\n"
                                              "- {name: b, op: Neg, inputs: {x: {shape: [3]}}}\n")),
                   0);
}

Test(idle, each_filter_that_matches_nothing_is_reported) {
    gg_test_run run = shell("gradgate run two.yaml -b cpu -k net -k nett --op Tanh --op Relu");
    GG_ASSERT_EXIT(run, 0);
    GG_ASSERT_HAS(run.err, "-k nett matches no case");
    GG_ASSERT_HAS(gg_test_text(run.json, "warnings.1"), "--op Relu matches no case");
    cr_assert_eq(json_array_size(gg_test_json(run.json, "warnings")), 2);
    GG_ASSERT_HAS(shell("gradgate list two.yaml -k net -k nett").err, "-k nett matches no case");
}

Test(idle, so_is_a_cases_own_rule) {
    static const char *const rules[][2] = {
        {"{tensor: output/typo, rtol: 0, atol: 0}", "own.yaml:1: this rule matches nothing"},
        {"{op: Relu, arithmetic: strict}", "own.yaml:1: this rule matches nothing"},
        {"{backend: cpuu, rtol: 1e-5}", "own.yaml:1: this rule matches nothing"},
        {"{tensor: grad/x, rtol: 1e-5}", ""},
        {"{dtype: float16, tensor: output/y, rtol: 1e-2}", ""}};
    for (int i = 0; i < GG_COUNT(rules); i++) {
        gg_test_write("own.yaml",
                      gg_format(gg_test_arena(),
                                "{name: a, op: Tanh, inputs: {x: {shape: [3]}}, tolerance: %s}",
                                rules[i][0]));
        gg_test_run run = shell("gradgate run own.yaml -b cpu -k a");
        ASSERT_TEXT(first_result(&run), "warnings.0", rules[i][1]);
        GG_ASSERT_HAS(run.out, rules[i][1]);
    }
}

Test(idle, so_is_a_demand_for_a_backward_that_never_runs) {
    GG_ASSERT_HAS(shell("gradgate run two.yaml -b cpu --require-backward Tanh --no-grad").err,
                  "--require-backward checks nothing under --no-grad");
    gg_test_run run =
        shell("gradgate run two.yaml -b cpu --require-backward Tanh --require-backward Conv");
    GG_ASSERT_HAS(gg_test_text(run.json, "warnings.0"), "--require-backward Conv matches no");
    cr_assert_eq(json_array_size(gg_test_json(run.json, "warnings")), 1);
}

Test(idle, an_output_that_is_not_recorded_does_not_pass) {
    gg_test_run run = shell("gradgate export two.yaml -k neg --out rec && "
                            "rm rec/*/output_0.pb && gradgate run rec -b reference");
    GG_ASSERT_EXIT(run, 0);
    ASSERT_TEXT(gg_test_tensor(first_result(&run), "output/y"), "status", "unjudged");
    ASSERT_TEXT(gg_test_tensor(first_result(&run), "grad/x"), "status", "pass");
    GG_ASSERT_HAS(run.out, "output/y: not compared");
}

Test(idle, a_backend_that_aborts_in_destroy_is_reported) {
    gg_test_write("relu.yaml", "{name: relu, op: Relu, inputs: {x: {shape: [3]}}}");
    gg_test_run run =
        GG_GRADGATE("run", "relu.yaml", "-b", plugin("unruly", "mode=abort_in_destroy"));
    GG_ASSERT_HAS(gg_test_text(run.json, "warnings.0"),
                  "killed by signal 6 (Aborted) in `destroy`");
    GG_ASSERT_HAS(run.out, "in `destroy`");
    gg_test_write("serve", "#!/bin/sh\necho ok >&3\n"
                           "while read -r _; do echo unsupported no >&3; done\nkill -SEGV $$\n");
    run = shell("chmod +x serve; gradgate run relu.yaml -b exec:cmd=./serve");
    GG_ASSERT_HAS(gg_test_text(run.json, "warnings.0"), "killed by signal 11");
}
