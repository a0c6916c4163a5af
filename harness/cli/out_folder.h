// The folder of a report. It is one command's at a time, and never shows an earlier one's verdict
// as if it were this one's.
#pragma once

#include "harness/cli/commands.h"
#include "harness/run/shard.h"

typedef struct gg_out_folder {
    const char *path;
    int lock;
    bool is_new;
} gg_out_folder;

// --out, or its default.
const char *gg_out_path(const gg_options *options);

// Takes the shard's folder, and removes an earlier report. Of the default folder, if that is in
// use, it takes another and sets --out.
gg_status gg_out_take(gg_options *options, const gg_shard *shard, gg_out_folder *folder);

// The same for `gradgate report`, which may replace its own input only by the same results.
gg_status gg_out_take_for_report(gg_options *options, const json_t *merged, gg_out_folder *folder);

void gg_out_leave(const gg_out_folder *folder);

// For a command that failed before it took the folder.
void gg_out_withdraw(const gg_options *options, bool reads_results);
