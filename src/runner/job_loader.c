#include "runner/job_loader.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/stat.h>

static bool holds_list(const struct latput_job_file *file, uint64_t offset, uint64_t count)
{
    return offset % 8 == 0 && offset <= file->bytes && count <= (file->bytes - offset) / 8;
}

/* A link of another program stays a small number: not NULL, and never followed here. */
static bool relocate(struct latput_job_file *file, uint64_t list, uint64_t count, bool are_links)
{
    const uint64_t *places = (const uint64_t *)((char *)file + list);
    const uint64_t link_count = &latput_link_count ? latput_link_count : 0;

    for (size_t i = 0; i < count; i++) {
        if (!holds_list(file, places[i], 1) ||
            places[i] < offsetof(struct latput_job_file, settings))
            return false;
        uintptr_t *pointer = (uintptr_t *)((char *)file + places[i]);
        if (!are_links && *pointer > file->bytes)
            return false;
        if (!are_links)
            *pointer += (uintptr_t)file;
        else if (*pointer - 1 < link_count)
            *pointer = (uintptr_t)latput_links[*pointer - 1];
    }
    return true;
}

static bool holds_jobs(const struct latput_job_file *file)
{
    uint64_t offset = (uintptr_t)file->jobs - (uintptr_t)file;
    return file->job_count == 0 || (offset <= file->bytes &&
                                    file->job_count <= (file->bytes - offset) / sizeof *file->jobs);
}

const struct latput_job_file *latput_jobs_load(int fd, struct latput_error *error)
{
    struct latput_job_file *file = &latput_embedded_jobs;
    struct stat details = {0};

    if (fd >= 0 &&
        (fstat(fd, &details) != 0 || (file = mmap(NULL, details.st_size, PROT_READ | PROT_WRITE,
                                                  MAP_PRIVATE, fd, 0)) == MAP_FAILED)) {
        latput_fail(error, "cannot read the job file: %s", strerror(errno));
        return NULL;
    }
    if (!file ||
        (fd >= 0 &&
         ((size_t)details.st_size < sizeof *file || file->bytes != (uint64_t)details.st_size)) ||
        memcmp(file->magic, LATPUT_JOB_MAGIC, sizeof LATPUT_JOB_MAGIC) != 0 ||
        !holds_list(file, file->data_pointers, file->data_pointer_count) ||
        !holds_list(file, file->links, file->link_count) ||
        !relocate(file, file->data_pointers, file->data_pointer_count, false) ||
        !relocate(file, file->links, file->link_count, true) || !holds_jobs(file)) {
        latput_fail(error, "there is no job file, or it is damaged");
        return NULL;
    }
    /* Then it is no part of the memory in which a function might keep a state. */
    if (fd >= 0)
        mprotect(file, file->bytes, PROT_READ);
    return file;
}
