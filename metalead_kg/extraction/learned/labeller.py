"""Labels a paper's tables, by putting each stage's question to its model."""

from collections.abc import Mapping

from metalead_kg.extraction.labels.condensing import condensed
from metalead_kg.extraction.learned.model import Classifier
from metalead_kg.extraction.learned.stages.authorship import AUTHORSHIP
from metalead_kg.extraction.learned.stages.choosing import DATASETS, METRICS
from metalead_kg.extraction.learned.stages.conditions import CONDITION_NAMES
from metalead_kg.extraction.learned.stages.confidence import CONFIDENCE
from metalead_kg.extraction.learned.stages.roles import ROLES_ALONE, ROLES_ON_AXES
from metalead_kg.extraction.learned.stages.screening import SCREENING
from metalead_kg.extraction.learned.stages.settings import SPLITS, TASKS, TRAINING
from metalead_kg.extraction.learned.stages.types import TYPES_ALONE, TYPES_AMONG_OTHERS
from metalead_kg.extraction.learned.study import NO_ANSWERS, Study
from metalead_kg.model.document import Document
from metalead_kg.model.labels import PaperLabels

STAGES = (
    *(ROLES_ALONE, ROLES_ON_AXES, SCREENING),
    *(DATASETS, METRICS, CONDITION_NAMES),
    *(AUTHORSHIP, TYPES_ALONE, TYPES_AMONG_OTHERS),
    *(TASKS, SPLITS, TRAINING, CONFIDENCE),
)


def label(document: Document, models: Mapping[str, Classifier]) -> PaperLabels:
    study = Study(document)
    for stage in STAGES:
        question = stage.ask(study)
        stage.settle(
            study, question, models[stage.name].probabilities(question) if question.items else NO_ANSWERS
        )
    return labels_of(study)


def labels_of(study: Study) -> PaperLabels:
    return PaperLabels(
        paper=study.document.name,
        sha256=study.document.sha256,
        labeller="tables",
        own=tuple(name for name, probability in study.own.items() if probability > 0.5),
        tables=tuple(
            condensed(
                each.table.label, each.table.page, each.marks, [finding.meaning for finding in each.findings]
            )
            for each in study.tables
        ),
    )
