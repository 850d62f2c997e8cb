"""One module for each format, with `ORDER`, `matches(path, head)` and `read(path, options)`.

Formats are asked in the order of their `ORDER`, so the narrower ones have the lower numbers. `head` is the
start of the file as text, without leading spaces. A reader raises InputError without the file's name.
`READS_ITS_FOLDER` says that a file means something else in another folder, as one that names no model does.
"""
