// A worker's process, from the harness's side. gg_worker_stop ends it.
#pragma once

#include "harness/worker/worker.h"

gg_status gg_worker_spawn(gg_worker *worker);

// Waits for a message, and charges the time. A worker that dies or runs out of it is ended.
gg_status gg_worker_await(gg_worker *worker);

// Ends a worker that has hung up, and fails with how it died and its last output.
gg_status gg_worker_crashed(gg_worker *worker);
