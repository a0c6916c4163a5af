// No command loses a file, leaves a stale verdict, or takes more than the machine has.
#include "tests/cli/cli.h"

#include <stdlib.h>

static void write_cases(void) {
    write_net_and_neg();
}

TestSuite(nothing_lost, .init = write_cases, .timeout = 120);

#define GREEN "gradgate run two.yaml -b cpu"

Test(nothing_lost, a_run_that_ends_with_2_leaves_no_earlier_report) {
    static const char *const mistakes[] = {"run absent.yaml --out o",
                                           "run two.yaml -b absent --out o",
                                           "run --bogus --out o",
                                           "run two.yaml --seeds x --out o",
                                           "run two.yaml --shard 3/2 --out o",
                                           "run two.yaml --expect absent.yaml --out o",
                                           "fuzz two.yaml --out o",
                                           "mutate two.yaml --min-score 7 --out o",
                                           "report absent --out o"};
    for (int i = 0; i < GG_COUNT(mistakes); i++) {
        GG_ASSERT_EXIT(shell(GREEN " --out o"), 0);
        GG_ASSERT_EXIT(shell(gg_format(gg_test_arena(), "gradgate %s", mistakes[i])), 2);
        cr_assert_str_empty(shell("ls o").out, "%s", mistakes[i]);
    }
    GG_ASSERT_EXIT(shell("gradgate run absent.yaml --out new; test ! -e new"), 0);
}

Test(nothing_lost, nor_do_ranks_or_a_merge_in_place) {
    static const char ranks[] = "for i in 0 1; do CIRCLE_NODE_INDEX=$i CIRCLE_NODE_TOTAL=2 "
                                "gradgate run %s -b cpu --shard auto --out o; done; "
                                "gradgate report o --out merged";
    GG_ASSERT_EXIT(shell(gg_format(gg_test_arena(), ranks, "two.yaml")), 0);
    GG_ASSERT_EXIT(shell(gg_format(gg_test_arena(), ranks, "absent.yaml")), 2);
    GG_ASSERT_EXIT(shell(GREEN " --out all/a && gradgate report all --out all"), 0);
    GG_ASSERT_EXIT(shell("echo damaged >all/a/results.json; gradgate report all --out all"), 2);
    cr_assert_str_eq(shell("ls all").out, "a\n");
}

Test(nothing_lost, no_command_writes_over_its_input) {
    shell("echo '- {rtol: auto}' >rules.yaml; ln -s two.yaml link.yaml; " GREEN
          " -k net --out a; " GREEN " -k neg --out b; gradgate export two.yaml -k neg --out rec; "
          "gradgate export two.yaml -k net --inference --out net.onnx");
    static const char sums[] = "cksum *.yaml *.onnx [ab]/* rec/*.onnx rec/*/*";
    static const char *const commands[] = {
        "calibrate two.yaml --out two.yaml",
        "calibrate two.yaml --out link.yaml",
        "calibrate two.yaml --arithmetic --tolerances rules.yaml --out ./rules.yaml",
        "calibrate net.onnx --seeds 1 --out net.onnx",
        "run two.yaml --write-expect two.yaml",
        "export rec --out rec",
        "export net.onnx --gradient-graph --out net.onnx",
        "export net.onnx --inference --out net.onnx",
        "shrink rec -b faulty:fault=scaled,op=Neg --out rec",
        "report b --baseline a/results.json --out a",
        "report b --baseline a --out a/",
        "report a b --out a"};
    const char *before = shell(sums).out;
    for (int i = 0; i < GG_COUNT(commands); i++) {
        GG_ASSERT_EXIT(shell(gg_format(gg_test_arena(), "gradgate %s", commands[i])), 2);
        cr_assert_str_eq(shell(sums).out, before, "%s", commands[i]);
    }
    GG_ASSERT_EXIT(shell("gradgate report a --baseline a/results.json --out c && "
                         "gradgate report a --baseline c --out a && gradgate report a --out a"),
                   0);
}

static const char beside_a_run[] =
    "gradgate run two.yaml -k net -b faulty:fault=hang,op=Tanh %s &\n"
    "until [ -f %s/index.html ]; do kill -0 $! || exit 99; sleep 0.05; done\n" GREEN
    " %s; status=$?; kill $!; wait; exit $status";

Test(nothing_lost, two_runs_do_not_share_a_folder) {
    gg_test_run run = shell(gg_format(gg_test_arena(), beside_a_run, "--out o", "o", "--out o"));
    GG_ASSERT_EXIT(run, 2);
    GG_ASSERT_HAS(run.err, "o: another gradgate is writing its report there");
    GG_ASSERT_HAS(gg_test_read("o/results.json"), "stopped by SIGTERM");
    run = shell(gg_format(gg_test_arena(), beside_a_run, "", "gradgate-report", ""));
    GG_ASSERT_EXIT(run, 0);
    GG_ASSERT_HAS(run.out, "report: gradgate-report-2/index.html");
}

Test(nothing_lost, shards_may_follow_each_other_in_one_folder) {
    for (int again = 0; again < 2; again++) {
        gg_test_run run =
            shell("for i in 1 2; do " GREEN " --shard $i/2 --out o; done; gradgate report o");
        GG_ASSERT_EXIT(run, 0);
        cr_assert_eq(json_array_size(gg_test_json(run.json, "results")), 2);
    }
    GG_ASSERT_EXIT(shell(GREEN " --out o && gradgate report o"), 0);
}

Test(nothing_lost, output_that_cannot_be_written_is_an_error) {
    static const char *const commands[] = {
        "calibrate two.yaml --seeds 1", "list two.yaml", "backends -b cpu",
        "run two.yaml -b cpu",          "--help",        "--version"};
    for (int i = 0; i < GG_COUNT(commands); i++) {
        gg_test_run run = shell(gg_format(gg_test_arena(), "gradgate %s >/dev/full", commands[i]));
        GG_ASSERT_EXIT(run, 2);
        GG_ASSERT_HAS(run.err, "standard output: cannot be written");
    }
}

Test(nothing_lost, an_export_that_does_not_fit_leaves_no_part) {
    gg_test_write("big.yaml", "{name: big, op: Neg, inputs: {x: {shape: [9000]}}}");
    gg_test_run run = shell("ulimit -f 8; gradgate export big.yaml --out rec");
    GG_ASSERT_EXIT(run, 2);
    GG_ASSERT_HAS(run.err, "input_0.pb: cannot be written: File too large");
    cr_assert_str_empty(shell("find rec -type f").out);
}

// The program and its child hold a lock, which the script then waits for.
Test(nothing_lost, after_sigkill_nothing_of_a_backend_lives_on) {
    gg_test_write("busy", "#!/bin/sh\necho ok >&3\nread -r _\nexec 9>held\nflock 9\n"
                          "sleep 600 &\n: >started\nwait\n");
    GG_ASSERT_EXIT(shell("chmod +x busy; gradgate run two.yaml -b exec:cmd=./busy &\n"
                         "until [ -f started ]; do kill -0 $! || exit 99; sleep 0.05; done\n"
                         "kill -KILL $!; flock -w 60 held true"),
                   0);
}

Test(nothing_lost, the_memory_estimate_heeds_ulimit) {
#ifdef __SANITIZE_ADDRESS__
    cr_skip_test("ASan reserves terabytes of addresses");
#endif
    gg_test_write("big.yaml", "{name: big, op: Mul, requires_grad: [],\n"
                              " inputs: {a: {shape: [11000, 1]}, b: {shape: [11000]}}}");
    static const char *const limits[] = {"-v", "-d"};
    for (int i = 0; i < GG_COUNT(limits); i++) {
        gg_test_run run = shell(gg_format(
            gg_test_arena(), "ulimit %s 700000; gradgate run big.yaml -b reference", limits[i]));
        GG_ASSERT_EXIT(run, 2);
        GG_ASSERT_HAS(run.err, "bytes of memory are over the limit");
    }
}

static gg_test_run run_loop(const char *limit, const char *condition) {
    gg_test_write(
        "loop.yaml",
        gg_format(gg_test_arena(),
                  "name: loop\n"
                  "inputs: {go: {dtype: bool, values: 1}, x: {shape: [2000]}, zero: {values: 0}}\n"
                  "parameters: {one: {values: 1}, limit: {values: %s}}\n"
                  "requires_grad: []\n"
                  "graph:\n"
                  "  - op: Loop\n"
                  "    inputs: [\"\", go, x, zero]\n"
                  "    outputs: [y, count]\n"
                  "    attributes:\n"
                  "      body:\n"
                  "        inputs: [trip, going, h, n]\n"
                  "        outputs: [more, next, m]\n"
                  "        graph:\n"
                  "          - {op: Sin, inputs: [h], outputs: [next]}\n"
                  "          - {op: Add, inputs: [n, one], outputs: [m]}\n"
                  "          - {outputs: [more], %s}\n",
                  limit, condition));
    return shell("gradgate run loop.yaml -b reference --dump d");
}

// Only the rehearsal can say that a condition stays true.
Test(nothing_lost, an_endless_loop_is_refused_without_being_unrolled) {
    gg_test_run run = run_loop("0", "op: Identity, inputs: [going]");
    GG_ASSERT_EXIT(run, 2);
    GG_ASSERT_HAS(run.err, "its condition stays true: 100001 trips of one loop are over the limit");
    setenv("GRADGATE_MAX_TRIPS", "300", 1);
    GG_ASSERT_HAS(run_loop("301", "op: Less, inputs: [m, limit]").err, "301 trips of one loop");
    GG_ASSERT_EXIT(run_loop("300", "op: Less, inputs: [m, limit]"), 0);
}
