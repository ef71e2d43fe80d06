#define _GNU_SOURCE // For O_TMPFILE.
#include "files.h"

#include <errno.h>
#include <fcntl.h>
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

static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

// The file that a symbolic link leads to, even if that does not exist yet.
static int follow_links(const char *path, char target[PATH_MAX]) {
    enum { MOST_LINKS = 40 };
    if (snprintf(target, PATH_MAX, "%s", path) >= PATH_MAX)
        return ENAMETOOLONG;
    for (int links = 0; links < MOST_LINKS; links++) {
        char next[PATH_MAX];
        const ssize_t length = readlink(target, next, sizeof next);
        if (length <= 0)
            return 0;
        const int folder = next[0] == '/' ? 0 : folder_length(target);
        if (folder + length >= PATH_MAX)
            return ENAMETOOLONG;
        memcpy(target + folder, next, (size_t)length);
        target[folder + length] = '\0';
    }
    return ELOOP;
}

// The new file, which is in the old one's folder since a rename cannot cross file systems.
typedef struct draft {
    int file;
    char name[PATH_MAX]; // Empty while it has none.
} draft;

// A file with no name vanishes however the process ends, so an interrupt leaves nothing behind.
// Returns -1 where the system or the file system has no such files. Android has them, but forbids
// an app the hard link that would name one.
static int create_unnamed(const char *path) {
#if defined(O_TMPFILE) && !defined(__ANDROID__)
    char folder[PATH_MAX + 1];
    (void)snprintf(folder, sizeof folder, "%.*s.", folder_length(path), path);
    if (access("/proc/self/fd", X_OK) == 0)
        return open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
#endif
    (void)path;
    return -1;
}

// Gives the draft a name that is not in use, and creates it if it is not open.
static int name_draft(const char *path, draft *made) {
    char open_file[32];
    (void)snprintf(open_file, sizeof open_file, "/proc/self/fd/%d", made->file);
    int error = EEXIST;
    for (unsigned attempt = 0; error == EEXIST; attempt++) {
        if (snprintf(made->name, PATH_MAX, "%.*s.gridwave-%ld-%u.tmp", folder_length(path), path,
                     (long)getpid(), attempt) >= PATH_MAX)
            error = ENAMETOOLONG;
        else if (made->file >= 0)
            error =
                linkat(AT_FDCWD, open_file, AT_FDCWD, made->name, AT_SYMLINK_FOLLOW) ? errno : 0;
        else if ((made->file = open(made->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) < 0)
            error = errno;
        else
            error = 0;
    }
    if (error)
        made->name[0] = '\0';
    return error;
}

// The stream has a descriptor of its own, since a file with no name must stay open to be given one.
static int fill_draft(const draft *made, bool (*write)(FILE *, void *), void *context) {
    const int copy = fcntl(made->file, F_DUPFD_CLOEXEC, 0);
    FILE *stream = copy < 0 ? NULL : fdopen(copy, "wb");
    if (stream)
        return write_and_close(stream, true, write, context);
    const int error = errno;
    if (copy >= 0)
        (void)close(copy);
    return error;
}

int gwi_replace_file(const char *path, bool (*write)(FILE *stream, void *context), void *context) {
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        FILE *stream = fopen(path, "wb");
        return stream ? write_and_close(stream, false, write, context) : errno;
    }
    char target[PATH_MAX];
    int error = exists && access(path, W_OK) != 0 ? errno : follow_links(path, target);
    if (error)
        return error;
    draft made = {.file = create_unnamed(target)};
    if (made.file < 0 && (error = name_draft(target, &made)) != 0)
        return error;
    if (exists)
        (void)fchmod(made.file, old.st_mode & 0777);
    error = fill_draft(&made, write, context);
    if (!error && !made.name[0])
        error = name_draft(target, &made);
    if (!error && rename(made.name, target) != 0)
        error = errno;
    if (error && made.name[0])
        (void)remove(made.name);
    (void)close(made.file);
    return error;
}
