// The headers of glibc 2.38 and later give these two functions new names, which glibc 2.28 lacks. The C libraries in
// endlab call them, and are compiled with the headers of the machine that builds them.
#include <stdlib.h>

long __isoc23_strtol(const char *text, char **end, int base) {
    return strtol(text, end, base);
}

unsigned long long __isoc23_strtoull(const char *text, char **end, int base) {
    return strtoull(text, end, base);
}
