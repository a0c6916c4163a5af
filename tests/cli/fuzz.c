// gradgate fuzz: what it finds, what it makes of it, and that a seed means the same cases.
#include "tests/cli/cli.h"

#define FUZZ(...) GG_GRADGATE("fuzz", "--out", "out", __VA_ARGS__)
#define FUZZ_NEG(bugs, ...)                                                                        \
    FUZZ("-b", plugin("corners", "bugs=" bugs), "--op", "Neg", "--dtype", "float32", __VA_ARGS__)

static gg_strings files_in(const char *folder) {
    gg_strings names;
    GG_ASSERT_OK(gg_folder_list(gg_test_arena(), gg_test_path(folder), &names));
    return names;
}

static const json_t *first_failure(const gg_test_run *run) {
    size_t i;
    const json_t *result;
    json_array_foreach (gg_test_json(run->json, "results"), i, result)
        if (gg_test_json(result, "cause"))
            return result;
    cr_assert_fail("nothing failed\n%s%s", run->out, run->err);
    return NULL;
}

// Each result's case, status and tensors: the same only if the cases and their data are.
static const char *fingerprint(const gg_test_run *run) {
    gg_strings lines = {0};
    size_t i;
    const json_t *result;
    json_array_foreach (gg_test_json(run->json, "results"), i, result) {
        char *tensors = json_dumps(gg_test_json(result, "tensors"), 0);
        gg_strings_add(gg_test_arena(), &lines,
                       gg_format(gg_test_arena(), "%s %s %s", gg_test_text(result, "case"),
                                 gg_test_text(result, "status"), tensors));
        free(tensors);
    }
    return gg_strings_join(gg_test_arena(), &lines, "\n");
}

Test(fuzz, every_operator_gets_valid_cases_and_cpu_passes_them) {
    gg_test_run run = FUZZ("--cases", "1500");
    GG_ASSERT_EXIT(run, 0);
    GG_ASSERT_LACKS(run.out, "could be drawn");
    cr_assert_eq(json_array_size(gg_test_json(run.json, "results")), 1500);
    cr_assert_eq(files_in("out/found").count, 0);
    const char *name;
    const json_t *series;
    json_object_foreach (gg_test_json(run.json, "fuzz.coverage"), name, series)
        cr_expect_geq(gg_test_number(series, "cases"), 3, "%s", name);
    cr_assert(
        json_object_get(gg_test_json(run.json, "fuzz.coverage"), "com.microsoft.MatMulNBits"));
}

Test(fuzz, graphs_are_valid_and_cpu_passes_them) {
    gg_test_run run = FUZZ("--graphs", "--cases", "200");
    GG_ASSERT_EXIT(run, 0);
    cr_assert_gt(gg_test_number(run.json, "fuzz.coverage.graph.judged"), 190);
}

Test(fuzz, a_seed_gives_the_same_cases_on_any_number_of_jobs_and_shards) {
    gg_test_run one = FUZZ("--cases", "61", "--seed", "5");
    gg_test_run two = FUZZ("--cases", "61", "--seed", "5", "-j", "3");
    cr_assert_str_eq(fingerprint(&one), fingerprint(&two));
    GG_GRADGATE("fuzz", "--cases", "61", "--seed", "5", "--shard", "1/2", "--out", "parts/1");
    GG_GRADGATE("fuzz", "--cases", "61", "--seed", "5", "--shard", "2/2", "--out", "parts/2");
    gg_test_run merged = GG_GRADGATE("report", "parts", "--out", "merged");
    GG_ASSERT_EXIT(merged, 0);
    cr_assert_str_eq(fingerprint(&one), fingerprint(&merged));
    GG_ASSERT_HAS(merged.out, "searched    61 cases");
    gg_test_run other = FUZZ("--cases", "61", "--seed", "6");
    cr_assert_str_neq(fingerprint(&one), fingerprint(&other));

    GG_GRADGATE("fuzz", "--cases", "61", "--seed", "6", "--shard", "2/2", "--out", "parts/2");
    merged = GG_GRADGATE("report", "parts", "--out", "merged");
    GG_ASSERT_EXIT(merged, 2);
}

Test(fuzz, the_cases_of_an_operator_do_not_depend_on_the_others) {
    FUZZ("--op", "Gemm", "--cases", "3", "--keep");
    const char *alone = gg_test_read("out/cases/fuzz_Gemm_3.yaml");
    FUZZ("--op", "Gemm", "--op", "Reduce*", "--cases", "40", "--keep");
    cr_assert_str_eq(gg_test_read("out/cases/fuzz_Gemm_3.yaml"), alone);
}

Test(fuzz, a_failure_is_shrunk_to_a_case_that_fails_alone_and_says_what_it_needs) {
    const char *backend = "faulty:fault=tile_remainder";
    gg_test_run run = FUZZ("-b", backend, "--op", "MatMul", "--dtype", "float32", "--cases", "500");
    GG_ASSERT_EXIT(run, 1);
    const json_t *failure = first_failure(&run);
    ASSERT_TEXT(failure, "cause", "MatMul forward");
    ASSERT_TEXT(failure, "needs", "only with depth = 64");
    ASSERT_TEXT(failure, "found", "out/found/MatMul_forward_depth_64.yaml");
    GG_ASSERT_HAS(run.out, "only with depth = 64");
    cr_assert_eq(files_in("out/found").count, 1);
    GG_ASSERT_HAS(gg_test_read(gg_test_text(failure, "found")), "A: {shape: [1, 64]}");

    gg_test_run again = GG_GRADGATE("run", "out/found", "-b", backend);
    assert_culprit(first_result(&again), "MatMul", "forward");
    again = GG_GRADGATE("run", "out/found", "-b", "cpu");
    GG_ASSERT_EXIT(again, 0);
    again = gg_test_program((const char *[]){"sh", "-c", gg_test_text(failure, "repro"), NULL});
    GG_ASSERT_EXIT(again, 1);
    GG_ASSERT_HAS(again.out, gg_test_text(failure, "culprit.message"));
}

Test(fuzz, few_values_are_written_out) {
    gg_test_run run =
        FUZZ("-b", "faulty:fault=nan_swallowed_by_clamp", "--op", "Erf", "--cases", "150");
    cr_assert_eq(files_in("out/found").count, 1);
    GG_ASSERT_HAS(gg_test_read(gg_test_text(first_failure(&run), "found")), "{values: [.nan]}");
}

Test(fuzz, a_graph_is_cut_down_to_its_wrong_node) {
    gg_test_run run = FUZZ("-b", "faulty:fault=scaled,op=Erf,factor=1.1", "--graphs", "--op", "Erf",
                           "--no-grad", "--cases", "12");
    GG_ASSERT_EXIT(run, 1);
    cr_assert_eq(files_in("out/found").count, 1);
    const char *found = gg_test_read(gg_test_text(first_failure(&run), "found"));
    GG_ASSERT_HAS(found, "  op: Erf\n");
    GG_ASSERT_LACKS(found, "  graph:");
}

Test(fuzz, two_bugs_of_one_kernel_are_two_causes) {
    gg_test_run run = FUZZ_NEG("lr", "--cases", "100");
    GG_ASSERT_EXIT(run, 1);
    GG_ASSERT_HAS(run.out, "only with last axis = 33 or more\n");
    GG_ASSERT_HAS(run.out, "only with rank = 4\n");
    cr_assert_eq(files_in("out/found").count, 2);
}

Test(fuzz, a_known_failure_covers_its_own_bug_under_any_seed_and_no_other) {
    gg_test_run run = FUZZ_NEG("r", "--cases", "60", "--write-expect", "known.yaml");
    GG_ASSERT_EXIT(run, 1);
    GG_ASSERT_HAS(gg_test_read("known.yaml"), "case: \"Neg_forward_rank_4\"");
    run = FUZZ_NEG("r", "--cases", "60", "--seed", "9", "--expect", "known.yaml");
    GG_ASSERT_EXIT(run, 0);
    GG_ASSERT_HAS(run.out, " xfail");

    gg_test_write("known.yaml", "- {case: Neg_forward_rank_4, reason: known}\n");
    run = FUZZ_NEG("lr", "--cases", "100", "--expect", "known.yaml");
    GG_ASSERT_EXIT(run, 1);
    ASSERT_TEXT(first_failure(&run), "needs", "only with last axis = 33 or more");
}

Test(fuzz, an_entry_for_a_whole_operator_lets_its_other_cases_pass) {
    gg_test_write("known.yaml", "- {case: fuzz_Neg, reason: known}\n");
    gg_test_run run = FUZZ_NEG("lr", "--cases", "60", "--expect", "known.yaml");
    GG_ASSERT_EXIT(run, 0);
    GG_ASSERT_HAS(run.out, " xfail");
}

Test(fuzz, a_failure_that_needs_earlier_cases_is_written_with_them) {
    gg_test_run run = FUZZ_NEG("s", "--cases", "60");
    GG_ASSERT_EXIT(run, 1);
    GG_ASSERT_HAS(gg_test_text(first_failure(&run), "needs"), "only after earlier cases");
    gg_test_run again =
        GG_GRADGATE("run", "out/found", "-b", plugin("corners", "bugs=s"), "-j", "1");
    GG_ASSERT_EXIT(again, 1);
}

Test(fuzz, a_crash_is_shrunk_too) {
    gg_test_run run = FUZZ("-b", "faulty:fault=crash", "--op", "Relu", "--cases", "6");
    GG_ASSERT_EXIT(run, 1);
    ASSERT_TEXT(first_failure(&run), "status", "crash");
    ASSERT_TEXT(first_failure(&run), "needs", "even in the plainest case");
}

Test(fuzz, a_new_search_removes_the_old_findings_and_nothing_else) {
    FUZZ_NEG("r", "--cases", "40");
    cr_assert_eq(files_in("out/found").count, 1);
    gg_test_write("out/found/mine.yaml", "name: mine\n");
    gg_test_run run = FUZZ_NEG("none", "--cases", "0x");
    GG_ASSERT_EXIT(run, 2);
    run = FUZZ_NEG("x", "--cases", "40");
    GG_ASSERT_EXIT(run, 0);
    cr_assert_eq(files_in("out/found").count, 1);
    cr_assert_str_eq(files_in("out/found").items[0], "mine.yaml");
    cr_assert_eq(files_in("out/cases").count, 0);
}

Test(fuzz, dtype_holds_for_every_case) {
    gg_test_run run = FUZZ("--dtype", "bfloat16", "--cases", "300");
    GG_ASSERT_EXIT(run, 0);
    size_t i;
    const json_t *result;
    json_array_foreach (gg_test_json(run.json, "results"), i, result)
        ASSERT_TEXT(result, "dtype", "bfloat16");
    run = FUZZ("--dtype", "float16", "--op", "BitwiseAnd");
    GG_ASSERT_EXIT(run, 2);
    GG_ASSERT_HAS(run.out, "no case of BitwiseAnd could be drawn");
}

Test(fuzz, time_ends_a_search_that_is_then_complete) {
    gg_test_run run = FUZZ("--op", "Relu", "--seconds", "0.5", "-j", "2");
    GG_ASSERT_EXIT(run, 0);
    cr_assert_null(gg_test_json(run.json, "incomplete"));
    cr_assert_eq(gg_test_number(run.json, "fuzz.coverage.Relu.cases"),
                 json_array_size(gg_test_json(run.json, "results")));
}

Test(fuzz, coverage_counts_only_what_the_backend_was_judged_on) {
    gg_test_run run =
        FUZZ("-b", plugin("corners", ""), "--op", "Neg", "--op", "Abs", "--cases", "200");
    GG_ASSERT_HAS(run.out, "nothing of Abs");
    cr_assert_eq(gg_test_number(run.json, "fuzz.coverage.Abs.pairs_judged"), 0);
    double judged = gg_test_number(run.json, "fuzz.coverage.Neg.pairs_judged");
    cr_assert(judged > 0 && judged < gg_test_number(run.json, "fuzz.coverage.Neg.pairs"));
}

Test(fuzz, wrong_usage_is_refused) {
    gg_test_run run = FUZZ("--op", "MatMull");
    GG_ASSERT_EXIT(run, 2);
    GG_ASSERT_HAS(run.err, "did you mean 'MatMul'");
    run = FUZZ("cases.yaml");
    GG_ASSERT_HAS(run.err, "takes no path");
    run = FUZZ("-b", "cpu", "-b", "faulty");
    GG_ASSERT_HAS(run.err, "one backend");
}
