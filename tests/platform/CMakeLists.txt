gridwave_library_test(files DEVICES cpu SOURCES files.c)
