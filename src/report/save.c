#include "report/save.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

vs_status vs_save_by(const vs_result *result, const char *path,
                     vs_status (*writer)(void *context, int file, vs_error *err), void *context,
                     vs_error *err) {
    static atomic_uint serial;
    VS_TRY(vs_check_output(path, result->structure->path, err));
    VS_TRY(vs_check_output(path, result->radii.source, err));
    struct stat old;
    char real[PATH_MAX], folder[PATH_MAX], draft[PATH_MAX + 48];
    bool direct = stat(path, &old) == 0 && !S_ISREG(old.st_mode);
    const char *target = realpath(path, real) ? real : path;
    vs_folder_of(target, folder);
    snprintf(draft, sizeof draft, "%s/.voidscope-grid-%d-%u.part", folder, (int)getpid(),
             atomic_fetch_add(&serial, 1));
    int file = direct ? open(path, O_WRONLY | O_CLOEXEC)
                      : open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0) return vs_cannot_write(path, errno, err);
    vs_status status = writer(context, file, err);
    if (close(file) != 0 && !status) status = vs_cannot_write(path, errno, err);
    if (direct) return status;
    if (!status && rename(draft, target) != 0) status = vs_cannot_write(path, errno, err);
    if (status) unlink(draft);
    return status;
}
