// The limits of a container, read from a copy of its files.
#include "tests/support/support.h"

#include "core/base/resources.h"

#include <math.h>

static void put(const char *path, const char *text) {
    GG_ASSERT_OK(gg_file_write(gg_test_path(path), text, strlen(text)));
}

Test(resources, the_tightest_group_above_the_process_counts) {
    cr_assert(isinf(gg_cgroup_memory(gg_test_folder())));
    put("proc/self/cgroup", "0::/jobs/7/step\n");
    put("sys/fs/cgroup/jobs/7/step/memory.max", "max\n");
    put("sys/fs/cgroup/jobs/7/step/cpu.max", "max 100000\n");
    cr_assert(isinf(gg_cgroup_processors(gg_test_folder())));
    put("sys/fs/cgroup/jobs/7/memory.max", "2000\n");
    put("sys/fs/cgroup/jobs/memory.max", "3000\n");
    put("sys/fs/cgroup/jobs/8/memory.max", "1000\n");
    put("sys/fs/cgroup/jobs/cpu.max", "150000 100000\n");
    cr_assert_eq(gg_cgroup_memory(gg_test_folder()), 2000);
    cr_assert_eq(gg_cgroup_processors(gg_test_folder()), 1.5);
}

// There the path is the host's, and the container's own group is mounted at the top.
Test(resources, so_it_does_in_version_1) {
    put("proc/self/cgroup", "5:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc\n0::/\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "4096\n");
    put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    cr_assert_eq(gg_cgroup_memory(gg_test_folder()), 4096);
    cr_assert(isinf(gg_cgroup_processors(gg_test_folder())));
    put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "300000\n");
    cr_assert_eq(gg_cgroup_processors(gg_test_folder()), 3);
}
