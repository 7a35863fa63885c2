#include "../functions/functions.h"
#include "../plain/plain.h"

PLAIN_LOOP(in_place_word, throughput)
{
    EACH_CALL(in_place_word(slot(call, 64)));
}

PLAIN_LOOP(in_place_word, chained)
{
    EACH_CALL(in_place_word(slot(0, 64)));
}

PLAIN_LOOP(in_place_permute, throughput)
{
    EACH_CALL(in_place_permute(slot(call, 64)));
}

PLAIN_LOOP(in_place_permute, chained)
{
    EACH_CALL(in_place_permute(slot(0, 64)));
}

PLAIN_LOOP(in_place_sums, throughput)
{
    EACH_CALL(in_place_sums(slot(call, 128)));
}

PLAIN_LOOP(in_place_sums, chained)
{
    EACH_CALL(in_place_sums(slot(0, 128)));
}
