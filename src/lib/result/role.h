/* What a metric is to its result. */
#pragma once

enum { LATPUT_MAX_METRICS = 12 };

enum latput_role {
    LATPUT_THROUGHPUT,
    LATPUT_LATENCY,   /* a path; the longest of these is the result's latency */
    LATPUT_SIDE_PATH, /* a path that is only listed */
    LATPUT_PASS,      /* both latency and throughput: a snippet */
    LATPUT_RANGE_LATENCY,
    LATPUT_RANGE_THROUGHPUT,
    LATPUT_OTHER_METRIC, /* any quantity, with a name and a unit of its own */
    LATPUT_DETAIL,       /* needs no precision, and only its experiment reports it */
};
