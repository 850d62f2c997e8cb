"""From a run to the same run with the names of a list."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path

from metalead_kg.curate.normalise.normalising import Normalisation, normalise_run
from metalead_kg.curate.normalise.run_file import read_run
from metalead_kg.errors import UsageError
from metalead_kg.extraction.llm.client.options import Model, StrPath
from metalead_kg.extraction.llm.client.session import Session
from metalead_kg.extraction.vocabulary import Vocabulary


def normalise(
    run: StrPath,
    *,
    vocabulary: StrPath | Mapping[str, Sequence[str]] | None = None,
    gold: StrPath | None = None,
    model: Model | str | None = None,
) -> Normalisation:
    """Matches each name in a file of results to a candidate, or keeps it.

    The candidates are a `vocabulary`, as for `extract`; or each paper's own names in a `gold` file, which the
    run then records as `seen_gold`; or else the built-in names. Rules go first. The `model`, if there is one,
    is asked the rest, and only a candidate is taken from it.
    """
    if vocabulary is not None and gold is not None:
        raise UsageError("A vocabulary and a gold are two lists of candidates. Give one of them.")
    papers = read_run(Path(run))
    names = None if vocabulary is None else Vocabulary.given(vocabulary)
    gold_papers = None if gold is None else read_run(Path(gold))
    inputs = [Path(file).absolute() for file in (run, vocabulary, gold) if isinstance(file, str | PathLike)]
    if model is None:
        return normalise_run(papers, names, gold_papers, None, inputs)
    with Session(model if isinstance(model, Model) else Model(model), inputs) as session:
        return normalise_run(papers, names, gold_papers, session, [*inputs, *session.files])
