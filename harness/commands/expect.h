// Known failures: --expect and --write-expect.
#pragma once

#include "harness/judge/judge.h"

// Turns a listed failure into xfail, and a listed pass into xpass.
void gg_expect_apply(const gg_rules *expected, const gg_job *job, const gg_backend_spec *backend,
                     json_t *result);

// An entry for each case, backend and type that failed, known failures included.
gg_status gg_expect_write(const char *path, const json_t *results);
