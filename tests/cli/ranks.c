// Data-parallel training, in processes that mpirun starts.
#include "tests/cli/training.h"

#include <stdlib.h>

// The last batch has one row, so one rank has none.
static const char *const model = "inputs: {x: {shape: [7, 3]}}\n"
                                 "parameters: {w: {shape: [3]}}\n"
                                 "loss: {type: mse}\n" MODED_GRAPH;

static const char *block(const char *more) {
    return gg_format(gg_test_arena(),
                     "epochs: 2, batch: 3, accumulate: 2, optimizer: {type: sgd, lr: 0.1}, %s",
                     more);
}

static void need_mpi(void) {
    gg_test_tool("mpirun");
    if (!gg_is_file(GG_BUILD_DIR "/gradgate-rank"))
        cr_skip_test("this build has no Open MPI");
}

Test(ranks, two_end_where_one_reference_process_does, .init = need_mpi) {
    const gg_tensor *whole = dumped(trained(model, block(""), "reference"), "param/w");
    const char *ways[] = {"ranks: 2", "ranks: 2, allreduce: each_batch"};
    for (int i = 0; i < GG_COUNT(ways); i++) {
        json_t *result = trained(model, block(ways[i]), "cpu");
        assert_values(dumped(result, "param/w"), whole->real, whole->count, 1e-6);
        cr_assert_not(gg_test_json(result, "warnings"));
        cr_assert_not(gg_test_json(result, "fallback.all_reduce"));
    }
}

// The other rank is then waiting for it, in the all-reduce.
Test(ranks, one_that_dies_is_a_crash, .init = need_mpi) {
    gg_test_run run = train(model, block("ranks: 2"), plugin("trainer", "mode=dies"));
    GG_ASSERT_EXIT(run, 1);
    ASSERT_TEXT(first_result(&run), "status", "crash");
    ASSERT_TEXT(first_result(&run), "culprit.op", "all_reduce");
}

Test(ranks, must_hold_the_same_bits, .init = need_mpi) {
    gg_test_run run = train(model, block("ranks: 2"), plugin("trainer", "mode=drifts"));
    assert_culprit(first_result(&run), "w", "optimizer");
    GG_ASSERT_HAS(run.out, "the ranks must hold the same bits");
}

Test(ranks, a_sum_for_a_mean_is_the_loops_fault, .init = need_mpi) {
    gg_test_run run = train(model, block("ranks: 2"), "faulty:fault=all_reduce_sum_not_mean");
    assert_culprit(first_result(&run), "w", "training_loop");
}

Test(ranks, are_skipped_without_mpirun) {
    setenv("PATH", gg_test_folder(), 1);
    gg_test_run run = train(model, block("ranks: 2"), "cpu");
    ASSERT_TEXT(first_result(&run), "status", "skipped");
    GG_ASSERT_HAS(gg_test_text(first_result(&run), "message"), "Open MPI");
}

// The program notes each address that mpirun listens on, as /proc/net spells it.
static void assert_on_loopback(const char *start) {
    gg_test_write("ranks.yaml",
                  "{name: net, inputs: {x: {shape: [4, 3]}}, parameters: {w: {shape: [3]}},\n"
                  " graph: [{op: Mul, inputs: [x, w], outputs: [y]}], loss: {type: sum},\n"
                  " train: {steps: 2, batch: 4, ranks: 2, optimizer: {type: sgd}}}\n");
    gg_test_write(
        "spy",
        "#!/bin/sh\nlauncher=$(cut -d' ' -f4 /proc/$PPID/stat)\n"
        "for n in $(ls -l /proc/$launcher/fd | sed -n 's/.*socket:.\\([0-9]*\\)./\\1/p'); do\n"
        "    cat /proc/net/tcp* | awk -v n=$n '$10 == n && $4 == \"0A\" {print $2}'\n"
        "done >>addresses\necho ok >&3\n"
        "while read -r _; do echo unsupported no >&3; done\n");
    gg_test_run run = shell(gg_format(gg_test_arena(), "%s run ranks.yaml -b cpu", start));
    GG_ASSERT_EXIT(run, 0);
    ASSERT_TEXT(first_result(&run), "status", "pass");
    cr_assert_str_empty(run.err);
    shell(gg_format(gg_test_arena(), "chmod +x spy; %s run ranks.yaml -b exec:cmd=./spy", start));
    cr_assert_str_not_empty(gg_test_read("addresses"));
    cr_assert_str_empty(shell("grep -Ev '^(0*FFFF0000)?0100007F:|^0*1000000:' addresses").out);
}

Test(ranks, mpirun_listens_only_on_the_loopback, .init = need_mpi) {
    assert_on_loopback("gradgate");
}

Test(ranks, they_run_so_under_open_mpi_5_too, .init = need_mpi) {
    if (!gg_is_file(GG_BUILD_DIR "/tests/openmpi5/gradgate-rank"))
        cr_skip_test("scripts/fetch-openmpi5 has not run");
    GG_ASSERT_EXIT(shell("cp \"$0/gradgate\" \"$0/tests/openmpi5/gradgate-rank\" . && "
                         "ln -s \"$0/plugins\" \"$0/preload\" \"$0/tolerances\" \"$0/cases\" ."),
                   0);
    assert_on_loopback("PATH=\"$0/openmpi5/bin:$PATH\" ./gradgate");
}
