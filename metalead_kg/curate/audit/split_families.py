"""Finds boards that may be cross-domain only because a part of a dataset was taken for a family of its own."""

from collections.abc import Iterator

from metalead_kg.curate.audit.entries import names_command, results_naming
from metalead_kg.curate.audit.findings import finding
from metalead_kg.names.keys import dataset_tokens, is_language_or_version
from metalead_kg.query.view import View
from metalead_kg.show.formats import Row


def split_families(view: View) -> Iterator[Row]:
    flagged = set()
    for row in view.select("crossed-families"):
        for side, other in (("test", "train"), ("train", "test")):
            name, family = row[side], row[other]
            part = _part(name, family)
            known = view.names.dataset(name).family
            if part and name not in flagged and not (known and known.listed):
                flagged.add(name)
                # As a subset it keeps its own board, so pasting this never merges two test sets.
                command = names_command("alias", "dataset", name, f"{family} {side} {part}")
                yield finding(
                    f"dataset {name}",
                    f"Training on {row['train']} and testing on {row['test']} counts as cross-domain, but one name"
                    f" begins with the other. If {name} is only another name of {family}, alias it to that.",
                    f"If it is a part: {command}",
                    command,
                    row | {"ids": results_naming(view, "dataset", [name])[name]},
                )


def _part(name: str, family: str) -> str | None:
    """The words that `name` adds to `family`, unless they are a language, which is another domain."""
    stem, words = dataset_tokens(family), dataset_tokens(name)
    added = words[len(stem) :]
    if words[: len(stem)] != stem or not any(word[0].isalnum() for word in added):
        return None
    if all(word.isalpha() and is_language_or_version(word) for word in added):
        return None
    return " ".join(added)
