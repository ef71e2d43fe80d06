#include "common/system.h"

#include "engine/platform/windows_api.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <direct.h>
#include <fcntl.h>
#include <io.h>

static UINT shell_code_page;

static void restore_code_page(void) {
    fflush(stdout);
    SetConsoleOutputCP(shell_code_page);
}

// A console's input stays text, or Ctrl-Z would not end it.
void set_up_process(void) {
    if (!_isatty(_fileno(stdin)))
        _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    shell_code_page = GetConsoleOutputCP();
    if (shell_code_page && SetConsoleOutputCP(CP_UTF8))
        atexit(restore_code_page);
}

// A console counts only if it can be made to understand a terminal's escapes.
int terminal_columns(void) {
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    CONSOLE_SCREEN_BUFFER_INFO screen;
    DWORD mode = 0;
    if (!GetConsoleScreenBufferInfo(console, &screen) || !GetConsoleMode(console, &mode) ||
        !SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING))
        return -1;
    return screen.srWindow.Right - screen.srWindow.Left + 1;
}

void find_processor_name(char *name, size_t size) {
    char found[256];
    DWORD bytes = sizeof found;
    if (RegGetValueA(HKEY_LOCAL_MACHINE, "HARDWARE\\DESCRIPTION\\System\\CentralProcessor\\0",
                     "ProcessorNameString", RRF_RT_REG_SZ, NULL, found, &bytes) == ERROR_SUCCESS)
        snprintf(name, size, "%s", found);
}

const char *home_folder(void) {
    return getenv("USERPROFILE");
}

// A colon does not end a folder, since the name of a generated map has one.
const char *base_name(const char *path) {
    for (const char *end; (end = strpbrk(path, "/\\"));)
        path = end + 1;
    return path;
}

// stat() gives every file the number 0 here.
bool identify_file(const char *path, file_identity *identity) {
    HANDLE file = CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    BY_HANDLE_FILE_INFORMATION about = {0};
    const bool known = GetFileInformationByHandle(file, &about);
    CloseHandle(file);
    *identity = (file_identity){about.dwVolumeSerialNumber,
                                (uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow};
    return known;
}

bool make_folder(const char *path) {
    return _mkdir(path) == 0 || errno == EEXIST;
}

bool move_file(const char *from, const char *to) {
    if (MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING))
        return true;
    errno = GetLastError() == ERROR_FILE_NOT_FOUND ? ENOENT : EACCES;
    return false;
}

any_function load_function(const char *path, const char *name, const char **cause) {
    static char message[2 * MAX_PATH];
    char whole[MAX_PATH], reason[MAX_PATH] = "";
    HMODULE library = _fullpath(whole, path, sizeof whole)
                          ? LoadLibraryExA(whole, NULL, LOAD_WITH_ALTERED_SEARCH_PATH)
                          : NULL;
    const any_function function = library ? (any_function)GetProcAddress(library, name) : NULL;
    FormatMessageA(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                       FORMAT_MESSAGE_MAX_WIDTH_MASK,
                   NULL, GetLastError(), 0, reason, sizeof reason, NULL);
    snprintf(message, sizeof message, "%s: %s", path, reason);
    *cause = message;
    return function;
}

// The shell has no exit code of its own for a missing program, and would try the working folder
// first.
FILE *start_program(const char *name) {
    char program[MAX_PATH], command[2 * MAX_PATH];
    const char *folders = getenv("PATH");
    const DWORD length =
        folders ? SearchPathA(folders, name, ".exe", sizeof program, program, NULL) : 0;
    if (length == 0 || length >= sizeof program) {
        errno = ENOENT;
        return NULL;
    }
    snprintf(command, sizeof command, "\"\"%s\" 2>NUL\"", program);
    return _popen(command, "wb");
}

int finish_program(FILE *input) {
    return _pclose(input);
}

double erand48(unsigned short state[3]) {
    uint64_t bits = (uint64_t)state[2] << 32 | (uint64_t)state[1] << 16 | state[0];
    bits = (bits * 0x5DEECE66D + 0xB) & 0xFFFFFFFFFFFF;
    for (int i = 0; i < 3; i++)
        state[i] = (unsigned short)(bits >> 16 * i);
    return (double)bits * 0x1p-48;
}
#else
#include <dlfcn.h>
#include <limits.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

void set_up_process(void) {
    signal(SIGXFSZ, SIG_IGN);
}

int terminal_columns(void) {
    struct winsize size;
    if (!isatty(STDERR_FILENO))
        return -1;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

void find_processor_name(char *name, size_t size) {
    FILE *stream = fopen("/proc/cpuinfo", "r");
    if (!stream)
        return;
    for (char line[256], found[256]; fgets(line, sizeof line, stream);)
        if (sscanf(line, "model name : %255[^\n]", found) == 1) {
            snprintf(name, size, "%s", found);
            break;
        }
    fclose(stream);
}

const char *home_folder(void) {
    return getenv("HOME");
}

const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool identify_file(const char *path, file_identity *identity) {
    struct stat about;
    if (stat(path, &about) != 0)
        return false;
    *identity = (file_identity){(uint64_t)about.st_dev, about.st_ino};
    return true;
}

bool make_folder(const char *path) {
    return mkdir(path, 0777) == 0 || errno == EEXIST;
}

bool move_file(const char *from, const char *to) {
    return rename(from, to) == 0;
}

any_function load_function(const char *path, const char *name, const char **cause) {
    char whole[PATH_MAX]; // Without a slash, dlopen() would look in the system's folders.
    snprintf(whole, sizeof whole, "%s%s", strchr(path, '/') ? "" : "./", path);
    void *library = dlopen(whole, RTLD_NOW);
    const union {
        void *object;
        any_function function;
    } found = {library ? dlsym(library, name) : NULL};
    *cause = dlerror();
    return found.function;
}

// A program that ends early must not end this one too.
static void (*pipe_handler)(int);

FILE *start_program(const char *name) {
    char command[PATH_MAX];
    snprintf(command, sizeof command, "%s 2>/dev/null", name);
    FILE *input = popen(command, "w"); // NOLINT(cert-env33-c,bugprone-command-processor)
    if (input)
        pipe_handler = signal(SIGPIPE, SIG_IGN);
    return input;
}

int finish_program(FILE *input) {
    const int status = pclose(input);
    signal(SIGPIPE, pipe_handler);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}
#endif
