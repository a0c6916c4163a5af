// No result depends on the machine, and a case that the machine cannot hold is refused.
#include "tests/cli/cli.h"

#include <stdlib.h>

// Its products, its convolution and its elementary functions are each worth several threads.
static const char network[] = "name: network\n"
                              "inputs: {x: {shape: [2, 16, 24, 24]}}\n"
                              "parameters:\n"
                              "  k: {shape: [64, 16, 3, 3], fill: {normal: [0, 0.1]}}\n"
                              "  w: {shape: [22, 45]}\n"
                              "graph:\n"
                              "  - {op: Conv, inputs: [x, k], outputs: [c]}\n"
                              "  - {op: Erf, inputs: [c], outputs: [e]}\n"
                              "  - {op: MatMul, inputs: [e, w], outputs: [m]}\n"
                              "  - {op: Softmax, inputs: [m], outputs: [y]}\n"
                              "outputs: [y]\n";

static void dump_reference(const char *isa, const char *threads, const char *folder) {
    setenv("GRADGATE_ISA", isa, 1);
    gg_test_run run = GG_GRADGATE("run", gg_test_write("network.yaml", network), "-b", "reference",
                                  "--threads", threads, "--dump", folder);
    GG_ASSERT_EXIT(run, 0);
    gg_test_tensor(first_result(&run), "grad/k");
}

Test(machine, the_reference_gives_the_same_bits_on_each_instruction_set_and_thread_count) {
    dump_reference("portable", "1", "plain");
    for (const char *count = "1237"; *count; count++) {
        dump_reference(*count == '3' ? "avx2" : "", (char[]){*count, 0}, "fast");
        gg_test_run diff = gg_test_program((const char *[]){"diff", "-r", "plain", "fast", NULL});
        GG_ASSERT_EXIT(diff, 0);
    }
}

// With no matrix product, since OpenBLAS's bits depend on its threads.
Test(machine, the_verdict_is_the_same_on_each_instruction_set_and_thread_count) {
    const char *path = gg_test_write(
        "c.yaml",
        "{name: c, inputs: {x: {shape: [300, 250]}, b: {shape: [250]}}, graph: ["
        "{op: Add, inputs: [x, b], outputs: [s]}, {op: Softmax, inputs: [s], outputs: [p]},"
        "{op: ReduceSum, inputs: [x], outputs: [total]},"
        "{op: Mul, inputs: [p, total], outputs: [y]}]}");
    gg_test_run runs[2];
    for (int i = 0; i < 2; i++) {
        setenv("GRADGATE_ISA", i ? "" : "portable", 1);
        runs[i] =
            GG_GRADGATE("run", path, "-b", "cpu", "--dtype", "float16", "--threads", i ? "3" : "1");
        GG_ASSERT_EXIT(runs[i], 0);
    }
    cr_assert(json_equal(gg_test_json(runs[0].json, "results.0.tensors"),
                         gg_test_json(runs[1].json, "results.0.tensors")));
}

static const char outer_product[] =
    "- {name: outer, op: Mul, inputs: {a: {shape: [2048, 1]}, b: {shape: [1024]}}}\n";

Test(machine, a_case_that_cannot_fit_is_refused_with_its_size) {
    setenv("GRADGATE_MAX_MEMORY", "20000000", 1);
    gg_test_run run = GG_GRADGATE("run", gg_test_write("c.yaml", outer_product), "-b", "cpu");
    GG_ASSERT_EXIT(run, 2);
    GG_ASSERT_HAS(gg_test_text(first_result(&run), "message"), "it needs about 0.1");
    GG_ASSERT_HAS(gg_test_text(first_result(&run), "message"), "GRADGATE_MAX_MEMORY");
}

Test(machine, inputs_that_cannot_fit_together_are_not_drawn) {
    setenv("GRADGATE_MAX_MEMORY", "10000000000", 1);
    const char *path = gg_test_write(
        "c.yaml",
        "{name: c, op: Add, inputs: {a: {shape: [1073741824]}, b: {shape: [1073741824]}}}");
    gg_test_run run = GG_GRADGATE("run", path, "-b", "cpu");
    GG_ASSERT_EXIT(run, 2);
    GG_ASSERT_HAS(gg_test_text(first_result(&run), "message"), "alone need 16 GiB");
}

Test(machine, jobs_that_fit_only_one_at_a_time_all_run) {
    setenv("GRADGATE_MAX_MEMORY", "70000000", 1);
    gg_test_run run = GG_GRADGATE("run", gg_test_write("c.yaml", outer_product), "-b", "reference",
                                  "--seeds", "4", "-j", "4");
    GG_ASSERT_EXIT(run, 0);
    ASSERT_TEXT(run.json, "results.3.status", "pass");
}
