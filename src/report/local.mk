# Writers of results.
