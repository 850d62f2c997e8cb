"""Which of a paper's experiments the words of a table allow."""

from collections.abc import Sequence

from metalead_kg.extraction.phrases import key, words
from metalead_kg.extraction.rules.axes import Said
from metalead_kg.extraction.rules.clues import Clues
from metalead_kg.extraction.rules.naming import Unplaced
from metalead_kg.extraction.rules.paper import Experiment, Paper

Options = dict[Experiment, float]
_OF_ANY_TASK = {"F1", "Accuracy", "Precision", "Perplexity"}
_IN_PASSING = 0.1
_LABELS = ("header", "row", "section row")


def narrow(
    paper: Paper, said: Sequence[Said], asides: Sequence[Said], beside: tuple[str, ...]
) -> tuple[Options, str]:
    """The options left by each piece of the table, nearest first, and the first piece that had a say."""

    options, source = dict(paper.experiments), ""
    for piece in said:
        clues = piece.clues
        if not clues.text:
            continue
        if not source:
            options = _with_newcomers(paper, piece, options)
        options = _in_language(paper, piece, options, said) or options
        for keep in (_on_dataset, _of_task, _in_named_language, _with_subset):
            # A task that the header's metric rules out is mentioned in passing: "F1 with a language model".
            is_by_task = keep is _of_task and clues.tasks
            if kept := keep(
                paper, clues, _measured_by(paper, said[0].clues, options) if is_by_task else options
            ):
                options, source = kept, source or piece.source
    for piece in said:
        options = _measured_by(paper, piece.clues, options)
    own = set(said[0].clues.metrics)
    if own and all((own - {"AVG"}).isdisjoint(paper.usual_metrics(option)) for option in options):
        # A mean, or a metric of the paper's own, goes with the columns beside it.
        options = _measured_by(paper, Clues(metrics=beside), options)
    for piece in () if source else (*said, *asides):
        if kept := {o: w for o, w in options.items() if any(d.covers(o.dataset) for d in piece.trained_on)}:
            return kept, piece.source
    return options, source


def names_dataset(clues: Clues, option: Experiment) -> bool:
    return any(named.covers(option.dataset) for named in clues.datasets)


def names_language(clues: Clues, option: Experiment) -> bool:
    """`FR` is French, or the pair of English and French."""
    language = option.dataset.language
    return language in clues.languages or (
        len(language) > 2 and language.replace("en", "").strip("-") in clues.languages
    )


def _speaks(paper: Paper, clues: Clues, option: Experiment) -> bool:
    """Whether the dataset is in a language that is named, though its own name may not say so."""
    return names_language(clues, option) or paper.lexicon.language(option.dataset) in clues.languages


def names_task(clues: Clues, option: Experiment) -> bool:
    return option.task in clues.tasks


def _on_dataset(_: Paper, clues: Clues, options: Options) -> Options:
    return {o: w for o, w in options.items() if names_dataset(clues, o)} if clues.datasets else {}


def _of_task(_: Paper, clues: Clues, options: Options) -> Options:
    return {o: w for o, w in options.items() if names_task(clues, o)} if clues.tasks else {}


def _in_named_language(paper: Paper, clues: Clues, options: Options) -> Options:
    """A dataset that is named for the language comes before one that happens to be in it."""
    speaking = {o: w for o, w in options.items() if _speaks(paper, clues, o)} if clues.languages else {}
    named = {o: w for o, w in speaking.items() if names_language(clues, o)}
    return named if _prominent(named, speaking) else speaking


def _with_subset(paper: Paper, clues: Clues, options: Options) -> Options:
    if not clues.rest:
        return {}
    written = {key(clues.rest), *(words(clues.rest)[-1:] if clues.splits else ())}
    subsets = paper.lexicon.subsets
    return {o: w for o, w in options.items() if not written.isdisjoint(subsets.get(o.dataset.corpus, ()))}


def _with_newcomers(paper: Paper, piece: Said, options: Options) -> Options:
    """A label that names what the text doesn't must not be filed under what the text does name."""
    clues = piece.clues
    if clues.datasets:
        if any(names_dataset(clues, option) for option in options):
            return options
        return {Experiment(t, d): share for d in clues.datasets for t, share in paper.tasks_of(d).items()}
    if clues.rest or piece.source not in _LABELS:
        return options
    if len(clues.tasks) == 1 and options and not any(names_task(clues, option) for option in options):
        task = clues.tasks[0]
        serving = {
            o.dataset: w for o, w in options.items() if task in paper.lexicon.benchmark(o.dataset).tasks
        }
        if not serving and len({option.dataset for option in options}) > 1:
            raise Unplaced(f"the paper names no dataset for {task}")
        return {Experiment(task, d): w for d, w in serving.items() or ((o.dataset, 1) for o in options)}
    return options


def _in_language(paper: Paper, piece: Said, options: Options, said: Sequence[Said]) -> Options:
    """The same corpora in the language that a label spells out, if none of them is in it."""
    clues = piece.clues
    language = clues.languages[0] if len(clues.languages) == 1 else ""
    name = paper.lexicon.language_names.get(language)
    if not name or piece.source not in _LABELS:
        return {}
    several = {
        option._replace(dataset=option.dataset._replace(language=language)): weight
        for option, weight in options.items()
        if paper.lexicon.language(option.dataset._replace(language="")) == "several"
    }
    if named := {o: w for o, w in several.items() if any(names_dataset(each.clues, o) for each in said)}:
        return named
    if any(_speaks(paper, clues, option) for option in options):
        return {}
    if several := _prominent(several, options):
        return several
    if name not in clues.text or clues.rest:
        return {}
    siblings = {
        option._replace(dataset=dataset): weight
        for option, weight in options.items()
        for dataset in paper.lexicon.editions(option.dataset.corpus)
        if dataset.language == language and option.task in paper.lexicon.benchmark(dataset).tasks
    }
    if siblings or language == "en" or not all(option.dataset.language for option in options):
        return siblings
    return {
        option._replace(dataset=option.dataset._replace(language=language)): weight
        for option, weight in options.items()
        if "-" not in option.dataset.language
    }


def _prominent(some: Options, options: Options) -> Options:
    """Less those that the paper only mentions in passing."""
    return {o: w for o, w in some.items() if w >= _IN_PASSING * max(options.values())}


def _in_other_tasks(paper: Paper, metrics: set[str], options: Options) -> Options:
    """UAS on the Penn Treebank is dependency parsing, even if the text never says so."""
    lexicon = paper.lexicon
    return {
        option._replace(task=task): weight
        for option, weight in options.items()
        for task in lexicon.benchmark(option.dataset).tasks
        if not (metrics - _OF_ANY_TASK).isdisjoint(lexicon.tasks[task].metrics[:2])
    }


def _measured_by(paper: Paper, clues: Clues, options: Options) -> Options:
    metrics = set(clues.metrics) - {"AVG"}
    if not metrics:
        return options
    fitting = {o: w for o, w in options.items() if not metrics.isdisjoint(paper.usual_metrics(o))}
    options = fitting or _in_other_tasks(paper, metrics, options) or options
    own = {option: paper.lexicon.benchmark(option.dataset).metrics for option in options}
    # Two editions of a campaign may be told apart by their metrics alone.
    is_campaign = len({option.dataset.corpus for option in options}) == 1 and all(own.values())
    return {o: w for o, w in options.items() if is_campaign and not metrics.isdisjoint(own[o])} or options
