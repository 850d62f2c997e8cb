"""Counting tokens without a tokenizer, which would be one model's and need a download."""

import re

# As byte-pair tokenizers cut text: a short word, up to three digits, a short run of signs, a line's end.
_TOKEN = re.compile(r"[A-Z]?[a-z]{1,9}|[A-Z]{1,3}|[0-9]{1,3}|[!-/:-@\[-`{-~]{1,3}|\n+|\S")


def estimate_tokens(text: str) -> int:
    return len(_TOKEN.findall(text))
