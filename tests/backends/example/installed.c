// The how-to, followed to the letter: the example is built from the installed files alone.
#include "tests/support/support.h"

TestSuite(example, .timeout = 600);

#define RUN(...) gg_test_program((const char *[]){__VA_ARGS__, NULL})

static void succeed(gg_test_run run) {
    GG_ASSERT_EXIT(run, 0);
}

static gg_test_run build_and_judge(void) {
    succeed(RUN(GG_CMAKE_COMMAND, "--build", "mine/build", "--clean-first"));
    return RUN("prefix/bin/gradgate", "run", "mine/softsign.yaml", "-b", "mine/build/example.so",
               "--require-backward", "Softsign");
}

Test(example, builds_outside_the_tree_passes_and_has_a_planted_bug_caught) {
    const char *prefix = gg_test_path("prefix");
    succeed(RUN(GG_CMAKE_COMMAND, "--install", GG_BUILD_DIR, "--prefix", prefix));
    succeed(RUN("cp", "-r", "prefix/share/gradgate/example", "mine"));
    succeed(RUN(GG_CMAKE_COMMAND, "-S", "mine", "-B", "mine/build",
                gg_format(gg_test_arena(), "-DCMAKE_PREFIX_PATH=%s", prefix)));
    gg_test_run run = build_and_judge();
    GG_ASSERT_EXIT(run, 0);
    cr_assert_str_eq(gg_test_text(gg_test_result(&run, "softsign_in_a_net"), "status"), "pass");

    // The installed program finds its own cases and plug-ins.
    succeed(RUN("prefix/bin/gradgate", "run", "--op", "Softsign", "-b", "cpu", "-b",
                "mine/build/example.so"));

    succeed(RUN("sed", "-i", "s|/ divisor / divisor|/ divisor|", "mine/softsign.c"));
    run = build_and_judge();
    GG_ASSERT_EXIT(run, 1);
    const json_t *result = gg_test_result(&run, "softsign_in_a_net");
    cr_assert_str_eq(gg_test_text(result, "culprit.node"), "activation");
    cr_assert_str_eq(gg_test_text(result, "culprit.phase"), "backward");
}
