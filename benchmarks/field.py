"""Seeded results shaped like the field: a few huge boards and a long tail, with conditions and methods.

Benchmarks are drawn by Zipf's law, so the largest boards grow with the data and so does the tail. A paper proposes
a method, varies it, and quotes earlier methods under several spellings, mostly with their earlier scores.
"""

import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import count

Results = list[dict[str, object]]

BASELINE, PROPOSED, VARIATION = "baseline", "proposed method", "variation of proposed method"
# task -> its metrics, and a condition with its values
AREAS = {
    "Image Classification": (("Accuracy",), None),
    "Question Answering": (("Exact Match", "F1"), ("shots", ("0", "5"))),
    "Summarization": (("ROUGE-1", "ROUGE-2", "ROUGE-L"), None),
    "Time Series Forecasting": (("MSE", "MAE"), ("horizon", ("96", "720"))),
    "Language Modeling": (("Perplexity",), None),
    "Named Entity Recognition": (("F1",), None),
}
_LOWER_IS_BETTER = ("MSE", "MAE", "Perplexity")
_ZIPF = 0.4  # the share of draws beyond the nth benchmark is n to the power of minus this


def invented(number: int) -> str:
    """A pronounceable name that no other number has, such as Bababa or Cedofa."""
    syllables = []
    while number or len(syllables) < 3:
        number, syllable = divmod(number, 75)
        syllables.append("bcdfgklmnprstvz"[syllable % 15] + "aeiou"[syllable // 15])
    return "".join(syllables).capitalize()


def benchmark(area: int, rank: int) -> str:
    """The first of the first area has the largest board."""
    return f"{invented(rank * len(AREAS) + area)}set"


def field_papers(seed: int = 0, *, one_board: bool = False) -> Iterator[tuple[str, Results]]:
    """Endless (arXiv identifier, records)."""
    chance = random.Random(seed)
    methods: dict[int, list[str]] = defaultdict(list)
    published: dict[tuple[object, ...], float] = {}
    for number in count():
        area = 0 if one_board else min(int(chance.expovariate(0.5)), len(AREAS) - 1)
        task, (metrics, _) = list(AREAS.items())[area]
        own = f"{invented(number + seed * 100_000)}Net"
        earlier = methods[area]
        quoted = {
            earlier[int(len(earlier) * chance.random() ** 3)] for _ in range(chance.randint(3, 8)) if earlier
        }
        systems = [
            *((name, BASELINE) for name in sorted(quoted)),
            (own, PROPOSED),
            *((f"{own} {size}", VARIATION) for size in ("Small", "Base", "Large")[: chance.randint(0, 3)]),
        ]
        earlier.append(own)
        records: Results = []
        settings = [(benchmark(0, 0), benchmark(0, 0), {})] if one_board else _settings(chance, area)
        for train, test, conditions in settings:
            for metric in metrics:
                for name, kind in systems:
                    key = (train, test, *conditions.values(), metric, name)
                    if key not in published or chance.random() < 0.1:
                        level = min(chance.gauss(70 + 3 * (kind != BASELINE), 7), 99)
                        published[key] = round(110 - level if metric in _LOWER_IS_BETTER else level, 2)
                    cited = kind == BASELINE and chance.random() < 0.3
                    records.append(
                        {
                            "Task": task,
                            "Train-Dataset": train,
                            "Test-Dataset": test,
                            "Metric": metric,
                            "Result": published[key],
                            "Experiment-Type": kind,
                            "Method": f"{name} [{chance.randint(1, 3)}]" if cited else name,
                            **({"Conditions": conditions} if conditions else {}),
                        }
                    )
        year, month = divmod(number % 120, 12)
        yield f"{15 + year}{month + 1:02}.{(number // 120 + seed * 1000) % 99_999 + 1:05}", records


def _settings(chance: random.Random, area: int) -> Iterator[tuple[str, str, dict[str, str]]]:
    _, condition = list(AREAS.values())[area]
    for rank in sorted({int(chance.paretovariate(_ZIPF)) - 1 for _ in range(chance.randint(2, 7))}):
        name = benchmark(area, rank % 1_000_000)
        for conditions in [{condition[0]: value} for value in condition[1]] if condition else [{}]:
            yield name, name, conditions
            if (draw := chance.random()) < 0.1:
                yield name, f"{name} Dev", conditions
            elif draw < 0.12:
                yield name, benchmark(area, rank % 1_000_000 + 1), conditions
