// The reports of a run. All are views of one JSON value, which docs/reference/results.md describes.
#pragma once

#include "core/base/arena.h"
#include "core/base/error.h"

#include <jansson.h>
#include <stdio.h>

// Never NULL: a byte that is not part of valid UTF-8 is spelled \xNN.
json_t *gg_json_text(const char *text);

// Never NULL: infinity and NaN become 1e300, and minus infinity -1e300.
json_t *gg_json_number(double x);

// Writes results.json, junit.xml, summary.md and index.html.
gg_status gg_reports_write(const json_t *run, const char *folder);

// Removes those files, or moves them to a folder that is made if need be.
void gg_reports_remove(const char *folder);
gg_status gg_reports_move(const char *folder, const char *to);

// Redraws one line on a terminal, and writes nothing elsewhere. The line is erased when `done`
// reaches `total`, so a run that stops early ends with such a call.
void gg_console_progress(FILE *stream, int done, int total, const char *status, const char *name);

// The failures by cause, what ran, the remarks, and last a line of totals. The messages of results
// with the status `error` are left to the caller.
void gg_console_report(FILE *stream, const json_t *run, bool is_verbose);

// One result as the console describes it, with its remarks.
const char *gg_result_text(gg_arena *arena, const json_t *result);
