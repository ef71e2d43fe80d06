// As much of POSIX's glob() as the tests use, for Windows. Only the last part of a pattern may have
// wildcards.
#ifndef GRIDWAVE_TESTS_GLOB_H
#define GRIDWAVE_TESTS_GLOB_H

#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GLOB_NOMATCH = 3, GLOB_MOST_NAMES = 512, GLOB_NAME_SIZE = 1024 };

typedef struct glob_t {
    size_t gl_pathc;
    char (*gl_pathv)[GLOB_NAME_SIZE];
} glob_t;

static inline int glob_order(const void *a, const void *b) {
    return strcmp(a, b);
}

static inline int glob(const char *pattern, int flags, void *on_error, glob_t *found) {
    (void)flags, (void)on_error;
    const char *slash = strrchr(pattern, '/');
    const int folder = slash ? (int)(slash + 1 - pattern) : 0;
    struct _finddata_t entry;
    const intptr_t search = _findfirst(pattern, &entry);
    if (search == -1)
        return GLOB_NOMATCH;
    *found = (glob_t){0, calloc(GLOB_MOST_NAMES, GLOB_NAME_SIZE)};
    do {
        if (!found->gl_pathv || found->gl_pathc == GLOB_MOST_NAMES)
            abort();
        snprintf(found->gl_pathv[found->gl_pathc++], GLOB_NAME_SIZE, "%.*s%s", folder, pattern,
                 entry.name);
    } while (_findnext(search, &entry) == 0);
    _findclose(search);
    qsort(found->gl_pathv, found->gl_pathc, GLOB_NAME_SIZE, glob_order);
    return 0;
}

static inline void globfree(glob_t *found) {
    free(found->gl_pathv);
}

#endif
