/* Held out: functions that enter the kernel, always or now and then. */
#include "functions.h"
#include "work.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* Reads give zeros, and writes are discarded. */
static int zero_device = -1;

void open_zero_device(void)
{
    zero_device = open("/dev/zero", O_RDWR | O_CLOEXEC);
    if (zero_device < 0)
        abort();
}

/* Adds a line of ten digits. When the lines are full, they are hashed and written out. */
void held_journal_add(struct journal *journal, uint32_t number)
{
    char *line = &journal->text[journal->used++ * LINE_BYTES];
    line[LINE_BYTES - 1] = '\n';
#pragma GCC unroll 10
    for (int i = LINE_BYTES - 2; i >= 0; i--, number /= 10) {
        line[i] = (char)('0' + number % 10);
        BARRIER();
    }
    if (journal->used < JOURNAL_LINES)
        return;
    uint64_t hash = journal->hash;
    for (size_t i = 0; i < sizeof journal->text; i++) {
        hash = (hash ^ (uint8_t)journal->text[i]) * 0xbf58476d1ce4e5b9;
        hash = (hash ^ hash >> 27) * 0x94d049bb133111eb;
        hash = (hash ^ hash >> 31) * 0xd6e8feb86659fd93;
    }
    journal->hash = hash;
    if (write(zero_device, journal->text, sizeof journal->text) < 0)
        abort();
    journal->used = 0;
}

long held_read(uint8_t *bytes, size_t n)
{
    return pread(zero_device, bytes, n, 0);
}
