// The workers of a data-parallel case: processes on this machine that Open MPI's mpirun starts.
#pragma once

#include "harness/worker/worker.h"

// Starts as {0}.
typedef struct gg_ranks {
    gg_worker *workers;
    int count;
    pid_t launcher;
} gg_ranks;

// Why this machine cannot start ranks, or NULL.
const char *gg_ranks_missing(gg_arena *arena);

// Each has the backend and the time of `like`. Stop them even if this fails.
gg_status gg_ranks_start(gg_arena *arena, const gg_worker *like, int count, gg_ranks *ranks);
void gg_ranks_stop(gg_ranks *ranks);
