/* What the C tests share. `main` makes a queue on the backend that its first argument names, and
 * three buffers of twelve numbers there. */
#ifndef STRIDEFILL_TESTS_C_FIXTURE_H
#define STRIDEFILL_TESTS_C_FIXTURE_H

#include <string.h>

#include <stridefill.h>

enum { COUNT = 12 };

extern stridefill_queue* queue;
extern stridefill_buffer* buffers[3];

/* Each test program defines this. */
void run_tests(void);

void check(int is_true, int line);

#define CHECK(condition) check(condition, __LINE__)
#define SUCCEEDS(call) CHECK((call) == STRIDEFILL_SUCCESS)
#define REFUSED(call, text) \
  CHECK((call) == STRIDEFILL_ERROR_INVALID_ARGUMENT && strstr(stridefill_last_error(), text))

/* A 3 by 4 matrix of 32-bit integers, given as digits, in one of the buffers. */
stridefill_array matrix(int buffer, const char* digits);
/* Such a matrix of nines in the first buffer. */
stridefill_array nines(void);
/* Whether the buffer holds these digits. */
int holds(int buffer, const char* digits);

#endif
