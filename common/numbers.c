#include "common/numbers.h"

#include <math.h>

enum { MILLION = 1000000 };

char *put_whole(char *text, int64_t number) {
    if (number < 0)
        *text++ = '-';
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    char *end = text + 1;
    for (uint64_t higher = rest / 10; higher; higher /= 10)
        end++;
    for (char *digit = end; digit > text; rest /= 10)
        *--digit = (char)('0' + rest % 10);
    return end;
}

// Only the product is rounded. That can change the last digit only of a number that is next to
// half-way, so such a number is left to the C library, as are those that are negative or huge.
void print_cost(FILE *stream, double cost) {
    const int64_t whole = !signbit(cost) && cost < 1e15 ? (int64_t)cost : -1;
    const double millionths = whole < 0 ? 0 : (cost - (double)whole) * MILLION + 0.5;
    const int32_t fraction = (int32_t)millionths;
    if (whole < 0 || fabs(millionths - fraction - 0.5) > 0.5 - 1e-6) {
        fprintf(stream, "%.6f", cost);
        return;
    }
    // The fraction is written after a 1, which keeps its leading zeros and then becomes the point.
    char text[32], *point = put_whole(text, whole + fraction / MILLION);
    const char *end = put_whole(point, MILLION + fraction % MILLION);
    *point = '.';
    fwrite(text, 1, (size_t)(end - text), stream);
}
