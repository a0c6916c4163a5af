// Files, folders and paths.
#include "tests/support/support.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

Test(file, writing_makes_the_missing_folders) {
    cr_assert_str_eq(gg_test_read(gg_test_write("a/b/c.txt", "text")), "text");
    cr_assert_str_eq(gg_test_read(gg_test_write("empty", "")), "");
}

static gg_status give_up(FILE *file, const void *context) {
    fputs(context, file);
    return GG_FAIL(GG_INVALID, "gave up");
}

Test(file, a_failed_write_leaves_the_old_file_and_no_draft) {
    const char *path = gg_test_write("kept", "old");
    GG_ASSERT_REFUSED(gg_file_stream(path, give_up, "new"), "gave up");
    cr_assert_str_eq(gg_test_read(path), "old");
    cr_assert_str_eq(gg_test_program((const char *[]){"find", "-name", "*part", NULL}).out, "");
}

Test(file, a_pipe_is_written_to_and_a_link_is_not_followed) {
    char text[8] = "";
    cr_assert_eq(mkfifo(gg_test_path("pipe"), 0600), 0);
    int reader = open(gg_test_path("pipe"), O_RDONLY | O_NONBLOCK);
    gg_test_write("pipe", "text");
    cr_assert_eq(read(reader, text, sizeof text), 4);
    cr_assert_eq(symlink(gg_test_write("elsewhere", "old"), gg_test_path("link")), 0);
    gg_test_write("link", "new");
    cr_assert_str_eq(gg_test_read("elsewhere"), "old");
}

Test(file, errors_name_the_path) {
    gg_bytes bytes;
    GG_ASSERT_REFUSED(gg_file_read(gg_test_arena(), gg_test_path("absent"), &bytes), "absent: ");
    cr_assert_eq(mkfifo(gg_test_path("pipe"), 0600), 0);
    GG_ASSERT_REFUSED(gg_file_read(gg_test_arena(), gg_test_path("pipe"), &bytes),
                      "pipe: is not a regular file");
    gg_test_write("plain", "");
    GG_ASSERT_REFUSED(gg_file_write(gg_test_path("plain/below"), "", 0),
                      "plain: cannot be created");
}

Test(file, a_listing_is_in_byte_order_without_hidden_names) {
    const char *names[] = {"b", ".hidden", "a10", "Z", "a2"};
    for (int i = 0; i < GG_COUNT(names); i++)
        gg_test_write(names[i], "");
    gg_strings listed;
    GG_ASSERT_OK(gg_folder_list(gg_test_arena(), gg_test_folder(), &listed));
    cr_assert_str_eq(gg_strings_join(gg_test_arena(), &listed, " "), "Z a10 a2 b");
}

Test(file, paths_join_and_split) {
    gg_arena *arena = gg_test_arena();
    cr_assert_str_eq(gg_path_join(arena, "a/", "b"), "a/b");
    cr_assert_str_eq(gg_path_join(arena, ".", "b"), "b");
    cr_assert_str_eq(gg_path_join(arena, "a", "/b"), "/b");
    cr_assert_str_eq(gg_path_folder(arena, "b"), ".");
    cr_assert_str_eq(gg_path_folder(arena, "/b"), "/");
    cr_assert_str_eq(gg_path_name("a/b.onnx"), "b.onnx");
}

Test(file, a_folder_with_a_longer_name_is_not_inside) {
    cr_assert(gg_path_inside("/models", "/models/w.bin"));
    cr_assert(gg_path_inside("/", "/w.bin"));
    cr_assert_not(gg_path_inside("/models", "/models2/w.bin"));
}
