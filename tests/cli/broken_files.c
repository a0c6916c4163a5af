// Files that are not what they seem, and inputs that are past a limit.
#include "tests/cli/cli.h"

#include <stdlib.h>
#include <unistd.h>

static const char relu[] = "{name: relu, op: Relu, inputs: {x: {shape: [3]}}}\n";

#define ASSERT_REFUSED(part, ...)                                                                  \
    do {                                                                                           \
        gg_test_run refused = GG_GRADGATE(__VA_ARGS__);                                            \
        GG_ASSERT_EXIT(refused, 2);                                                                \
        GG_ASSERT_HAS(refused.err, part);                                                          \
    } while (0)

Test(broken_files, every_reader_says_what_a_file_is) {
    static const char *const kinds[][2] = {
        {"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n", "Git LFS pointer"},
        {"PK\3\4 and so on", "PyTorch checkpoint"},
        {"\x80\4\x95 and so on", "a pickle"},
        {"<!doctype html>", "web page"},
        {"", "empty"},
    };
    gg_test_write("npy.yaml", "{name: c, op: Relu, inputs: {x: {file: x.npy}}}");
    gg_test_write("pb.yaml", "{name: c, op: Relu, inputs: {x: {file: x.PB}}}");
    static const char *const uses[][3] = {{"x.onnx", "run", "x.onnx"},
                                          {"x.npy", "run", "npy.yaml"},
                                          {"x.PB", "run", "pb.yaml"},
                                          {"x.json", "report", "x.json"}};
    for (int k = 0; k < GG_COUNT(kinds); k++)
        for (int i = 0; i < GG_COUNT(uses); i++) {
            gg_test_write(uses[i][0], kinds[k][0]);
            ASSERT_REFUSED(kinds[k][1], uses[i][1], uses[i][2]);
        }
    ASSERT_REFUSED("Git LFS pointer", "run", gg_test_write("lfs.yaml", kinds[0][0]));
    gg_test_write_bytes("x.onnx", "\x08\0\0\0\0\0\0\0{\"a\":{}}", 16);
    ASSERT_REFUSED("safetensors", "run", "x.onnx");
}

Test(broken_files, a_recording_that_lost_its_model_is_an_error_and_not_one_case_fewer) {
    gg_test_write("all/relu.yaml", relu);
    GG_GRADGATE("export", "all/relu.yaml", "--out", "all/recorded");
    cr_assert(
        !rename(gg_test_path("all/recorded/model.onnx"), gg_test_path("all/recorded/zoo.onnx")));
    gg_test_write("all/recorded/data.json", "\xef\xbb\xbf{\"rtol\": 0.01}");
    gg_test_run run = GG_GRADGATE("run", "all", "-b", "cpu");
    ASSERT_TEXT(gg_test_result(&run, "recorded"), "status", "pass");
    cr_assert(!unlink(gg_test_path("all/recorded/zoo.onnx")));
    run = GG_GRADGATE("run", "all", "-b", "cpu");
    GG_ASSERT_EXIT(run, 2);
    ASSERT_TEXT(gg_test_result(&run, "recorded"), "status", "error");
    ASSERT_TEXT(gg_test_result(&run, "relu"), "status", "pass");
}

Test(broken_files, a_folder_with_no_case_is_refused_beside_one_that_has_some) {
    gg_test_write("relu.yaml", relu);
    gg_test_write("notes/a.txt", "");
    ASSERT_REFUSED("notes: there is no case", "run", "relu.yaml", "notes");
}

static void assert_limited(const char *variable, const char *low, const char *text) {
    gg_test_write("c.yaml", text);
    setenv(variable, low, 1);
    ASSERT_REFUSED(gg_format(gg_test_arena(), "set %s to raise it", variable), "run", "c.yaml",
                   "-b", "reference");
    setenv(variable, "lots", 1);
    ASSERT_REFUSED("must be a number", "run", "c.yaml", "-b", "reference");
    setenv(variable, "1G", 1);
    gg_test_run run = GG_GRADGATE("run", "c.yaml", "-b", "reference");
    GG_ASSERT_EXIT(run, 0);
    unsetenv(variable);
}

static const char *loop_of(const char *output, const char *body) {
    return gg_format(gg_test_arena(),
                     "{op: Loop, inputs: [n, '', x], outputs: [%s], attributes: {body: {inputs: "
                     "[i, go, v], outputs: [go, v], graph: [%s]}}}",
                     output, body);
}

Test(broken_files, each_limit_names_itself_and_can_be_raised) {
    const char *loops = gg_format(
        gg_test_arena(), "{name: c, inputs: {x: {shape: [1]}, n: {values: 30}}, graph: [%s]}",
        loop_of("y", loop_of("inner", "")));
    assert_limited("GRADGATE_MAX_TRIPS", "29", loops);
    assert_limited("GRADGATE_MAX_NODES", "5e2", loops);
    assert_limited("GRADGATE_MAX_NESTING", "8", loops);
    assert_limited("GRADGATE_MAX_SWEEP", "3",
                   "{name: c, op: Neg, dims: {m: &a [1, 2], n: *a}, inputs: {x: {shape: [m, n]}}}");
    // No one tensor is over it.
    assert_limited("GRADGATE_MAX_MEMORY", "20K",
                   "{name: c, op: Sum, inputs: {a: &x {shape: [1000]}, b: *x, c: *x}}");
}

Test(broken_files, aliases_that_stand_for_a_billion_items_are_refused) {
    const char *text = "- &a0 [x, x, x, x, x, x, x, x, x, x]\n";
    for (int i = 1; i < 30; i++)
        text = gg_format(gg_test_arena(), "%s- &a%d [*a%d, *a%d]\n", text, i, i - 1, i - 1);
    ASSERT_REFUSED("GRADGATE_MAX_YAML_ITEMS", "run", gg_test_write("c.yaml", text));
}

Test(broken_files, an_operator_that_calls_itself_gets_a_short_message) {
    gg_test_write("c.yaml", "{name: c, op: my.F, inputs: {x: {shape: [1]}}, define: {my.F: "
                            "{inputs: [a], graph: [{op: my.F, inputs: [a], outputs: [b]}]}}}");
    gg_test_run run = GG_GRADGATE("run", "c.yaml", "-b", "reference");
    GG_ASSERT_HAS(run.err, "GRADGATE_MAX_NESTING");
    cr_assert_lt(strlen(run.err), 1000);
}

// Neither is unrolled: that would take seconds and gigabytes.
Test(broken_files, calls_and_counted_loops_that_multiply_are_refused_by_their_count) {
    const char *text = "name: c\nop: my.F0\ninputs: {x: {shape: [1]}}\ndefine:\n"
                       "  my.F30: {inputs: [a], graph: [{op: Neg, inputs: [a], outputs: [b]}]}\n";
    for (int i = 1; i <= 30; i++)
        text = gg_format(gg_test_arena(),
                         "%s  my.F%d: {inputs: [a], graph: [{op: my.F%d, inputs: [a], outputs: "
                         "[t]}, {op: my.F%d, inputs: [t], outputs: [b]}]}\n",
                         text, i - 1, i, i);
    ASSERT_REFUSED("c.yaml:2: node 'F0' (F0): 3221225471 nodes are over", "run",
                   gg_test_write("c.yaml", text));
    text = gg_format(gg_test_arena(),
                     "{name: c, inputs: {x: {shape: [1]}, n: {values: 2000}}, graph: [%s]}",
                     loop_of("y", loop_of("inner", "{op: Neg, inputs: [v], outputs: [w]}")));
    ASSERT_REFUSED("3998000 nodes are over", "run", gg_test_write("c.yaml", text));
}
