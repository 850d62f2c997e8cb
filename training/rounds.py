"""Trains the stages in turn. Each learns from what the earlier ones say of papers that they never saw."""

from collections.abc import Sequence

import numpy as np

from metalead_kg.extraction.learned.evidence.pieces import Role
from metalead_kg.extraction.learned.model import Batch, Classifier
from metalead_kg.extraction.learned.stages.conditions import CONDITIONS
from metalead_kg.extraction.learned.study import Stage
from training.fitting import Examples, Recipe, fit
from training.papers import Paper
from training.targets import TARGETS

RECIPES = {
    "words": Recipe(len(Role), rounds=55, rate=0.15, feature_share=0.25),
    "axes": Recipe(len(Role), rounds=45, depth=4, rate=0.12, least_leaf=50, feature_share=0.25),
    "results": Recipe(rounds=250),
    "datasets": Recipe(rounds=300, depth=6, rate=0.045, least_leaf=30, feature_share=0.2),
    "metrics": Recipe(rounds=300, depth=6, rate=0.045, least_leaf=30, feature_share=0.2),
    "conditions": Recipe(
        len(CONDITIONS), rounds=40, depth=2, rate=0.1, least_leaf=5, feature_share=0.8, inverse_penalty=30
    ),
    "own names": Recipe(3, rounds=120, depth=4),
    "types alone": Recipe(3, rounds=160),
    "types": Recipe(3, rounds=70, depth=3, rate=0.07, least_leaf=50, feature_share=0.5),
    "tasks": Recipe(depth=4, feature_share=0.5),
    "splits": Recipe(rounds=150, depth=3),
    "training": Recipe(rounds=150, depth=3),
    "confidence": Recipe(rounds=200, depth=2, rate=0.05, least_leaf=800, feature_share=0.25),
}


def train_stage(
    stage: Stage, papers: Sequence[Paper], learnt_from: Sequence[bool], *, final: bool
) -> Classifier | None:
    questions = [stage.ask(paper.study) for paper in papers]
    targets = [
        [
            -1 if not is_used or (right := TARGETS[stage.name](paper, item)) is None else right
            for item in question.items
        ]
        for paper, question, is_used in zip(papers, questions, learnt_from, strict=True)
    ]
    sizes = [len(question.items) for question in questions]
    target = np.array([each for of_paper in targets for each in of_paper])
    # Figures are means over papers, so a paper with huge tables must not outweigh the others.
    weight = np.repeat([max(size, 1) ** -0.7 for size in sizes], sizes)
    everything = Batch(
        numbers=np.vstack(
            [np.asarray(question.numbers, np.float32) for question in questions if question.items]
        ),
        views=[views for question in questions for views in question.views],
    )
    examples = Examples(
        np.repeat(range(len(papers)), sizes), target, weight / weight[target >= 0].mean(), everything
    )
    classifier, answers = fit(examples, RECIPES[stage.name], final=final)
    for paper, question, part in zip(
        papers, questions, np.split(answers, np.cumsum(sizes)[:-1]), strict=True
    ):
        stage.settle(paper.study, question, part)
    return classifier
