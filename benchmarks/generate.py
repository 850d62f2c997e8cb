"""Writes seeded results at any size, shaped like the field. `papers` gives some shaped like the METALEAD gold.

As in the gold, 43 of those papers have about 3,600 results on about 280 boards; just over half are baselines,
many of them copied from earlier papers; and a few are on dev splits or another dataset.
"""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from benchmarks.field import BASELINE, PROPOSED, VARIATION, field_papers, invented

PAPERS_A_FIELD = 43
TASKS = {
    "Named Entity Recognition": ("F1", "Precision", "Recall"),
    "Summarization": ("ROUGE-1", "ROUGE-2", "ROUGE-L"),
    "Machine Translation": ("BLEU",),
    "Language Modeling": ("Perplexity",),
    "Question Answering": ("Exact Match", "F1"),
    "Part-of-Speech Tagging": ("Accuracy",),
    "Dependency Parsing": ("UAS", "LAS"),
    "Text Classification": ("Accuracy", "F1"),
}


def dataset_name(field: int, task: int, number: int) -> str:
    return invented((field * len(TASKS) + task) * 12 + number)


def papers(seed: int = 0, *, crowded: bool = False) -> Iterator[tuple[str, list[dict[str, object]]]]:
    """Endless (arXiv identifier, records). With `crowded`, all share one field, so its boards grow instead."""
    chance = random.Random(seed)
    published: dict[tuple[str, ...], list[float]] = defaultdict(list)
    for number in count():
        field, place = divmod(number, PAPERS_A_FIELD)
        if not place:
            published.clear()
        year, month = divmod(place * 2 + field % 2, 12)
        identifier = f"{15 + year}{month + 1:02}.{(field + seed * 1000) % 99_999 + 1:05}"
        task_number = min(int(chance.expovariate(0.4)), len(TASKS) - 1)
        task, metrics = list(TASKS.items())[task_number]
        systems = [BASELINE] * chance.randint(2, 7) + [PROPOSED] * 2 + [VARIATION] * chance.randint(0, 4)
        records: list[dict[str, object]] = []
        for train, test in _datasets(chance, 0 if crowded else field, task_number):
            for metric in metrics:
                earlier = published[task, train, test, metric]
                for kind in systems:
                    level = 60 + place / 3 + chance.gauss(2 * (kind != BASELINE), 4)
                    score = round(120 - level if metric == "Perplexity" else level, chance.choice((1, 2)))
                    if kind == BASELINE and earlier and chance.random() < 0.3:
                        score = chance.choice(earlier)
                    records.append(
                        {
                            "Task": task,
                            "Train-Dataset": train,
                            "Test-Dataset": test,
                            "Metric": metric,
                            "Result": score,
                            "Experiment-Type": kind,
                        }
                    )
                earlier += [r["Result"] for r in records[-len(systems) :] if r["Experiment-Type"] == PROPOSED]
        yield identifier, records


def _datasets(chance: random.Random, field: int, task: int) -> Iterator[tuple[str, str]]:
    for number in sorted({0, *chance.sample(range(12), chance.randint(1, 4))}):
        name = dataset_name(field, task, number)
        yield name, name
        if (draw := chance.random()) < 0.15:
            yield name, f"{name} Dev"
        elif draw < 0.18:
            yield name, dataset_name(field, task, (number + 1) % 12)


def write_results(path: Path, results: int, seed: int = 0, *, one_board: bool = False) -> None:
    """Writes METALEAD JSON with exactly this many results."""
    with path.open("w", encoding="utf-8") as file:
        opening = "{"
        for identifier, records in field_papers(seed, one_board=one_board):
            paper = {
                "PaperURL": f"https://arxiv.org/pdf/{identifier}.pdf",
                "Title": f"The generated paper number {identifier}",
                "TDMs": records[:results],
            }
            file.write(f'{opening}\n"{identifier}.pdf": {json.dumps(paper)}')
            opening, results = ",", results - len(records)
            if results <= 0:
                break
        file.write("\n}\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("results", type=int)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--one-board", action="store_true", help="put all results on one board")
    write_results(**vars(parser.parse_args()))
