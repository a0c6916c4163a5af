// Names stay text wherever they go, and files stay where they belong.
#include "tests/cli/cli.h"

// The case's name has markup, quotes, what a shell expands, a path and a terminal's escapes.
static const char cases[] =
    "name: \"../</script><img src=x>'\\\"$(touch a) `touch b` \\e[2J\\n\\u202e]]>&|\"\n"
    "inputs: {\"../../x\\e]0;\": {shape: [7]}}\n"
    "graph: [{op: Relu, name: \"</td>\\a\", inputs: [\"../../x\\e]0;\"], outputs: [\"..\"]}]\n";
static const char file[] = "in/caf\xe9 \x9b$x'.yaml";

static gg_test_run failing_run(void) {
    gg_test_write(file, cases);
    gg_test_run run = GG_GRADGATE("run", "in", "-b", plugin("unruly", "mode=wrong"), "--dump",
                                  "dump", "--write-expect", "known.yaml");
    GG_ASSERT_EXIT(run, 1);
    return run;
}

Test(names, none_drives_the_terminal) {
    gg_test_run runs[] = {failing_run(), GG_GRADGATE("list", "in"),
                          GG_GRADGATE("run", "in", "--tolerances", file)};
    for (int i = 0; i < GG_COUNT(runs); i++) {
        const char *shown = gg_format(gg_test_arena(), "%s%s", runs[i].out, runs[i].err);
        cr_assert_null(strpbrk(shown, "\x1b\a\x9b\xe9"), "%s", shown);
        GG_ASSERT_LACKS(shown, "\u202e");
        GG_ASSERT_HAS(shown, i < 2 ? "\\x1b[2J" : "caf\\xe9");
    }
}

Test(names, the_repro_line_runs_in_a_shell) {
    gg_test_run run = failing_run();
    const char *repro = gg_test_text(first_result(&run), "repro");
    GG_ASSERT_HAS(run.out, repro);
    gg_test_run again = gg_test_program((const char *[]){"sh", "-c", repro, NULL});
    GG_ASSERT_EXIT(again, 1);
    ASSERT_TEXT(first_result(&again), "message", gg_test_text(first_result(&run), "message"));
    cr_assert(!gg_is_file(gg_test_path("a")) && !gg_is_file(gg_test_path("b")));
}

Test(names, a_known_failure_reads_back) {
    failing_run();
    gg_test_run run =
        GG_GRADGATE("run", "in", "-b", plugin("unruly", "mode=wrong"), "--expect", "known.yaml");
    ASSERT_TEXT(first_result(&run), "status", "xfail");
}

Test(names, files_are_written_only_where_the_command_line_says) {
    gg_test_write("gradgate-report/notes.txt", "mine");
    failing_run();
    gg_strings top;
    GG_ASSERT_OK(gg_folder_list(gg_test_arena(), gg_test_folder(), &top));
    cr_assert_str_eq(gg_strings_join(gg_test_arena(), &top, " "),
                     "dump gradgate-report in known.yaml");
    cr_assert_str_eq(gg_test_read("gradgate-report/notes.txt"), "mine");
    gg_test_run found = gg_test_program((const char *[]){"find", "dump", "-type", "f", NULL});
    GG_ASSERT_HAS(found.out, "/input/..%2F..%2Fx%1B%5D0%3B.npy\n");
    GG_ASSERT_HAS(found.out, "/output/%2E%2E.npy\n");
}

Test(names, long_ones_that_differ_at_the_end_get_a_folder_each) {
    gg_test_write("c.yaml", gg_format(gg_test_arena(),
                                      "{name: n%0300d, op: Neg, dims: {n: [1, 2]}, inputs: {x: "
                                      "{shape: [n]}}}",
                                      0));
    gg_test_run run = GG_GRADGATE("run", "c.yaml", "-b", "cpu", "--dump", "dump");
    cr_assert_str_neq(gg_test_text(run.json, "results.0.dump"),
                      gg_test_text(run.json, "results.1.dump"));
    gg_test_run exported = GG_GRADGATE("export", "c.yaml", "--out", "recorded");
    GG_ASSERT_EXIT(exported, 0);
}

Test(names, a_new_recording_deletes_only_the_files_of_the_old_one) {
    gg_test_write("c.yaml", "{name: c, op: Neg, inputs: {x: {shape: [2]}}}");
    GG_GRADGATE("export", "c.yaml", "--out", "recorded");
    gg_test_write("recorded/test_data_set_0/throughput_1.pb", "mine");
    gg_test_write("recorded/test_data_set_0/input_7.pb", "stale");
    GG_GRADGATE("export", "c.yaml", "--out", "recorded");
    cr_assert(gg_is_file(gg_test_path("recorded/test_data_set_0/throughput_1.pb")));
    cr_assert(!gg_is_file(gg_test_path("recorded/test_data_set_0/input_7.pb")));
}
