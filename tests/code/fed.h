#pragma once

struct two_words {
    long first, second;
};

struct five_words {
    long words[5];
};
