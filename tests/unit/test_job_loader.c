/* The runner's loader, on a small job file, whole and damaged. */
#include "runner/job_loader.h"

#include <glib.h>
#include <sys/mman.h>
#include <unistd.h>

static int linked;
void *const latput_links[] = {&linked};
const uint64_t latput_link_count = 1;

struct image {
    struct latput_job_file file;
    struct latput_job job;
    char name[8];
    uint64_t data_pointers[2], links[1];
};

#define AT(member) offsetof(struct image, member)

static const struct image whole = {{LATPUT_JOB_MAGIC, sizeof whole, AT(data_pointers), 2, AT(links),
                                    1, .jobs = (void *)AT(job), 1},
                                   {(void *)AT(name), .parameters = (void *)1},
                                   "expf",
                                   {AT(file.jobs), AT(job.name)},
                                   {AT(job.parameters)}};

static const struct latput_job_file *load(const struct image *image, size_t bytes)
{
    struct latput_error error = {""};
    int fd = memfd_create("jobs", 0);

    g_assert_cmpint(write(fd, image, bytes), ==, bytes);
    const struct latput_job_file *file = latput_jobs_load(fd, &error);
    g_assert_true(file || strstr(error.text, "job file"));
    close(fd);
    return file;
}

static void test_a_whole_file(void)
{
    const struct latput_job_file *file = load(&whole, sizeof whole);

    g_assert_nonnull(file);
    g_assert_cmpstr(file->jobs->name, ==, "expf");
    g_assert_true(file->jobs->parameters == &linked && !file->jobs->error);
}

static void test_every_truncation_is_refused(void)
{
    for (size_t bytes = 0; bytes < sizeof whole; bytes++)
        g_assert_null(load(&whole, bytes));
}

static void test_no_place_outside_the_file_is_taken(void)
{
    static const size_t offsets[] = {
        AT(file.magic), AT(file.bytes),      AT(file.data_pointers), AT(file.data_pointer_count),
        AT(file.links), AT(file.link_count), AT(file.jobs),          AT(file.job_count),
        AT(job.name),   AT(data_pointers),   AT(data_pointers[1]),   AT(links)};
    uint64_t random = 1;

    for (size_t i = 0; i < 100 * G_N_ELEMENTS(offsets); i++) {
        const size_t offset = offsets[i % G_N_ELEMENTS(offsets)];
        const uint64_t far = latput_random(&random) >> (1 + latput_random(&random) % 63),
                       outside = i / 100 % 2 ? sizeof whole + 1 + far : ~far;
        struct image damaged = whole;
        memcpy((char *)&damaged + offset, &outside, sizeof outside);
        if (load(&damaged, sizeof damaged))
            g_error("%#" G_GINT64_MODIFIER "x was taken at offset %zu", outside, offset);
    }
}

/* Then it may well load, but its jobs must lie within it. */
static void test_random_words(void)
{
    uint64_t random = 2;

    for (int i = 0; i < 5000; i++) {
        struct image damaged = whole;
        for (int words = 0; words <= i % 3; words++) {
            uint64_t value = latput_random(&random) % (sizeof whole / 4) * 4;
            memcpy((char *)&damaged + latput_random(&random) % (sizeof whole / 8) * 8, &value, 8);
        }
        const struct latput_job_file *file = load(&damaged, sizeof damaged);
        if (!file)
            continue;
        const uintptr_t start = (uintptr_t)file->jobs - (uintptr_t)file;
        g_assert_true(file->job_count == 0 ||
                      (start <= sizeof whole &&
                       file->job_count <= (sizeof whole - start) / sizeof *file->jobs));
        munmap((void *)file, sizeof whole);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/whole", test_a_whole_file);
    g_test_add_func("/truncated", test_every_truncation_is_refused);
    g_test_add_func("/outside", test_no_place_outside_the_file_is_taken);
    g_test_add_func("/random", test_random_words);
    return g_test_run();
}
