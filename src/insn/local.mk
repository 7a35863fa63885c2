# Instructions, snippets and reference tables.
