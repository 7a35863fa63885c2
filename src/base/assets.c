#include "base/assets.h"

#include <string.h>

const struct asset *asset_find(const char *name)
{
    for (const struct asset *asset = latput_assets; asset->name; asset++)
        if (strcmp(asset->name, name) == 0)
            return asset;
    return NULL;
}

const char *asset_text(const char *name)
{
    const struct asset *asset = asset_find(name);
    return asset ? asset->data : NULL;
}
