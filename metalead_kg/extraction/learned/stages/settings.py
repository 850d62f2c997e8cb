"""What tables mostly leave unsaid: the task, whether the data is a dev split, and what was trained on."""

from collections import defaultdict
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from metalead_kg.extraction.learned.evidence.known import known_in
from metalead_kg.extraction.learned.evidence.pieces import Piece, Role
from metalead_kg.extraction.learned.evidence.text import stretch_of
from metalead_kg.extraction.learned.evidence.words import keys_of
from metalead_kg.extraction.learned.model import Batch, Floats
from metalead_kg.extraction.learned.study import Name, Stage, Study, TableStudy
from metalead_kg.model.labels import SAME

_DEV = ("dev", "development", "validation", "val", "valid", "minival")
_TRAINING = (
    *("zeroshot", "fewshot", "finetune", "finetuning", "finetuned", "epochs", "training set", "trained on"),
    *("prompt", "llms", "pretraining", "split", "train", "unsupervised", "source", "transfer", "instruction"),
)


class Experiment(NamedTuple):
    """The results of a table on one dataset."""

    table: TableStudy
    spots: list[int]
    test: Name
    heading: str
    """The header or label that names their task, if one does."""
    task: str = ""


def _experiments(study: Study) -> list[Experiment]:
    experiments = []
    for table in study.tables:
        tasks = {piece for piece in table.pieces[1:] if _names_a_task(piece)}
        groups: dict[tuple[str, str | None, str], list[int]] = defaultdict(list)
        for spot in table.results:
            meaning = table.findings[spot].meaning
            heading = next((piece.text for piece in table.over[spot] if piece in tasks), "")
            groups[meaning.test, dict(meaning.conditions).get("shots"), heading].append(spot)
        for (_, _, heading), spots in groups.items():
            if choice := table.findings[spots[0]].test:
                experiments.append(Experiment(table, spots, choice.name, heading))
    return experiments


def _names_a_task(piece: Piece) -> bool:
    is_listed = any(each.kind == "task" and len(piece.words) < 4 for each in known_in(piece.text))
    return piece.holds[Role.TASK] > (0.05 if is_listed else 0.5)


def _ask_task(study: Study) -> Batch:
    question, text, experiments = Batch(), study.text, _experiments(study)
    served = [each.test.known.term.tasks if each.test.known else () for each in experiments]
    common = [label for (kind, label), _ in text.whole.known.most_common() if kind == "task"][:4]
    for experiment, tasks in zip(experiments, served, strict=True):
        table, spots, test, heading, _ = experiment
        near = [stretch_of(heading), table.caption_text, text.title, table.citing, text.abstract]
        named = [label for stretch in near for kind, label in stretch.known if kind == "task"]
        names = list(dict.fromkeys([*tasks, *named[:5], *common]))
        stretches = [*near, table.sections, text.whole, text.beside(test.text, test.known)]
        counts = [[stretch.known["task", name] for stretch in stretches] for name in names]
        most = [max(column) for column in zip(*counts, strict=True)]
        metrics = {choice.name.identity for spot in spots if (choice := table.findings[spot].metric)}
        for name, row in zip(names, counts, strict=True):
            usual = {
                metric
                for known in known_in(name)
                if known.term.label == name
                for metric in known.term.metrics
            }
            numbers = [*row, *(count / top if top else -1 for count, top in zip(row, most, strict=True))]
            numbers += [tasks.index(name) if name in tasks else 9, len(tasks), len(names)]
            numbers += [
                sum(name in others for others in served) / len(served),
                len(metrics & usual) / (len(metrics) or 1),
            ]
            question.add(experiment._replace(task=name), numbers)
    return question


def _settle_task(study: Study, question: Batch, answers: Floats) -> None:
    """A paper has one task for a dataset, unless its headers name several."""
    votes: dict[object, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    voters: dict[object, dict[int, Experiment]] = defaultdict(dict)
    for experiment, probability in zip(question.items, answers[:, 1].tolist(), strict=True):
        table, spots, test, heading, task = experiment
        in_caption = [label for kind, label in table.caption_text.known if kind == "task"]
        key = test.identity, heading, *in_caption
        votes[key][task] += probability
        voters[key][id(spots)] = experiment
    for voted, tasks in votes.items():
        best = max(tasks, key=tasks.__getitem__)
        for table, spots, test, *_ in voters[voted].values():
            served = test.known.term.tasks if test.known and not test.known.ambiguous else ()
            if len(served) == 1 or tasks[best] > (0.1 if best in served else 0.25) * len(voters[voted]):
                table.say(spots, task=served[0] if len(served) == 1 else best)


@lru_cache(maxsize=1)  # Two stages ask it in turn.
def _ask_data(study: Study) -> Batch:
    question, text = Batch(), study.text
    of_paper = [
        1000 * text.whole.count(phrase) / (len(text.whole.words) / 6 + 1)
        for phrase in (*_TRAINING, *_DEV[:4])
    ]
    summary = sorted({*text.title.words.split(), *text.abstract.words.split()})
    for experiment in _experiments(study):
        table, spots, test, *_ = experiment
        meaning, beside = table.findings[spots[0]].meaning, text.beside(test.text, test.known)
        has_training = test.known.term.training if test.known else None
        numbers = [
            -1 if has_training is None else has_training,
            "shots" in dict(meaning.conditions),
            *of_paper,
        ]
        for stretch in (table.caption_text, table.citing, table.sections, beside):
            numbers += [
                sum(map(stretch.count, _DEV)),
                stretch.count("test"),
                *map(stretch.count, _TRAINING[:8]),
            ]
        numbers += [
            table.holds(Role.SPLIT),
            table.axis_roles["caption"][Role.SPLIT],
            table.caption_text.count("ablation"),
        ]
        numbers += [len({each.meaning.test for each in table.findings})]
        keys = table.caption.keys
        caption = {*keys, *map(" ".join, pairwise(keys)), *(f"t={key}" for key in keys_of(meaning.task))}
        question.add(experiment, numbers, sorted(caption), summary)
    return question


def _settle_split(study: Study, question: Batch, answers: Floats) -> None:
    for (table, spots, *_), probability in zip(question.items, answers[:, 1].tolist(), strict=True):
        if probability > 0.5:
            table.say([spot for spot in spots if not table.findings[spot].meaning.split], split="dev")


def _settle_training(study: Study, question: Batch, answers: Floats) -> None:
    for (table, spots, test, *_), probability in zip(question.items, answers[:, 1].tolist(), strict=True):
        has_training = test.known.term.training if test.known else None
        if has_training is not False and probability > (0.4 if has_training else 0.6):
            table.say([spot for spot in spots if not table.findings[spot].meaning.train], train=SAME)


TASKS = Stage("tasks", _ask_task, _settle_task)
SPLITS = Stage("splits", _ask_data, _settle_split)
TRAINING = Stage("training", _ask_data, _settle_training)
