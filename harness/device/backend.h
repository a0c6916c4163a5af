// Which backend: one -b of the command line, or a table that a program hands the library.
#pragma once

#include "core/result/result.h"
#include "gradgate/backend.h"

typedef enum gg_backend_level { GG_LEVEL_REFERENCE, GG_LEVEL_OP, GG_LEVEL_GRAPH } gg_backend_level;

typedef struct gg_backend_spec {
    const char *text;        // as it was typed; NULL for a table
    const char *name;        // the plug-in's own, once it has been probed
    const char *options;     // what followed the colon, or ""
    const char *path;        // of a plug-in, which runs in a worker process
    const gg_backend *table; // or one that runs in this process
    void *instance;          // for such a table, if it has no `create`
    gg_strings keys, values;
    int threads;
    bool listed_only;       // it will get no work
    gg_backend_level level; // of a plug-in, GG_LEVEL_OP until it has been probed

    // From gg_device_probe.
    gg_status status; // GG_UNSUPPORTED if this machine lacks something
    const char *problem, *version, *device;
    gg_strings operators, faults;
    bool needs_alignment;
    bool declares_arithmetic; // it has that slot
    bool recovers;            // from a call that failed, without a new instance
    bool takes_paths;         // of models with external data
} gg_backend_spec;

extern const gg_backend_spec gg_reference_backend;

// NAME[:key=value,...], where NAME is "reference", a shipped plug-in, or a path.
gg_status gg_backend_parse(gg_arena *arena, const char *text, int threads, gg_backend_spec *spec);

// `options` is "key=value,...", or "".
gg_status gg_backend_of_table(gg_arena *arena, const gg_backend *table, const char *options,
                              gg_backend_spec *spec);

// What a report says of it, in `arena`.
gg_backend_identity gg_backend_identify(gg_arena *arena, const gg_backend_spec *spec);

// The names of the shipped plug-ins.
gg_strings gg_backend_names(gg_arena *arena);
