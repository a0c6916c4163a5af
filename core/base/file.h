// Files and folders. Errors name the path.
#pragma once

#include "core/base/text.h"

#include <stdio.h>

typedef struct gg_bytes {
    const uint8_t *data;
    size_t size;
} gg_bytes;

// Maps a regular file until the arena is freed.
gg_status gg_file_read(gg_arena *arena, const char *path, gg_bytes *bytes);

// Makes the folders that are missing. A reader sees the old file or the new one, never a part.
gg_status gg_file_write(const char *path, const void *data, size_t size);

// The same, for what `write` puts into a stream.
gg_status gg_file_stream(const char *path, gg_status (*write)(FILE *, const void *context),
                         const void *context);

// From now on, a file that this process has read is not written over. This is for a program's
// main(); a library leaves it to its host.
void gg_file_guard_inputs(void);

// Fails for such a file. Writing does this check too, but that may be hours later.
gg_status gg_file_check_output(const char *path);

// Exempts a file that was read in order to replace it.
void gg_file_release(const char *path);

gg_status gg_folder_create(const char *path);

// A new folder under TMPDIR. It goes with the arena, and so do the files in it.
gg_status gg_folder_borrow(gg_arena *arena, const char **path);

// The names in a folder, without hidden ones, in byte order.
gg_status gg_folder_list(gg_arena *arena, const char *path, gg_strings *names);

bool gg_is_file(const char *path);
bool gg_is_folder(const char *path);

// A pipe, a device or a descriptor such as /dev/stdout. It is written to, and not replaced.
bool gg_is_stream(const char *path);

// `path` as seen from `folder`; an absolute one stays as it is.
const char *gg_path_join(gg_arena *arena, const char *folder, const char *path);
const char *gg_path_folder(gg_arena *arena, const char *path);
const char *gg_path_name(const char *path);

// Absolute and without links; `path` itself if it does not exist.
const char *gg_path_real(gg_arena *arena, const char *path);

// Whether `path` lies below `folder`. Both must be real paths.
bool gg_path_inside(const char *folder, const char *path);
