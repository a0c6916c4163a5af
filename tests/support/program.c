// Runs a program as a user would, and looks into the results that it wrote.
#include "tests/support/support.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *results_path(const char *const *arguments) {
    const char *folder = "gradgate-report";
    for (; *arguments; arguments++)
        if (gg_equal(arguments[0], "--out") && arguments[1])
            folder = arguments[1];
        else if (gg_starts_with(arguments[0], "--out="))
            folder = arguments[0] + strlen("--out=");
    return gg_path_join(gg_test_arena(), gg_test_path(folder), "results.json");
}

static int spawn_and_wait(const char *const *arguments) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, gg_test_folder());
    posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, 1, ".stdout", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&actions, 2, ".stderr", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t child;
    int error = posix_spawnp(&child, arguments[0], &actions, NULL, (char **)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    cr_assert(!error, "%s: %s", arguments[0], strerror(error));
    int ending;
    cr_assert(TEMP_FAILURE_RETRY(waitpid(child, &ending, 0)) == child);
    return WIFSIGNALED(ending) ? 128 + WTERMSIG(ending) : WEXITSTATUS(ending);
}

static void release_json(void *json) {
    json_decref(json);
}

gg_test_run gg_test_program(const char *const *arguments) {
    const char *results = results_path(arguments);
    struct stat before = {0}, after = {0};
    stat(results, &before);
    gg_test_run run = {.status = spawn_and_wait(arguments)};
    run.out = gg_test_read(".stdout");
    run.err = gg_test_read(".stderr");
    if (stat(results, &after) != 0 ||
        memcmp(&after.st_mtim, &before.st_mtim, sizeof after.st_mtim) == 0)
        return run;
    json_error_t error;
    run.json = json_load_file(results, JSON_REJECT_DUPLICATES, &error);
    cr_assert(run.json, "%s:%d: %s", results, error.line, error.text);
    gg_arena_defer(gg_test_arena(), release_json, run.json);
    return run;
}

static json_t *find_item(const json_t *list, const char *key, const char *value) {
    for (size_t i = 0; i < json_array_size(list); i++)
        if (gg_equal(gg_test_text(json_array_get(list, i), key), value))
            return json_array_get(list, i);
    return NULL;
}

json_t *gg_test_result(const gg_test_run *run, const char *case_name) {
    json_t *result = find_item(json_object_get(run->json, "results"), "case", case_name);
    cr_assert(result, "no result for '%s'\n%s%s", case_name, run->out, run->err);
    return result;
}

json_t *gg_test_tensor(const json_t *result, const char *name) {
    json_t *tensor = find_item(json_object_get(result, "tensors"), "name", name);
    cr_assert(tensor, "no tensor '%s' in %.4000s", name, json_dumps(result, 0));
    return tensor;
}

json_t *gg_test_json(const json_t *root, const char *path) {
    char *rest = gg_format(gg_test_arena(), "%s", path);
    while (root && rest) {
        const char *step = strsep(&rest, ".");
        int64_t index;
        root = json_is_array(root) && gg_parse_integer(step, &index)
                   ? json_array_get(root, (size_t)index)
                   : json_object_get(root, step);
    }
    return (json_t *)root;
}

const char *gg_test_text(const json_t *root, const char *path) {
    const char *text = json_string_value(gg_test_json(root, path));
    return text ? text : "";
}

double gg_test_number(const json_t *root, const char *path) {
    json_t *number = gg_test_json(root, path);
    cr_assert(json_is_number(number), "no number at '%s' in %.4000s", path, json_dumps(root, 0));
    return json_number_value(number);
}
