// --shard, and merging with gradgate report.
#include "tests/cli/gate.h"

#include <stdlib.h>

#define WRONG_TANH "faulty:fault=scaled,op=Tanh"

static void assert_same_results(const gg_test_run *whole, const gg_test_run *merged) {
    json_t *expected = json_object_get(whole->json, "results"),
           *actual = json_object_get(merged->json, "results");
    for (size_t i = 0; i < json_array_size(expected); i++) {
        json_object_del(json_array_get(expected, i), "seconds");
        json_object_del(json_array_get(actual, i), "seconds");
        json_object_del(json_array_get(expected, i), "backend_seconds");
        json_object_del(json_array_get(actual, i), "backend_seconds");
    }
    cr_assert(json_equal(expected, actual), "%s%s", merged->out, merged->err);
    cr_assert_str_eq(gg_test_text(gg_test_result(merged, "tanh"), "culprit.op"), "Tanh");
    cr_assert_null(json_object_get(merged->json, "incomplete"));
    GG_ASSERT_EXIT(*merged, 1);
}

static gg_test_run run_shard(const char *part, const char *out) {
    return GG_GRADGATE("run", gg_gate_cases(), "-b", WRONG_TANH, "-b", "cpu", "--shard", part,
                       "--out", out);
}

Test(shards, three_merge_to_one_run_in_any_order) {
    gg_test_run whole = GG_GRADGATE("run", gg_gate_cases(), "-b", WRONG_TANH, "-b", "cpu");
    const char *parts[] = {"1/3", "2/3", "3/3"}, *folders[] = {"a", "b", "c"};
    for (int i = 0; i < 3; i++)
        cr_assert(gg_test_json(run_shard(parts[i], folders[i]).json, "results.0"));
    gg_test_run merged = GG_GRADGATE("report", "c", "a/results.json", "b", "--out", "all");
    assert_same_results(&whole, &merged);
    GG_ASSERT_HAS(gg_test_text(merged.json, "runs.0.command"), "--shard 3/3");
    cr_assert_str_eq(gg_test_text(merged.json, "results.0.backend_version"),
                     gg_test_text(whole.json, "backends.0.version"));
    cr_assert_eq(gg_test_number(merged.json, "results.0.threads"), 1);
}

Test(shards, two_ranks_of_mpirun_merge_to_one_run) {
    const char *mpirun = gg_test_tool("mpirun.openmpi");
    gg_test_run whole = GG_GRADGATE("run", gg_gate_cases(), "-b", WRONG_TANH);
    gg_test_run ranks = gg_test_program((const char *[]){mpirun,
                                                         "--allow-run-as-root",
                                                         "--oversubscribe",
                                                         "--mca",
                                                         "oob_tcp_if_include",
                                                         "lo",
                                                         "--mca",
                                                         "plm",
                                                         "isolated",
                                                         "-n",
                                                         "2",
                                                         GG_BUILD_DIR "/gradgate",
                                                         "run",
                                                         gg_gate_cases(),
                                                         "-b",
                                                         WRONG_TANH,
                                                         "--shard",
                                                         "auto",
                                                         "--out",
                                                         "ranks",
                                                         NULL});
    GG_ASSERT_EXIT(ranks, 1);
    for (int again = 0; again < 2; again++) {
        gg_test_run merged = GG_GRADGATE("report", "ranks", "--out", "ranks");
        assert_same_results(&whole, &merged);
    }
}

Test(shards, one_that_is_missing_doubled_or_of_another_run_is_an_error) {
    GG_GRADGATE("run", gg_gate_cases(), "-b", "cpu", "--shard", "1/2", "--out", "a");
    GG_GRADGATE("run", gg_gate_cases(), "-b", "cpu", "--shard", "2/2", "--out", "b", "--seed", "5");
    gg_test_run missing = GG_GRADGATE("report", "a");
    GG_ASSERT_EXIT(missing, 2);
    GG_ASSERT_HAS(missing.err, "shard 2/2 is missing");
    GG_ASSERT_HAS(gg_test_read("gradgate-report/summary.md"), "gradgate: incomplete");
    gg_test_run doubled = GG_GRADGATE("report", "a", "a");
    GG_ASSERT_EXIT(doubled, 2);
    GG_ASSERT_HAS(doubled.err, "shard 1/2 comes twice");
    gg_test_run mixed = GG_GRADGATE("report", "a", "b");
    GG_ASSERT_EXIT(mixed, 2);
    GG_ASSERT_HAS(mixed.err, "the same cases, backends and seeds");
}

Test(shards, one_with_no_cases_is_no_error_but_is_no_pass_either) {
    const char *cases = gg_gate_cases();
    gg_test_run empty =
        GG_GRADGATE("run", cases, "-k", "tanh", "-b", "cpu", "--shard", "2/2", "--out", "b");
    GG_ASSERT_EXIT(empty, 0);
    cr_assert_eq(GG_GRADGATE("report", "b").status, 2);
    GG_GRADGATE("run", cases, "-k", "tanh", "-b", "cpu", "--shard", "1/2", "--out", "a");
    cr_assert_eq(GG_GRADGATE("report", "a", "b").status, 0);
}

Test(shards, a_dear_case_gets_a_shard_to_itself) {
    const char *path =
        gg_test_write("sizes.yaml", "name: exp\nop: Exp\ndims: {n: [1, 2, 40000, 3]}\n"
                                    "inputs: {x: {shape: [n]}}\n");
    gg_test_run first = GG_GRADGATE("run", path, "-b", "cpu", "--shard", "1/2");
    cr_assert_eq(json_array_size(gg_test_json(first.json, "results")), 1);
    gg_test_result(&first, "exp[n=40000]");
}

Test(shards, auto_reads_the_rank_and_refuses_nonsense) {
    const char *cases = gg_gate_cases();
    clearenv();
    GG_ASSERT_HAS(GG_GRADGATE("run", cases, "--shard", "auto").err, "found no rank");
    GG_ASSERT_HAS(GG_GRADGATE("run", cases, "--shard", "0/2").err, "not '0/2'");
    setenv("CI_NODE_TOTAL", "3", 1);
    setenv("CI_NODE_INDEX", "4", 1);
    GG_ASSERT_HAS(GG_GRADGATE("run", cases, "--shard", "auto").err, "CI_NODE_INDEX is '4'");
    setenv("CI_NODE_INDEX", "3", 1);
    gg_test_run gitlab = GG_GRADGATE("run", cases, "-b", "cpu", "--shard", "auto");
    cr_assert_eq(gg_test_number(gitlab.json, "shard.index"), 3);
    setenv("SLURM_PROCID", "1", 1);
    setenv("SLURM_NTASKS", "4", 1);
    GG_ASSERT_HAS(GG_GRADGATE("run", cases, "-b", "cpu", "--shard", "auto").out,
                  "shard-2-of-4/index.html");
}

Test(shards, a_damaged_results_file_is_refused_with_the_cause) {
    static const char *const samples[][2] = {
        {"", "the file is empty"},
        {"{\"format\": 1, \"results\": [{", "bad.json:1: not valid JSON"},
        {"[]", "not a results file"},
        {"{\"format\": 2, \"results\": []}", "it has format 2"},
        {"{\"format\": 1}", "`results` is missing"},
        {"{\"format\": 1, \"results\": [{\"case\": 3}]}", "result 1: `case` is not a text"},
        {"{\"format\": 1, \"results\": [{\"case\": \"a\", \"backend\": \"b\", \"dtype\": "
         "\"float32\", \"seed\": 0, \"status\": \"fine\"}]}",
         "'fine' is not a status"},
        {"{\"format\": 1, \"results\": [], \"shard\": {\"index\": 1, \"count\": 1, \"plan\": \"\", "
         "\"positions\": [0]}}",
         "it ran 1 results, but the file has 0"},
    };
    for (int i = 0; i < GG_COUNT(samples); i++) {
        gg_test_run run = GG_GRADGATE("report", gg_test_write("bad.json", samples[i][0]));
        GG_ASSERT_EXIT(run, 2);
        GG_ASSERT_HAS(run.err, samples[i][1]);
    }
}
