#include "../functions/functions.h"
#include "../plain/plain.h"

PLAIN_LOOP(in_place_word, throughput)
{
    EACH_CALL(in_place_word(SLOT(64)));
}

PLAIN_LOOP(in_place_word, chained)
{
    EACH_CALL(in_place_word((void *)arena));
}

PLAIN_LOOP(in_place_permute, throughput)
{
    EACH_CALL(in_place_permute(SLOT(64)));
}

PLAIN_LOOP(in_place_permute, chained)
{
    EACH_CALL(in_place_permute((void *)arena));
}

PLAIN_LOOP(in_place_sums, throughput)
{
    EACH_CALL(in_place_sums(SLOT(128)));
}

PLAIN_LOOP(in_place_sums, chained)
{
    EACH_CALL(in_place_sums((void *)arena));
}
