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
