// A training state as one safetensors file. docs/artifacts.md describes the format.
#pragma once

#include "harness/training/module.h"

// "param", "moment1" or "moment2": with "/NAME", what slot 0, 1 or 2 of a parameter is called.
enum { GG_STATE_SLOTS = 3 };
const char *gg_slot_name(gg_arena *arena, int slot, const char *parameter);

// A reader, even after a kill or a power cut, sees the old file or the new one.
gg_status gg_checkpoint_write(const char *path, const gg_training_state *state);

// Writes a file for the state's step into a folder, and marks it as that folder's latest.
gg_status gg_checkpoint_add(gg_arena *arena, const char *folder, const gg_training_state *state,
                            const char **path);

// `path` may be such a folder, for its latest file. The state lives in the arena.
// Errors name the file and say what is wrong with it.
gg_status gg_checkpoint_read(gg_arena *arena, const char *path, gg_training_state *state);

// Reads a checkpoint into a module.
gg_status gg_module_resume(gg_module *module, const char *path);
