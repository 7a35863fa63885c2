/* A result's members in JSON. docs/results.md lists the keys. */
#pragma once

#include "lib/counter/events.h"
#include "lib/result/json.h"
#include "lib/result/result.h"

struct latput_result_style {
    const struct latput_events *events;
    const char *baseline; /* its name, for a rival */
    bool lists_lone_path, keeps_raw_rounds;
    const char *whole_error; /* if the result holds only its start */
};

void latput_result_write(struct latput_json *json, const struct latput_job_result *result,
                         const struct latput_result_style *style);
