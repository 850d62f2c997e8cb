"""The metrics again, in plain set arithmetic on METALEAD JSON. It shares no code with the product."""

from collections import Counter, defaultdict
from fractions import Fraction
from statistics import mean

KEYS = {
    "task": "Task",
    "train": "Train-Dataset",
    "test": "Test-Dataset",
    "metric": "Metric",
    "score": "Result",
    "type": "Experiment-Type",
}
TYPES = ("baseline", "proposed", "variation")
LOWER_IS_BETTER = {"Perplexity", "TER"}


def tuples_of(document, ignored=()):
    def value(record, field):
        if field in ignored or KEYS[field] not in record:
            return None
        written = record[KEYS[field]]
        return (
            Fraction(str(written)) if field == "score" else written.split()[0] if field == "type" else written
        )

    return {
        paper: {tuple(value(record, field) for field in KEYS) for record in entry["TDMs"]}
        for paper, entry in document.items()
    }


def scores(run_document, gold_document, *, boards_by_type=True):
    def lacks(document, field):
        records = [record for entry in document.values() for record in entry["TDMs"]]
        return records and not any(KEYS[field] in record for record in records)

    ignored = [f for f in ("train", "type") if lacks(run_document, f) or lacks(gold_document, f)]
    gold = {paper: found for paper, found in tuples_of(gold_document, ignored).items() if found}
    run = {paper: tuples_of(run_document, ignored).get(paper, set()) for paper in gold}
    return {
        "papers": len(gold),
        "tuples": averaged([(gold[paper], run[paper]) for paper in gold]),
        "entities": {
            field: averaged(
                [[{t[i] for t in side[paper]} - {None} for side in (gold, run)] for paper in gold]
            )
            for i, field in enumerate(list(KEYS)[:5])
        },
        "experiment_type": dict.fromkeys(("accuracy", "confusion"))
        if "type" in ignored
        else types(gold, run),
        "leaderboards": leaderboards(gold, run, boards_by_type),
    }


def averaged(pairs):
    pairs = [(g, m) for g, m in pairs if g]
    return {
        "precision": percent([Fraction(len(g & m), len(m)) if m else 0 for g, m in pairs]),
        "recall": percent([Fraction(len(g & m), len(g)) for g, m in pairs]),
        "f1": percent([Fraction(2 * len(g & m), len(g) + len(m)) for g, m in pairs]),
    }


def percent(shares):
    return float(100 * mean(shares)) if shares else None


def types(gold, run):
    shares, rows, agreed = [], defaultdict(list), []
    for paper in gold:
        true_types, given_types = defaultdict(set), defaultdict(set)
        for side, kinds in ((gold, true_types), (run, given_types)):
            for *core, kind in side[paper]:
                kinds[tuple(core)].add(kind)
        judged = [found for found in run[paper] if found[:5] in true_types]
        if judged:
            shares.append(Fraction(sum(found in gold[paper] for found in judged), len(judged)))
        counts = defaultdict(Counter)
        for found in judged:
            if known := [kind for kind in TYPES if kind in true_types[found[:5]]]:
                counts[found[5] if found[5] in known else known[0]][found[5]] += 1
        for kind, count in counts.items():
            rows[kind].append({given: Fraction(count[given], count.total()) for given in TYPES})
        for core in true_types.keys() & given_types.keys():
            one, other = true_types[core] - {None}, given_types[core] - {None}
            if len(one) == len(other) == 1:
                agreed.append((*one, *other))
    return {
        "accuracy": float(100 * sum(shares) / len(gold)),
        "papers_matched": len(shares),
        "accuracy_matched": percent(shares),
        "confusion": {k: {given: percent([row[given] for row in rows[k]]) for given in TYPES} for k in TYPES},
        "kappa": kappa(agreed),
        "kappa_cores": len(agreed),
    }


def kappa(pairs):
    if not pairs:
        return None
    observed = mean(Fraction(a == b) for a, b in pairs)
    chance = sum(
        mean(Fraction(a == k) for a, _ in pairs) * mean(Fraction(b == k) for _, b in pairs) for k in TYPES
    )
    return None if chance == 1 else float(100 * (observed - chance) / (1 - chance))


def leaderboards(gold, run, by_type):
    def boards(side):
        papers, values = defaultdict(set), defaultdict(set)
        for paper, found in side.items():
            for *names, score, kind in found:
                papers[*names, by_type and kind].add(paper)
                values[*names, by_type and kind].add(score)
        return papers, values

    def overlap(key):
        a, b = (
            sorted(side[key], reverse=key[3] not in LOWER_IS_BETTER) for side in (gold_scores, run_scores)
        )
        depths = range(1, min(len(a), len(b)) + 1)
        return mean(Fraction(len(set(a[:i]) & set(b[:i])), i) for i in depths) if depths else 0

    (gold_papers, gold_scores), (run_papers, run_scores) = boards(gold), boards(run)
    keys = list(gold_papers)
    return {
        "gold_boards": len(keys),
        "recall": percent([Fraction(key in run_papers) for key in keys]),
        "paper_coverage": percent(
            [Fraction(len(gold_papers[k] & run_papers[k]), len(gold_papers[k])) for k in keys]
        ),
        "result_coverage": percent(
            [Fraction(len(gold_scores[k] & run_scores[k]), len(gold_scores[k])) for k in keys]
        ),
        "average_overlap": percent([overlap(key) for key in keys]),
    }


def differences(found, expected, path=""):
    """Where `found` departs from `expected` by more than the rounding to four decimals. It may have more keys."""
    if isinstance(expected, dict) and isinstance(found, dict):
        return [d for key in expected for d in differences(found[key], expected[key], f"{path}/{key}")]
    close = found is not None and expected is not None and abs(float(found) - expected) <= 0.00006
    return [] if close or found is expected is None else [f"{path}: {found}, not {expected}"]
