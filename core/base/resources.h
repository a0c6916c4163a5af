// The memory and the processors that this process may use: the machine's, less what `ulimit`, its
// affinity and its container take away.
#pragma once

#include <stdint.h>

int64_t gg_available_memory(void); // bytes
int gg_available_processors(void);

// The tightest limit of the process's control groups, of either version, and of those above them;
// or infinity. `root` goes before /proc and /sys.
double gg_cgroup_memory(const char *root);
double gg_cgroup_processors(const char *root);
