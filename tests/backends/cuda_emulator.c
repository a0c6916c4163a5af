// The emulator refuses what a GPU would punish. cuda_misuse.cpp holds the kernels.
#include "tests/support/support.h"

#include <unistd.h>

static const char *outcome_of(const char *use) {
    const char *program = GG_BUILD_DIR "/tests/cuda_misuse";
    if (access(program, X_OK) != 0)
        cr_skip_test("the emulator is not built");
    gg_test_run run = gg_test_program((const char *[]){program, use, NULL});
    GG_ASSERT_EXIT(run, 0);
    return run.out;
}

Test(cuda_emulator, refuses_grids_and_blocks_that_no_gpu_takes) {
    GG_ASSERT_HAS(outcome_of("empty_grid"), "InvalidConfiguration: no GPU takes a grid of 0 x 1");
    GG_ASSERT_HAS(outcome_of("tall_grid"), "grid of 1 x 65536 x 1");
    GG_ASSERT_HAS(outcome_of("large_block"), "block of 64 x 32 x 1");
    GG_ASSERT_HAS(outcome_of("large_block"), "afterwards cudaSuccess");
}

Test(cuda_emulator, fails_for_good_at_a_divergent_barrier) {
    GG_ASSERT_HAS(outcome_of("barrier_for_some"), "but thread 40 has returned");
    GG_ASSERT_HAS(outcome_of("two_barriers"), "but thread 32 is at the barrier of line");
    GG_ASSERT_HAS(outcome_of("two_barriers"), "afterwards cudaErrorLaunchFailure");
}

Test(cuda_emulator, fails_at_a_shuffle_that_lacks_a_lane) {
    GG_ASSERT_HAS(outcome_of("shuffle_for_some"), "but thread 7 has returned");
    GG_ASSERT_HAS(outcome_of("short_warp"), "does not fit a warp of 8");
}

Test(cuda_emulator, shows_a_missing_barrier) {
    GG_ASSERT_HAS(outcome_of("with_barrier"), "first 62, last 1\ncudaSuccess");
    GG_ASSERT_HAS(outcome_of("without_barrier"), "first 0, last 1\n");
}

Test(cuda_emulator, holds_products_and_copies_to_their_rules) {
    GG_ASSERT_HAS(outcome_of("good_product"), "success\n");
    GG_ASSERT_HAS(outcome_of("short_leading_dimension"), "breaks a rule of cuBLAS");
    GG_ASSERT_HAS(outcome_of("short_matrix"), "not within device memory");
    GG_ASSERT_HAS(outcome_of("long_copy"), "not within one device allocation");
}
