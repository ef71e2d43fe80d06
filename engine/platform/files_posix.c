#include "files.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

FILE *gwi_open_file(const char *path) {
    return fopen(path, "rb");
}

int64_t gwi_bytes_left(FILE *stream) {
    const off_t here = ftello(stream);
    if (here < 0 || fseeko(stream, 0, SEEK_END) != 0)
        return -1;
    const off_t end = ftello(stream);
    return fseeko(stream, here, SEEK_SET) == 0 && end > here ? end - here : -1;
}

static int write_and_close(FILE *stream, bool on_disk, bool (*write)(FILE *, void *),
                           void *context) {
    errno = 0;
    int error = write(stream, context) ? 0 : ECANCELED;
    if (ferror(stream) || fflush(stream) != 0 || (on_disk && fsync(fileno(stream)) != 0))
        error = errno ? errno : EIO;
    if (fclose(stream) != 0 && !error)
        error = errno;
    return error;
}

// In the same folder, since a rename cannot cross file systems.
static FILE *create_beside(const char *path, char *name, size_t size) {
    const char *slash = strrchr(path, '/');
    const int folder = slash ? (int)(slash + 1 - path) : 0;
    for (unsigned attempt = 0;; attempt++) {
        if ((size_t)snprintf(name, size, "%.*s.gridwave-%ld-%u.tmp", folder, path, (long)getpid(),
                             attempt) >= size) {
            errno = ENAMETOOLONG;
            return NULL;
        }
        FILE *stream = fopen(name, "wbx");
        if (stream || errno != EEXIST)
            return stream;
    }
}

int gwi_replace_file(const char *path, bool (*write)(FILE *stream, void *context), void *context) {
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        FILE *stream = fopen(path, "wb");
        return stream ? write_and_close(stream, false, write, context) : errno;
    }
    char target[PATH_MAX]; // A symbolic link keeps pointing at the file.
    if (exists && (access(path, W_OK) != 0 || !(path = realpath(path, target))))
        return errno;

    char temporary[PATH_MAX];
    FILE *stream = create_beside(path, temporary, sizeof temporary);
    if (!stream)
        return errno;
    if (exists)
        (void)fchmod(fileno(stream), old.st_mode & 0777);
    int error = write_and_close(stream, true, write, context);
    if (!error && rename(temporary, path) != 0)
        error = errno;
    if (error)
        (void)remove(temporary);
    return error;
}
