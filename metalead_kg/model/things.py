"""What names fold to. Equal ids are one thing; a `listed` label is the vocabulary's or the user's."""

import json
from typing import Literal, NamedTuple

Kind = Literal["task", "dataset", "metric", "method"]
Direction = Literal["higher", "lower"]
Split = Literal["train", "dev", "test"]
Relation = Literal["other family", "other domain", "train variant", "subset", "dev", "train split", "same"]
Conditions = tuple[tuple[str, str], ...]  # (name, value), sorted by name
CROSS_DOMAIN: tuple[Relation, ...] = ("other family", "other domain")


class Named(NamedTuple):
    """A task, a subset, or a family of datasets or of methods."""

    id: str
    label: str
    listed: bool = False


class Metric(NamedTuple):
    id: str
    label: str
    listed: bool = False
    direction: Direction = "higher"
    direction_assumed: bool = True
    percentage: bool = False


class Method(NamedTuple):
    id: str
    label: str
    listed: bool = False
    family: Named | None = None
    paper: str | None = None  # set where the name means something in that paper alone, as "Ours" does


class Dataset(NamedTuple):
    """A split, or a subset of a split, of one family; or several such datasets together."""

    family: Named | None
    split: Split = "test"
    subset: Named | None = None
    parts: tuple["Dataset", ...] = ()
    standard: bool = False  # the subset is one of the benchmark's own test sets, as MNLI's matched is
    domain: bool = False  # the subset is one of the family's domains, as Office-31's Amazon is

    @property
    def id(self) -> str:
        if self.family is None:
            return "_and_".join(part.id for part in self.parts)
        qualified = self.split != "test" or self.subset
        return "_".join(
            filter(None, (self.family.id, qualified and self.split, self.subset and self.subset.id))
        )

    @property
    def label(self) -> str:
        if self.family is None:
            return " + ".join(part.label for part in self.parts)
        # A label reads back as the same dataset, so only a listed subset may go without its split.
        implied = self.subset.listed and self.split != "dev" if self.subset else self.split == "test"
        split = "" if implied else self.split.title()
        return " ".join(filter(None, (self.family.label, split, self.subset and self.subset.label)))

    @property
    def is_narrowed(self) -> bool:
        return any(part.subset and not part.standard for part in self.members)

    @property
    def domains(self) -> set[Named | None]:
        """The domains that it is made of; empty if any part of it is not one."""
        parts = self.members
        return {part.subset for part in parts} if all(part.domain for part in parts) else set()

    @property
    def members(self) -> tuple["Dataset", ...]:
        return self.parts or (self,)


class BoardKey(NamedTuple):
    """The ids that tell one board from another. An unknown task or train dataset is ""."""

    task: str
    train: str
    test: str
    metric: str
    conditions: Conditions = ()

    def __str__(self) -> str:
        """What a board's IRI is a digest of."""
        ids = f"{self.task}|{self.train}|{self.test}|{self.metric}"
        return f"{ids}|{json.dumps(self.conditions)}" if self.conditions else ids


class Board(NamedTuple):
    task: Named | None
    train: Dataset | None
    test: Dataset
    metric: Metric
    conditions: Conditions = ()

    @property
    def key(self) -> BoardKey:
        task, train = self.task.id if self.task else "", self.train.id if self.train else ""
        return BoardKey(task, train, self.test.id, self.metric.id, self.conditions)

    @property
    def relation(self) -> Relation | None:
        """How the test data differs from the training data: the first of these that holds."""
        if self.train is None:
            return None
        trained = {part.family.id for part in self.train.members if part.family}
        tested = {part.family.id for part in self.test.members if part.family}
        if not trained & tested:
            return "other family"
        sources, targets = self.train.domains, self.test.domains
        if trained == tested and sources and targets and not sources & targets:
            return "other domain"
        if sources and sources != targets:
            return "train variant"
        if trained != tested or any(part.split == "train" for part in self.train.members):
            return "train variant"
        if (self.test.is_narrowed or self.train.is_narrowed) and self.train.id != self.test.id:
            return "subset"
        splits = {part.split for part in self.test.members}
        return "dev" if "dev" in splits else "train split" if "train" in splits else "same"

    @property
    def is_main(self) -> bool:
        """Tested on a standard test set, and not known to be trained on anything but its family's train split."""
        is_standard = not self.test.is_narrowed and all(part.split == "test" for part in self.test.members)
        return is_standard and self.relation in ("same", None)
