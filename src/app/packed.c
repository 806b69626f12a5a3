#include "app/packed.h"

#include "asset/pack/pack.h"
#include "asset/pack/zip.h"
#include "platform/executable.h"
#include "platform/files.h"
#include "platform/streamed_file.h"

bool packed_exists(const char *path) {
    ByteSource file;
    if (!streamed_file_open(path, &file))
        return false;
    bool packed = pack_recognise(file);
    streamed_file_close(file);
    return packed;
}

static bool check_zipped_file(void *directory, const char *path, ByteSource contents,
                              Error *error) {
    return zip_check_file(directory, path, contents, error);
}

static void destroy_directory(void *directory) {
    zip_directory_destroy(directory);
}

bool packed_open_game(const char *game, const char *program, Error *error) {
    ByteSource file;
    if (!streamed_file_open(game, &file))
        return files_open(game, error);
    bool own = game == executable_path();
    bool is_pack = own || pack_recognise(file);
    bool ok =
        !is_pack || pack_verify(file, error) || error_prefix(error, "%s", own ? program : game);
    ok = ok && (files_open(game, error) ||
                (pack_is_cut_zip(file) &&
                 error_set(error, "%s: the zip archive is cut short; download it again", game)));
    if (ok && !is_pack)
        files_set_checker(
            (FileChecker){zip_directory_read(file), check_zipped_file, destroy_directory});
    streamed_file_close(file);
    return ok;
}
