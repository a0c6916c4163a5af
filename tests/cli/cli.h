// What the tests of the command line share.
#pragma once

#include "tests/support/support.h"

#define SHIPPED(path) GG_SOURCE_DIR "/cases/" path

#define ASSERT_TEXT(root, path, expected) cr_assert_str_eq(gg_test_text(root, path), expected)

// -b for a test plug-in.
static inline const char *plugin(const char *name, const char *options) {
    return gg_format(gg_test_arena(), "%s%s%s", gg_test_plugin(name), options[0] ? ":" : "",
                     options);
}

// In the script, `gradgate` is the program under test.
static inline gg_test_run shell(const char *script) {
    return gg_test_program(
        (const char *[]){"sh", "-c", gg_format(gg_test_arena(), "PATH=\"$0:$PATH\"; %s", script),
                         GG_BUILD_DIR, NULL});
}

// `net` has the nodes mm1 (MatMul), act (Tanh) and mm2 (MatMul).
static inline const char *write_net_and_neg(void) {
    return gg_test_write("two.yaml", "- name: net\n"
                                     "  inputs: {x: {shape: [5, 7]}}\n"
                                     "  parameters: {w: {shape: [7, 9]}, v: {shape: [9, 4]}}\n"
                                     "  graph:\n"
                                     "    - {op: MatMul, name: mm1, inputs: [x, w], outputs: [h]}\n"
                                     "    - {op: Tanh, name: act, inputs: [h], outputs: [t]}\n"
                                     "    - {op: MatMul, name: mm2, inputs: [t, v], outputs: [y]}\n"
                                     "- {name: neg, op: Neg, inputs: {x: {shape: [3]}}}\n");
}

static inline json_t *first_result(const gg_test_run *run) {
    json_t *result = gg_test_json(run->json, "results.0");
    cr_assert(result, "no result\n%s%s", run->out, run->err);
    return result;
}

static inline void assert_culprit(const json_t *result, const char *node, const char *phase) {
    ASSERT_TEXT(result, "status", "fail");
    ASSERT_TEXT(result, "culprit.node", node);
    ASSERT_TEXT(result, "culprit.phase", phase);
}
