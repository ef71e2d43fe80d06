// Names are UTF-8 whatever the program's code page, so every call here is one of the wide ones.
#include "files.h"

#include "windows_api.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <string.h>
#include <wchar.h>

enum { NAME_SIZE = 4096, TEMPORARY_SIZE = 40, DESCRIPTOR_BYTES = 8192 };
typedef wchar_t wide_name[NAME_SIZE];

static const DWORD SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

static int last_error(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
        return ENOENT;
    case ERROR_ACCESS_DENIED:
        return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_PIPE_BUSY:
        return EBUSY;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_WRITE_PROTECT:
        return EROFS;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER:
        return ENAMETOOLONG;
    case ERROR_NO_UNICODE_TRANSLATION:
        return EILSEQ;
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME:
        return EINVAL;
    default:
        return EIO;
    }
}

// Gives the whole path, in the form that lifts the limit of 260 characters. Returns 0 or an errno.
static int widen(const char *path, wide_name name) {
    wide_name given, whole;
    if (!*path)
        return ENOENT;
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given, NAME_SIZE))
        return last_error();
    const DWORD length = GetFullPathNameW(given, NAME_SIZE, whole, NULL);
    if (!length)
        return last_error();
    if (length >= NAME_SIZE - 2 * TEMPORARY_SIZE)
        return ENAMETOOLONG;
    const bool on_drive = whole[0] != L'\\';
    const bool on_network =
        !on_drive && whole[2] != L'?' && !(whole[2] == L'.' && whole[3] == L'\\');
    wcscpy(name, on_drive ? L"\\\\?\\" : on_network ? L"\\\\?\\UNC" : L"");
    wcscat(name, whole + on_network);
    return 0;
}

// Windows refuses to open a folder with the same error as for a lack of permission.
static int open_existing(const wchar_t *name, DWORD access, HANDLE *file) {
    *file = CreateFileW(name, access, SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL);
    if (*file != INVALID_HANDLE_VALUE)
        return 0;
    const int error = last_error();
    const DWORD attributes = GetFileAttributesW(name);
    const bool is_folder =
        attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY;
    return is_folder ? EISDIR : error;
}

// The stream owns the handle, which is closed if there is no stream.
static FILE *stream_of(HANDLE file, int flags, const char *mode) {
    const int descriptor = _open_osfhandle((intptr_t)file, flags | _O_BINARY);
    FILE *stream = descriptor < 0 ? NULL : _fdopen(descriptor, mode);
    if (descriptor < 0)
        CloseHandle(file);
    else if (!stream)
        _close(descriptor);
    return stream;
}

FILE *gwi_open_file(const char *path) {
    wide_name name;
    HANDLE file = NULL;
    int error = widen(path, name);
    if (!error)
        error = open_existing(name, GENERIC_READ, &file);
    if (!error)
        return stream_of(file, _O_RDONLY, "rb");
    errno = error;
    return NULL;
}

// Seeking in a pipe seems to work here, and gives nonsense.
int64_t gwi_bytes_left(FILE *stream) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives handles as integers.
    HANDLE file = (HANDLE)_get_osfhandle(_fileno(stream));
    LARGE_INTEGER end;
    if (GetFileType(file) != FILE_TYPE_DISK || !GetFileSizeEx(file, &end))
        return -1;
    const int64_t here = _ftelli64(stream);
    return here >= 0 && end.QuadPart > here ? end.QuadPart - here : -1;
}

static int write_and_close(HANDLE file, bool (*write)(FILE *, void *), void *context) {
    const bool on_disk = GetFileType(file) == FILE_TYPE_DISK;
    FILE *stream = stream_of(file, _O_WRONLY, "wb");
    if (!stream)
        return EMFILE;
    errno = 0;
    int error = write(stream, context) ? 0 : ECANCELED;
    if (ferror(stream) || fflush(stream) != 0)
        error = errno ? errno : EIO;
    else if (on_disk && !FlushFileBuffers(file))
        error = last_error();
    if (fclose(stream) != 0 && !error)
        error = errno;
    return error;
}

// In the same folder, since a rename cannot cross volumes. It gets the old file's permissions, if
// there is one and its file system has them.
static int create_beside(const wchar_t *name, wide_name temporary, HANDLE *file) {
    DWORD descriptor[DESCRIPTOR_BYTES / sizeof(DWORD)], needed = 0;
    SECURITY_ATTRIBUTES security = {sizeof security, NULL, FALSE};
    if (GetFileSecurityW(name, DACL_SECURITY_INFORMATION, descriptor, sizeof descriptor, &needed))
        security.lpSecurityDescriptor = descriptor;
    wcscpy(temporary, name);
    wchar_t *own_name = wcsrchr(temporary, L'\\') + 1;
    for (unsigned attempt = 0;; attempt++) {
        (void)swprintf(own_name, TEMPORARY_SIZE, L".gridwave-%lu-%u.tmp", GetCurrentProcessId(),
                       attempt);
        *file = CreateFileW(temporary, GENERIC_WRITE, 0, &security, CREATE_NEW, 0, NULL);
        const int error = *file == INVALID_HANDLE_VALUE ? last_error() : 0;
        if (error != EEXIST)
            return error;
    }
}

// A symbolic link keeps pointing at the file. Some drivers cannot give the name: then it stays.
static void follow_links(HANDLE file, wide_name name) {
    wide_name target;
    const DWORD length = GetFinalPathNameByHandleW(file, target, NAME_SIZE, 0);
    if (length > 0 && length < NAME_SIZE - TEMPORARY_SIZE)
        wcscpy(name, target);
}

// ReplaceFileW() is not used, since it can fail after it has removed the old file.
int gwi_replace_file(const char *path, bool (*write)(FILE *stream, void *context), void *context) {
    wide_name name, temporary;
    HANDLE file = NULL;
    int error = widen(path, name);
    if (error)
        return error;
    error = open_existing(name, GENERIC_WRITE, &file);
    if (error && error != ENOENT)
        return error;
    if (!error) {
        if (GetFileType(file) != FILE_TYPE_DISK)
            return write_and_close(file, write, context);
        follow_links(file, name);
        CloseHandle(file);
    }
    error = create_beside(name, temporary, &file);
    if (error)
        return error;
    error = write_and_close(file, write, context);
    if (!error && !MoveFileExW(temporary, name, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
        error = last_error();
    if (error)
        DeleteFileW(temporary);
    return error;
}
