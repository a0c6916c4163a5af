// The program behind the exec protocol, and the folder that it shares with the plug-in.
#pragma once

#include "../common/report.h"

#include <limits.h>
#include <sys/types.h>

// Starts as {0}.
typedef struct gg_process {
    char folder[PATH_MAX];
    pid_t program, sweeper;
    int requests, replies, lifeline;
} gg_process;

// Searches PATH for arguments[0]. The process must be stopped even if this fails.
gg_backend_status gg_process_start(gg_process *process, const char *const *arguments, int threads,
                                   gg_backend_error *error);

void gg_process_send(const gg_process *process, const char *verb, const char *folder);

// Reads a line, cut to fit and without its end. 0 if the program has ended instead.
int gg_process_receive(const gg_process *process, char *line, size_t size);

// After the program has ended: its status, as waitpid gives it.
int gg_process_reap(gg_process *process);

// Gives the wait status of a program that had not been reaped, or 0.
int gg_process_stop(gg_process *process);
