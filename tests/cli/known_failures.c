// A known failure covers the failure that it was written for, and no other.
#include "tests/cli/cli.h"

#define SLIGHT " --plant backward:1.0001:act "
#define SOUND " -b faulty:fault=relu_threshold " // on these cases
#define KNOWN " --expect known.yaml "
#define WRITE " --write-expect known.yaml "

// The entry is for `faulty` under any options.
static void accept_a_slight_error(void) {
    write_net_and_neg();
    GG_ASSERT_EXIT(shell("gradgate run two.yaml --out base" SOUND SLIGHT WRITE), 1);
    shell("sed -i s/:fault=relu_threshold// known.yaml");
}

static gg_test_run run_with(const char *words) {
    return shell(gg_format(gg_test_arena(), "gradgate run two.yaml %s", words));
}

Test(known_failures, an_entry_has_the_status_the_culprit_and_the_error,
     .init = accept_a_slight_error) {
    GG_ASSERT_HAS(gg_test_read("known.yaml"), "- case: \"net\"\n  backend: \"faulty\"\n"
                                              "  dtype: float32\n  status: fail\n"
                                              "  culprit: \"Tanh backward\"\n  error: 0.0001\n");
    gg_test_run run = run_with(SOUND "--seeds 20" SLIGHT KNOWN);
    GG_ASSERT_EXIT(run, 0);
    ASSERT_TEXT(first_result(&run), "status", "xfail");
    GG_ASSERT_EXIT(run_with(SOUND "--plant backward:1.0003:act" KNOWN), 0);
}

static const char *const other_faults[][3] = {
    {SOUND "--plant backward:-50:act", "much worse than", "failing much worse"},
    {"-b faulty:fault=crash,op=MatMul", "another failure than", "newly failing"},
    {"-b faulty:fault=crash,op=Tanh,phase=backward", "another failure than", "failing otherwise"},
    {SOUND "--plant backward:1.0001:mm1", "another failure than", "newly failing"},
    {"-b faulty:fault=write_past_end,op=Tanh,phase=backward", "much worse", "failing much worse"},
};

Test(known_failures, another_failure_or_a_much_worse_one_is_red, .init = accept_a_slight_error) {
    for (int i = 0; i < GG_COUNT(other_faults); i++) {
        gg_test_run run = run_with(gg_format(gg_test_arena(), "%s" KNOWN, other_faults[i][0]));
        GG_ASSERT_EXIT(run, 1);
        GG_ASSERT_HAS(run.out, other_faults[i][1]);
        GG_ASSERT_HAS(run.out, "known: fail (Tanh backward) with an error of 0.0001");
    }
}

Test(known_failures, so_it_is_against_a_baseline, .init = accept_a_slight_error) {
    static const char compare[] = "gradgate report gradgate-report --baseline base --out merged";
    run_with(SOUND "--seed 7" SLIGHT);
    GG_ASSERT_EXIT(shell(compare), 0);
    for (int i = 0; i < GG_COUNT(other_faults); i++) {
        run_with(other_faults[i][0]);
        gg_test_run run = shell(compare);
        GG_ASSERT_EXIT(run, 1);
        GG_ASSERT_HAS(run.out, other_faults[i][2]);
    }
}

Test(known_failures, a_baseline_without_the_field_failure_still_tells_the_size,
     .init = accept_a_slight_error) {
    json_t *old = json_load_file(gg_test_path("base/results.json"), 0, NULL);
    cr_assert(json_object_del(gg_test_json(old, "results.0"), "failure") == 0);
    json_dump_file(old, gg_test_path("old.json"), 0);
    json_decref(old);
    GG_ASSERT_EXIT(shell("gradgate report base --baseline old.json --out merged"), 0);
    run_with(other_faults[0][0]);
    GG_ASSERT_EXIT(shell("gradgate report gradgate-report --baseline old.json --out merged"), 1);
}

// mm1's gradient comes after that of act, and its error is no larger.
Test(known_failures, a_second_fault_behind_the_first_is_red, .init = accept_a_slight_error) {
    gg_test_write("known.yaml",
                  "- {case: net, status: fail, culprit: Tanh, error: 0.01, reason: r}");
    GG_ASSERT_EXIT(run_with(SOUND "--plant forward:1.001:act" KNOWN), 0);
    gg_test_run run = run_with("-b faulty:fault=scaled,op=MatMul,phase=backward,factor=1.001 "
                               "--plant forward:1.001:act" KNOWN);
    GG_ASSERT_EXIT(run, 1);
    ASSERT_TEXT(first_result(&run), "culprit.op", "Tanh");
    ASSERT_TEXT(first_result(&run), "later_culprits.0.op", "MatMul");
    GG_ASSERT_HAS(run.out, "  also      mm2  (MatMul, backward)");
    run =
        run_with("-b faulty:fault=crash,op=MatMul,phase=backward --plant forward:1.001:act" KNOWN);
    ASSERT_TEXT(first_result(&run), "cause", "crash in MatMul backward");
}

Test(known_failures, an_old_entry_covers_anything_but_shows_what_that_is) {
    write_net_and_neg();
    gg_test_write("known.yaml", "- {case: net, reason: a small error in Tanh}");
    GG_ASSERT_EXIT(run_with(SOUND "--out base" SLIGHT KNOWN), 0);
    gg_test_run run = run_with("-b faulty:fault=crash,op=MatMul" KNOWN);
    GG_ASSERT_EXIT(run, 0);
    GG_ASSERT_HAS(run.out, "net: a small error in Tanh; today: crash (MatMul forward");
    GG_ASSERT_EXIT(shell("gradgate report gradgate-report --baseline base --out merged"), 1);
}

Test(known_failures, an_entry_holds_no_folder) {
    gg_test_write("relu.yaml", "{name: relu, op: Relu, inputs: {x: {shape: [7]}}}");
    gg_test_run run =
        GG_GRADGATE("run", "relu.yaml", "--write-expect", "known.yaml", "-b",
                    plugin("unruly", "mode=wrong,data=/one/set.bin,python=/a/python3"));
    GG_ASSERT_HAS(gg_test_read("known.yaml"), "backend: \"unruly:mode=wrong,data=set.bin\"\n");
    GG_ASSERT_HAS(run.out, "FAIL relu  unruly:mode=wrong,data=set.bin  float32");
    GG_ASSERT_EXIT(GG_GRADGATE("run", "relu.yaml", "--expect", "known.yaml", "-b",
                               plugin("unruly", "mode=wrong,data=other/set.bin")),
                   0);
}

Test(known_failures, two_builds_of_one_backend_get_entries_of_their_own) {
    gg_test_write("relu.yaml", "{name: relu, op: Relu, inputs: {x: {shape: [7]}}}");
    const char *bad = plugin("unruly", "lib=wrong"), *good = plugin("unruly", "lib=right");
    GG_GRADGATE("run", "relu.yaml", "-b", bad, "-b", good, "--write-expect", "known.yaml");
    GG_ASSERT_EXIT(GG_GRADGATE("run", "relu.yaml", "-b", bad, "-b", good, "--expect", "known.yaml"),
                   0);
}

Test(known_failures, one_that_matches_nothing_is_reported) {
    write_net_and_neg();
    gg_test_write("known.yaml", "- {case: nett, reason: r}\n"
                                "- {case: net, backend: \"cpu:module=/far/away.py\", reason: r}\n"
                                "- {case: net, backend: cpuu, reason: r}\n"
                                "- {case: gone, backend: faulty, reason: for another run}\n"
                                "- {case: neg, sometimes: true, reason: left out by -k}\n");
    gg_test_run run = run_with("-b cpu -k net" KNOWN);
    GG_ASSERT_EXIT(run, 0);
    GG_ASSERT_HAS(run.out,
                  "known.yaml:1: this known failure matches nothing: there is no case nett");
    GG_ASSERT_HAS(run.out,
                  "known.yaml:2: this known failure matches nothing: the backend here is cpu");
    GG_ASSERT_HAS(run.out, "known.yaml:3: this known failure matches nothing: there is no backend");
    cr_assert_eq(json_array_size(gg_test_json(run.json, "warnings")), 3);
}

// The fault shows in a Relu's input of 1e-7, which half of the seeds draw.
Test(known_failures, one_that_comes_and_goes_with_the_seed_is_written_so) {
    gg_test_write("two.yaml",
                  "{name: a, op: Relu, inputs: {x: {shape: [1], fill: {choice: [1e-7, 1]}}}}");
    GG_ASSERT_EXIT(run_with("-b faulty:fault=relu_threshold --seeds 12" WRITE), 1);
    GG_ASSERT_HAS(gg_test_read("known.yaml"), "  sometimes: true\n");
    gg_test_run run = run_with("-b faulty:fault=relu_threshold --seeds 12" KNOWN);
    GG_ASSERT_EXIT(run, 0);
    GG_ASSERT_HAS(run.out, " xfail in ");
    gg_test_write("two.yaml", "{name: a, op: Relu, inputs: {x: {values: [1]}}}");
    GG_ASSERT_EXIT(run_with(SOUND WRITE), 0);
    GG_ASSERT_HAS(gg_test_read("known.yaml"), "  sometimes: true\n");
}

Test(known_failures, writing_keeps_what_the_run_did_not_judge) {
    write_net_and_neg();
    static const char others[] =
        "# The team's list.\n"
        "- case: \"neg\"\n  backend: \"cpu\"\n  dtype: float32\n"
        "  reason: \"ticket #12\"\n"
        "\n# Only on the GPU.\n"
        "- case: \"*\"\n  backend: \"cuda\"\n  reason: \"two\\x0Alines\"\n";
    gg_test_write("known.yaml", gg_format(gg_test_arena(), "%s%s", others,
                                          "- {case: net, backend: cpu, dtype: float32,  # why\n"
                                          "   reason: our words}\n"));
    GG_ASSERT_EXIT(run_with("-b cpu -k net" SLIGHT WRITE), 1);
    const char *text = gg_test_read("known.yaml");
    cr_assert(gg_starts_with(text, others), "%s", text);
    GG_ASSERT_HAS(text, "# why\n- case: \"net\"");
    GG_ASSERT_HAS(text, "  error: 0.0001\n  reason: \"our words\"\n");

    // Neither of these sees the backward pass in float32.
    run_with("-b cpu -k net --no-grad" WRITE);
    run_with("-b cpu -k net --dtype float16" WRITE);
    cr_assert_str_eq(gg_test_read("known.yaml"), text);
    GG_ASSERT_EXIT(run_with("-b cpu -k net" WRITE), 0);
    cr_assert_str_eq(gg_test_read("known.yaml"), gg_format(gg_test_arena(), "%s\n# why\n", others));
}

Test(known_failures, a_wider_entry_stays_and_is_followed_by_exact_ones) {
    write_net_and_neg();
    gg_test_write("known.yaml", "- {case: \"ne*\", reason: wide}");
    GG_ASSERT_EXIT(run_with("-b cpu" SLIGHT WRITE), 1);
    const char *text = gg_test_read("known.yaml");
    cr_assert(gg_starts_with(text, "- case: \"ne*\"\n  reason: \"wide\"\n"), "%s", text);
    GG_ASSERT_EXIT(run_with("-b cpu" SLIGHT KNOWN WRITE), 0);
    cr_assert_str_eq(gg_test_read("known.yaml"), text);
    GG_ASSERT_EXIT(run_with("-b cpu --plant backward:2:act" KNOWN), 1);
}

Test(known_failures, shards_add_to_one_file_at_the_same_time) {
    gg_test_write("many.yaml",
                  "{name: a, op: Neg, dims: {n: [1, 2, 3, 4, 5, 6]}, inputs: {x: {shape: [n]}}}");
    shell("for i in 1 2 3 4 5 6; do gradgate run many.yaml -b faulty:fault=scaled,op=Neg "
          "--shard $i/6 --out $i" WRITE "& done; wait");
    GG_ASSERT_EXIT(shell("gradgate run many.yaml -b faulty:fault=scaled,op=Neg" KNOWN), 0);
}

Test(known_failures, wildcards_in_a_name_stand_for_themselves) {
    gg_test_write("two.yaml", "- {name: \"a*?\", op: Neg, inputs: {x: {shape: [3]}}}\n"
                              "- {name: abc, op: Abs, inputs: {x: {shape: [3]}}}\n");
    gg_test_run run = run_with("-b faulty:fault=scaled,op=Neg" WRITE);
    run = shell(gg_test_text(first_result(&run), "repro"));
    GG_ASSERT_EXIT(run, 1);
    cr_assert_eq(json_array_size(gg_test_json(run.json, "results")), 1);
    GG_ASSERT_EXIT(run_with("-b faulty:fault=scaled,op=Neg" KNOWN), 0);
}

Test(known_failures, a_mistaken_field_is_refused) {
    write_net_and_neg();
    gg_test_write("known.yaml", "- {status: failed, reason: r}\n- {error: -1, reason: r}\n");
    gg_test_run run = run_with("-b cpu" KNOWN);
    GG_ASSERT_EXIT(run, 2);
    GG_ASSERT_HAS(run.err, "known.yaml:1: status is fail, crash, timeout or pass, not 'failed'");
    GG_ASSERT_HAS(run.err, "known.yaml:2: error is -1");
}
