#include "runner/runner.h"

int main(int argc, char **argv)
{
    return latput_runner_main(argc, argv);
}
