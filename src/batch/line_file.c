#include "batch/line_file.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/system.h"

#define WRITEBACK_BYTES ((off_t)1 << 22)

#define OPEN_FLAGS (O_CREAT | O_APPEND | O_CLOEXEC)

static vs_status adopt_descriptor(vs_line_file *file, const char *path, int behind, vs_error *err) {
    int descriptor = fcntl(behind, F_DUPFD_CLOEXEC, 0);
    if (descriptor < 0) return vs_cannot_write(path, errno, err);
    *file = (vs_line_file){.path = path, .descriptor = descriptor};
    return VS_OK;
}

vs_status vs_line_file_open(vs_line_file *file, const char *path, const vs_settings *settings,
                            vs_error *err) {
    struct stat named;
    /* Other programs may write to the file behind /dev/stdout, so it is never read or truncated. */
    int behind = vs_descriptor_behind(path);
    if (behind >= 0 && lstat(path, &named) == 0 && !S_ISREG(named.st_mode))
        return adopt_descriptor(file, path, behind, err);
    bool special = stat(path, &named) == 0 && !S_ISREG(named.st_mode);
    int descriptor = open(path, OPEN_FLAGS | (special ? O_WRONLY : O_RDWR), 0666);
    if (descriptor < 0) return vs_cannot_write(path, errno, err);
    *file = (vs_line_file){.path = path, .descriptor = descriptor};
    if (special) return VS_OK;
    int refusal = flock(descriptor, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
    if (fstat(descriptor, &file->stats) != 0 || stat(path, &named) != 0)
        return vs_cannot_write(path, errno, err);
    /* The run that holds the lock may have replaced the file since it was opened here. */
    if (refusal == EWOULDBLOCK || named.st_ino != file->stats.st_ino)
        return vs_fail(err, VS_ERR_OUTPUT,
                       "%s: is locked, as another run is writing it; wait for that, or give this "
                       "output another name",
                       path);
    if (refusal)
        vs_settings_warn(settings, "%s: its file system has no locks, so start no second run on it",
                         path);
    file->size = file->stats.st_size;
    return VS_OK;
}

void vs_line_file_close(vs_line_file *file) {
    if (file->path) close(file->descriptor);
    file->path = NULL;
}

vs_status vs_line_file_add(vs_line_file *file, const char *lines, size_t size, vs_error *err) {
    int cause = vs_write_all(file->descriptor, lines, size);
    if (!cause && S_ISREG(file->stats.st_mode)) {
        file->size += (off_t)size;
        if (file->size % WRITEBACK_BYTES < (off_t)size) vs_begin_writeback(file->descriptor);
    }
    if (!cause) return VS_OK;
    vs_line_file_cut(file, file->size, NULL);
    return vs_cannot_write(file->path, cause, err);
}

vs_status vs_line_file_cut(vs_line_file *file, off_t size, vs_error *err) {
    if (S_ISREG(file->stats.st_mode) && ftruncate(file->descriptor, size) != 0)
        return vs_cannot_write(file->path, errno, err);
    file->size = size;
    return VS_OK;
}

vs_status vs_line_file_sync(vs_line_file *file, vs_error *err) {
    return S_ISREG(file->stats.st_mode) && fdatasync(file->descriptor) != 0
               ? vs_cannot_write(file->path, errno, err)
               : VS_OK;
}

vs_status vs_line_file_read(vs_line_file *file, vs_line_visitor visit, void *context,
                            vs_error *err) {
    if (!file->size) return VS_OK;
    FILE *stream = fopen(file->path, "re");
    if (!stream) return vs_cannot_read(file->path, errno, err);
    char *line = NULL;
    size_t capacity = 0, index = 0;
    vs_status status = VS_OK;
    for (ssize_t length; !status && (length = getline(&line, &capacity, stream)) > 0;)
        status = visit(context, index++, line, (size_t)length, err);
    if (!status && !feof(stream)) status = vs_cannot_read(file->path, errno, err);
    free(line);
    fclose(stream);
    return status;
}

typedef struct {
    vs_line_file temporary;
    const size_t *next, *end;
} copying;

static vs_status copy_unless_dropped(void *context, size_t index, const char *line, size_t length,
                                     vs_error *err) {
    copying *copy = context;
    if (copy->next == copy->end || *copy->next != index)
        return vs_line_file_add(&copy->temporary, line, length, err);
    copy->next++;
    assert(copy->next == copy->end || *copy->next > index);
    return VS_OK;
}

vs_status vs_line_file_drop(vs_line_file *file, const size_t *indices, size_t count,
                            vs_error *err) {
    char target[PATH_MAX], folder[PATH_MAX], temporary[PATH_MAX + 48];
    if (!realpath(file->path, target)) return vs_cannot_write(file->path, errno, err);
    vs_folder_of(target, folder);
    /* The name is always the same, so that the leftovers of killed runs do not pile up. */
    snprintf(temporary, sizeof temporary, "%s/.voidscope-%016" PRIx64 ".part", folder,
             vs_hash_text(target, 0));
    unlink(temporary);
    int descriptor = open(temporary, OPEN_FLAGS | O_RDWR | O_EXCL, 0600);
    if (descriptor < 0) return vs_cannot_write(temporary, errno, err);
    flock(descriptor, LOCK_EX | LOCK_NB);
    fchmod(descriptor, file->stats.st_mode & 0777);
    copying copy = {{file->path, descriptor, file->stats, 0}, indices, indices + count};
    vs_status status = vs_line_file_read(file, copy_unless_dropped, &copy, err);
    if (!status) status = vs_line_file_sync(&copy.temporary, err);
    if (!status && rename(temporary, target) != 0) status = vs_cannot_write(file->path, errno, err);
    if (status) {
        close(descriptor);
        unlink(temporary);
        return status;
    }
    vs_line_file_close(file);
    *file = copy.temporary;
    return VS_OK;
}
