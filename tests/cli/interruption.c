// What a run leaves when it is stopped half-way.
#include "tests/cli/gate.h"

#include <signal.h>

// Starts a run whose fifth case hangs, waits until the four before it have been saved, notes the
// workers, and sends the signal $1.
static const char stop_half_way[] = "\"$0\" run gate.yaml -j 1 -b faulty:fault=hang,op=Tanh &\n"
                                    "until grep -qs 'after 4 of 6' gradgate-report/index.html; do\n"
                                    "    kill -0 $! || exit 99; sleep 0.05\n"
                                    "done\n"
                                    "grep -ls \"^PPid:.$!$\" /proc/[0-9]*/status >workers\n"
                                    "kill -$1 $!; wait $!\n";

static void assert_incomplete(const gg_test_run *run, const char *cause) {
    GG_ASSERT_HAS(gg_test_text(run->json, "incomplete"), cause);
    GG_ASSERT_HAS(gg_test_read("gradgate-report/summary.md"), "## gradgate: incomplete");
    GG_ASSERT_HAS(gg_test_read("gradgate-report/junit.xml"), "<error message=\"incomplete: ");
    GG_ASSERT_HAS(gg_test_read("gradgate-report/index.html"), "(incomplete)");
    cr_assert_eq(GG_GRADGATE("report", "gradgate-report", "--out", "merged").status, 2);
}

static void assert_stopped(int signal, const char *cause) {
    gg_gate_cases();
    gg_test_run run =
        gg_test_program((const char *[]){"sh", "-c", stop_half_way, GG_BUILD_DIR "/gradgate",
                                         gg_format(gg_test_arena(), "%d", signal), NULL});
    GG_ASSERT_EXIT(run, 128 + signal);
    cr_assert_eq(json_array_size(gg_test_json(run.json, "results")), 4);
    assert_incomplete(&run, cause);
    char *workers = gg_format(gg_test_arena(), "%s", gg_test_read("workers"));
    const char *worker = strsep(&workers, "\n");
    cr_assert(*worker && !*workers);
    cr_assert(signal == SIGKILL || !gg_is_file(worker), "%s is still there", worker);
}

Test(interruption, ctrl_c_leaves_an_incomplete_report_and_no_worker, .timeout = 120) {
    assert_stopped(SIGINT, "stopped by SIGINT after 4 of 6 results");
}

Test(interruption, sigterm_does_too, .timeout = 120) {
    assert_stopped(SIGTERM, "stopped by SIGTERM after 4 of 6 results");
}

Test(interruption, sigkill_leaves_what_had_been_saved, .timeout = 120) {
    assert_stopped(SIGKILL, "had not ended after 4 of 6 results");
}

Test(interruption, what_a_backend_started_is_killed_too, .timeout = 120) {
    gg_gate_cases();
    gg_test_write("stuck", "#!/bin/sh\nexec 9>held\nflock 9\nsleep 600 &\n: >started\nwait\n");
    gg_test_run run = gg_test_program(
        (const char *[]){"sh", "-c",
                         "chmod +x stuck; \"$0\" run gate.yaml -b exec:cmd=./stuck &\n"
                         "until [ -f started ]; do kill -0 $! || exit 99; sleep 0.05; done\n"
                         "kill $!; wait $!; status=$?; flock held true; exit $status\n",
                         GG_BUILD_DIR "/gradgate", NULL});
    GG_ASSERT_EXIT(run, 128 + SIGTERM);
    assert_incomplete(&run, "stopped by SIGTERM");
}

// The backend notes its rank's process and never replies. The script ends when that process has.
Test(interruption, ranks_that_hang_end_with_the_run, .timeout = 120) {
    gg_test_tool("mpirun");
    gg_test_write("ranks.yaml",
                  "{name: net, inputs: {x: {shape: [4, 3]}}, parameters: {w: {shape: [3]}},\n"
                  " graph: [{op: Mul, inputs: [x, w], outputs: [y]}], loss: {type: sum},\n"
                  " train: {steps: 2, batch: 4, ranks: 2, optimizer: {type: sgd}}}\n");
    gg_test_write("stuck", "#!/bin/sh\necho ok >&3\nread -r request || exit\n"
                           "echo $PPID >started\nwhile kill -0 $PPID; do sleep 0.05; done\n");
    gg_test_run run = gg_test_program((const char *[]){
        "sh", "-c",
        "chmod +x stuck; \"$0\" run ranks.yaml -b exec:cmd=./stuck &\n"
        "until [ -s started ]; do kill -0 $! || exit 99; sleep 0.05; done\n"
        "grep -q rank /proc/$(cat started)/comm; found=$?; kill -KILL $!\n"
        "while grep -qs '^State:.[^Z]' /proc/$(cat started)/status; do sleep 0.05; done\n"
        "exit $found",
        GG_BUILD_DIR "/gradgate", NULL});
    GG_ASSERT_EXIT(run, 0);
}

// The limit on a file's size stands in for a full disk. The reference needs no shared memory,
// which the limit would hit first.
static gg_test_run run_with_room(const char *blocks) {
    return gg_test_program((const char *[]){
        "sh", "-c", "ulimit -f $1; exec \"$0\" run gate.yaml -b reference --seeds 60",
        GG_BUILD_DIR "/gradgate", blocks, NULL});
}

Test(interruption, a_full_disk_leaves_the_last_report_that_fitted) {
    gg_gate_cases();
    gg_test_run run = run_with_room("256");
    GG_ASSERT_EXIT(run, 2);
    GG_ASSERT_HAS(run.err, "cannot be written");
    assert_incomplete(&run, "had not ended");
}

Test(interruption, a_full_disk_leaves_no_earlier_pass_standing) {
    cr_assert_eq(GG_GRADGATE("run", gg_gate_cases(), "-b", "reference").status, 0);
    cr_assert_eq(run_with_room("0").status, 2);
    cr_assert(!gg_is_file(gg_test_path("gradgate-report/results.json")));
    cr_assert(!gg_is_file(gg_test_path("gradgate-report/index.html")));
}
