/* From a JSON tree to the model. Problems are left in the node's reading. */
#pragma once

#include "report/model.h"
#include "report/node.h"

void read_run(const struct node *document, Run *run);
void read_result(const struct node *node, struct result *result);
