// The command line: its options, and the commands that share them.
#pragma once

#include "harness/run/fuzz/search.h"
#include "harness/run/known_failures.h"

#include <stdio.h>

enum { GG_EXIT_PASS = 0, GG_EXIT_FAIL = 1, GG_EXIT_ERROR = 2 };

// The commands, as bits, for the table of options.
enum {
    GG_RUN = 1,
    GG_LIST = 2,
    GG_BACKENDS = 4,
    GG_CALIBRATE = 8,
    GG_SHRINK = 16,
    GG_EXPORT = 32,
    GG_REPORT = 1024,
    GG_MUTATE = 2048,
    GG_FUZZ = 4096,
};

typedef struct gg_options {
    gg_arena *arena;
    const char *command_line;
    gg_selection selection;
    gg_run_options run;
    gg_search_options search;
    gg_strings dims, faults, outputs;
    const char *out, *write_expect, *shard, *baseline, *min_score, *checkpoint, *plant;
    bool help, verbose, fail_fast, list_operators, list_faults, arithmetic;
    bool owns_out;                            // the command has taken its report's folder
    bool gradient_graph, training, inference; // what export writes
} gg_options;

gg_status gg_options_parse(gg_options *options, unsigned command, int count, char **words);
void gg_options_describe(FILE *stream, unsigned command);

// A plan with nothing in it yet, and the printing of those of its warnings that are new.
gg_plan gg_options_plan(gg_options *options);
void gg_plan_complain(gg_plan *plan);

// gg_plan_cases for these options, gg_plan_jobs and gg_plan_finish, with their warnings printed.
gg_status gg_options_cases(gg_options *options, gg_plan *plan);
gg_status gg_options_jobs(gg_plan *plan, bool with_cuda);
void gg_options_finish(gg_plan *plan);

// Prints a line with its control characters spelled out, so that a name cannot drive the terminal.
void gg_print_line(FILE *stream, const char *text, bool keep_newlines);

// The same on standard error, after the program's name.
void gg_complain(const char *message);

// Writes a run's files, prints its report and its errors, and gives its exit status.
int gg_report_deliver(const gg_options *options, const json_t *run, const char *folder);

// What a command does otherwise than `gradgate run`. Each step may be NULL.
typedef struct gg_run_steps {
    void *context;

    // In place of finding the cases, and of judging one of them.
    gg_status (*plan)(void *context, gg_plan *plan, gg_shard *shard, const char *folder);
    gg_job_end (*judge)(void *context, int job, gg_device *device, gg_result *result);
    void (*show_progress)(void *context, int done, const gg_result *latest);

    // In place of trying failures again. Results may change only under the lock.
    gg_status (*after_jobs)(void *context, gg_plan *plan, gg_result *results,
                            pthread_mutex_t *lock);
    void (*summarise)(void *context, gg_arena *arena, gg_run_summary *summary);

    // In place of the jobs' own results, for --write-expect.
    gg_judged_list (*verdicts)(void *context, const gg_result *results);
} gg_run_steps;

gg_status gg_run_with(gg_options *options, const gg_run_steps *steps, int *exit_status);

// Each sets the exit status. One that is not GG_OK is printed, and means GG_EXIT_ERROR.
gg_status gg_command_run(gg_options *options, int *exit_status);
gg_status gg_command_report(gg_options *options, int *exit_status);
gg_status gg_command_list(gg_options *options, int *exit_status);
gg_status gg_command_backends(gg_options *options, int *exit_status);
gg_status gg_command_calibrate(gg_options *options, int *exit_status);
gg_status gg_command_mutate(gg_options *options, int *exit_status);
gg_status gg_command_fuzz(gg_options *options, int *exit_status);
gg_status gg_command_shrink(gg_options *options, int *exit_status);
gg_status gg_command_export(gg_options *options, int *exit_status);
