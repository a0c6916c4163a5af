// Starts the program, talks to it, and cleans up after it.
#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REPLY_DESCRIPTOR = 3, TICK_MILLISECONDS = 20, TICKS_TO_LEAVE = 100 };

// Gives the new process a pipe as its standard input, whose other end is `input`. Returns errno.
static int spawn(const char *const *arguments, int replies, short flags, int *input, pid_t *child) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, ends[0], STDIN_FILENO);
    if (replies >= 0)
        posix_spawn_file_actions_adddup2(&files, replies, REPLY_DESCRIPTOR);
    sigset_t restored;
    sigemptyset(&restored);
    sigaddset(&restored, SIGPIPE);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &restored);
    posix_spawnattr_setflags(&attributes, flags | POSIX_SPAWN_SETSIGDEF);
    int failure =
        posix_spawnp(child, arguments[0], &files, &attributes, (char **)arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    close(ends[0]);
    *input = ends[1];
    if (failure)
        *child = 0;
    return failure;
}

// A worker that times out is killed with its whole process group. So the folder is removed by a
// sweeper outside that group, which waits for the worker's end of a pipe to close.
static gg_backend_status make_folder(gg_process *process, gg_backend_error *error) {
    const char *parent = getenv("TMPDIR");
    if (!parent || parent[0] != '/' || strchr(parent, '\n') || strlen(parent) > PATH_MAX / 2)
        parent = "/tmp";
    snprintf(process->folder, sizeof process->folder, "%s/gradgate-XXXXXX", parent);
    if (!mkdtemp(process->folder))
        return gg_report(error, GG_BACKEND_UNAVAILABLE, "cannot make a folder in %s: %s", parent,
                         strerror(errno));
    const char *sweep[] = {"/bin/sh", "-c", "read -r _; command -p rm -rf \"$0\"", process->folder,
                           NULL};
    int failure = spawn(sweep, -1, POSIX_SPAWN_SETPGROUP, &process->lifeline, &process->sweeper);
    if (!failure)
        return GG_BACKEND_OK;
    rmdir(process->folder);
    return gg_report(error, GG_BACKEND_UNAVAILABLE, "cannot start /bin/sh: %s", strerror(failure));
}

gg_backend_status gg_process_start(gg_process *process, const char *const *arguments, int threads,
                                   gg_backend_error *error) {
    process->requests = process->replies = process->lifeline = -1;
    GG_PASS_UP(make_folder(process, error));
    char count[16];
    snprintf(count, sizeof count, "%d", threads);
    setenv("GRADGATE_THREADS", count, 1);
    // A program that has gone is noticed when its reply is read.
    signal(SIGPIPE, SIG_IGN);
    int ends[2], failure = pipe2(ends, O_CLOEXEC) == 0 ? 0 : errno;
    if (!failure) {
        process->replies = ends[0];
        failure = spawn(arguments, ends[1], 0, &process->requests, &process->program);
        close(ends[1]);
    }
    return failure ? gg_report(error, GG_BACKEND_UNAVAILABLE, "cannot start %s: %s", arguments[0],
                               strerror(failure))
                   : GG_BACKEND_OK;
}

void gg_process_send(const gg_process *process, const char *verb, const char *folder) {
    dprintf(process->requests, "%s %s\n", verb, folder);
}

static int has_ended(const gg_process *process) {
    siginfo_t ending = {0};
    return waitid(P_PID, (id_t)process->program, &ending, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           ending.si_pid != 0;
}

// The pipe alone will not tell that the program has ended, if a child of it holds the pipe open.
static int read_byte(const gg_process *process, char *byte) {
    struct pollfd pipe_end = {process->replies, POLLIN};
    for (int ended = 0; poll(&pipe_end, 1, TICK_MILLISECONDS) <= 0; ended = has_ended(process))
        if (ended)
            return 0;
    return TEMP_FAILURE_RETRY(read(process->replies, byte, 1)) == 1;
}

int gg_process_receive(const gg_process *process, char *line, size_t size) {
    size_t length = 0;
    for (char byte; read_byte(process, &byte);) {
        if (byte == '\n') {
            line[length - (length && line[length - 1] == '\r')] = '\0';
            return 1;
        }
        if (length + 1 < size)
            line[length++] = byte;
    }
    return 0;
}

int gg_process_reap(gg_process *process) {
    for (int tick = 0; tick < TICKS_TO_LEAVE && !has_ended(process); tick++)
        poll(NULL, 0, TICK_MILLISECONDS);
    int status = 0;
    kill(process->program, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(process->program, &status, 0));
    process->program = 0;
    return status;
}

int gg_process_stop(gg_process *process) {
    close(process->requests);
    int status = process->program ? gg_process_reap(process) : 0;
    close(process->replies);
    close(process->lifeline);
    if (process->sweeper)
        TEMP_FAILURE_RETRY(waitpid(process->sweeper, NULL, 0));
    return status;
}
