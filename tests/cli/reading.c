// What a person sees: little of a green run, and of a red one the causes, the worst first.
#include "tests/cli/cli.h"

#include "core/base/resources.h"

#include <stdlib.h>

static int count_lines(const char *text) {
    int count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

Test(reading, a_green_run_has_at_most_15_lines_and_v_gives_the_rest) {
    gg_test_is_long();
    gg_test_run run = shell("gradgate run 2>&1");
    GG_ASSERT_EXIT(run, 0);
    cr_assert(count_lines(run.out) <= 15, "%s", run.out);
    GG_ASSERT_HAS(run.out, "operators  own backward");
    GG_ASSERT_HAS(run.out, " 0 failed, 0 skipped");
    GG_ASSERT_LACKS(run.out, "node error");
    cr_assert(gg_ends_with(run.out, "\nreport: gradgate-report/index.html\n"));
    run = shell("gradgate report gradgate-report --out again -v");
    cr_assert(count_lines(run.out) > 45);
    GG_ASSERT_HAS(run.out, "so 1x is no near miss");
}

Test(reading, so_has_a_small_one_with_much_to_say) {
    gg_test_run run =
        GG_GRADGATE("run", "-b", "cpu", SHIPPED("ops/det.yaml"), SHIPPED("hard/overflowed.yaml"));
    GG_ASSERT_EXIT(run, 0);
    cr_assert(count_lines(run.out) <= 15, "%s", run.out);
}

static void assert_in_order(const char *text, const char *const *parts, int count) {
    for (int i = 0; i < count; i++) {
        GG_ASSERT_HAS(text, parts[i]);
        text = strstr(text, parts[i]);
    }
}

Test(reading, the_reports_open_with_the_causes_worst_first) {
    gg_test_write("c.yaml", "- {name: product, op: MatMul, dims: {n: [4, 5, 6]},\n"
                            "   inputs: {a: {shape: [n, 64]}, b: {shape: [64, 50]}}}\n"
                            "- {name: neg, op: Neg, dims: {n: [4, 5]}, inputs: {x: {shape: [n]}}}\n"
                            "- {name: tanh, op: Tanh, inputs: {x: {shape: [3]}}}\n");
    gg_test_run run = shell("gradgate run c.yaml -b faulty:fault=gemm_tf32 "
                            "-b faulty:fault=scaled,op=Neg,factor=2 -b faulty:fault=crash,op=Tanh");
    static const char *const causes[] = {"crash in Tanh forward", "Neg forward",
                                         "MatMul forward: looser arithmetic", "repeat"};
    cr_assert(gg_starts_with(run.out, "failure    results  cause"), "%s", run.out);
    assert_in_order(run.out, causes, GG_COUNT(causes));
    assert_in_order(gg_test_read("gradgate-report/summary.md"), causes, GG_COUNT(causes));
    assert_in_order(strstr(gg_test_read("gradgate-report/index.html"), "\"causes\":"), causes, 3);
}

Test(reading, different_bugs_of_one_operator_are_different_causes) {
    if (shell("gradgate backends -b onnxruntime").status != 0 ||
        !strstr(shell("gradgate backends -b onnxruntime").out, " 1.24.2 "))
        cr_skip_test("this needs ONNX Runtime 1.24.2");
    gg_test_run run = GG_GRADGATE("run", GG_SOURCE_DIR "/backends/onnxruntime/shrunk", "-b",
                                  "onnxruntime", "-k", "attention_*");
    static const char *const bugs[] = {
        "attention_causal_single_query", "attention_half_products", "attention_masked_row",
        "attention_nonpad_kv_seqlen",    "attention_softcap",       "attention_short_mask"};
    gg_strings causes = {0};
    for (int i = 0; i < GG_COUNT(bugs); i++) {
        const char *cause = gg_test_text(gg_test_result(&run, bugs[i]), "cause");
        cr_assert(gg_starts_with(cause, "Attention forward") && !gg_strings_have(&causes, cause),
                  "%s", cause);
        gg_strings_add(gg_test_arena(), &causes, cause);
    }
}

Test(reading, one_bug_is_one_cause_whatever_the_attributes) {
    gg_test_run run = GG_GRADGATE("run", SHIPPED("ops/conv.yaml"), "-b",
                                  "faulty:fault=scaled,op=Conv,factor=1.5");
    size_t i, failures = 0;
    json_t *result;
    json_array_foreach (gg_test_json(run.json, "results"), i, result)
        if (gg_test_json(result, "cause")) {
            ASSERT_TEXT(result, "cause", "Conv forward");
            failures++;
        }
    cr_assert(failures > 10);
}

Test(reading, no_name_is_a_command_to_a_ci_server) {
    gg_test_write("c.yaml",
                  "- {name: \"::error::a\", op: Neg, inputs: {x: {shape: [3]}}}\n"
                  "- {name: \" ::stop-commands::b\", op: Neg, inputs: {x: {shape: [3]}}}\n"
                  "- {name: \"c ##[error]d ##vso[task.complete]\", op: Neg,\n"
                  "   inputs: {x: {shape: [3]}}}\n");
    gg_test_run run =
        shell("gradgate list c.yaml >log; gradgate run c.yaml -b faulty:fault=scaled,op=Neg >>log; "
              "grep -E '^ *::|##(vso)?\\[' log");
    GG_ASSERT_EXIT(run, 1);
    GG_ASSERT_HAS(gg_test_read("log"), "\\x3a:error::a\n");
    GG_ASSERT_EXIT(shell("eval \"$(sed -n 's/^  repeat *//p' log | tail -n 1)\""), 1);
}

static int count_workers(const char *before, const char *options) {
    gg_test_write("c.yaml", "{name: a, op: Relu, inputs: {x: {shape: [7]}}}");
    return (int)strtol(
        shell(gg_format(gg_test_arena(),
                        "rm -f workers; %s gradgate run c.yaml --seeds 8 -b '%s' %s >log; "
                        "sort -u workers | wc -l",
                        before, plugin("unruly", "mode=slow"), options))
            .out,
        NULL, 10);
}

Test(reading, jobs_default_to_the_processors_within_the_memory_limit) {
    if (gg_available_processors() < 2)
        cr_skip_test("this needs two processors");
    cr_assert(count_workers("GRADGATE_MAX_MEMORY=2G", "") == 2);
    cr_assert(count_workers("GRADGATE_MAX_MEMORY=1G", "") == 1);
    cr_assert(count_workers(
                  "", gg_format(gg_test_arena(), "--threads %d", gg_available_processors())) == 1);
}
