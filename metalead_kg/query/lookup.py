"""From a name that a user types to the node that it stands for."""

import pyoxigraph as ox

from metalead_kg.errors import NotFoundError, UsageError, not_found
from metalead_kg.graph.terms import conditions_path, source_graph
from metalead_kg.model.text import tidy
from metalead_kg.names.conditions import read_condition, take_conditions
from metalead_kg.namespaces import BASE, MLKG, TYPE_TERMS
from metalead_kg.query.view import View

NOT_STATED = "none"  # stands for a condition, or for all conditions
_CLASSES = {
    "task": "Task",
    "train": "Dataset",
    "test": "Dataset",
    "dataset": "Dataset",
    "family": "DatasetFamily",
    "metric": "Metric",
    "conditions": "ConditionSet",
    "method": "Method",
    "paper": "Paper",
}
_ROLES = {**{kind: kind for kind in (*_CLASSES, "type", "source")}, "gold": "source", "run": "source"}


def role_of(parameter: str) -> str | None:
    """What a parameter names, by its ending: `test` and `otherTest` both take a test dataset."""
    return next((role for ending, role in _ROLES.items() if parameter.lower().endswith(ending)), None)


def node_for(view: View, role: str, name: str) -> ox.NamedNode:
    """Raises NotFoundError, with the nearest names, unless the store has the thing."""
    name = tidy(name)
    if role == "source":
        return ox.NamedNode(source_graph(view.catalogue.source(name).name))
    if role == "type":
        return ox.NamedNode(MLKG + TYPE_TERMS[experiment_type(name)])
    if role == "conditions" and name.casefold() == NOT_STATED:
        return ox.NamedNode(f"{MLKG}NoConditions")
    node = _paper(view, name) if role == "paper" else stored_node(view, role, name)
    if node is None:
        raise nothing_named(view, role, name)
    return node


def stored_node(view: View, role: str, name: str) -> ox.NamedNode | None:
    names = view.names
    if role in ("task", "metric"):
        path = f"{role}/{names.task(name).id if role == 'task' else names.metric(name).id}"
    elif role == "method":
        path = f"method/{names.method(name).id}"
    elif role == "conditions":
        path = conditions_path(
            tuple(sorted(pair for part in name.split(",") for pair in read_condition(part.strip())))
        )
    elif role == "family":
        family = names.dataset(name).family
        path = f"family/{family.id if family else ''}"
    else:
        name = take_conditions(name)[0]
        path = f"dataset/{(names.train(name) if role == 'train' else names.dataset(name)).id}"
    return ox.NamedNode(BASE + path) if view.select("labels", thing=[BASE + path]) else None


def nothing_named(view: View, role: str, name: str) -> NotFoundError:
    known = view.select("labels", {"class": ox.NamedNode(MLKG + _CLASSES[role])})
    return not_found(
        f"{role} dataset" if role in ("train", "test") else role, name, (row["label"] for row in known)
    )


def experiment_type(name: str) -> str:
    if name in TYPE_TERMS:
        return name
    from metalead_kg.read.fields import experiment_type_from

    try:
        kind = experiment_type_from(name)
    except ValueError:
        kind = None
    if kind is None:
        raise UsageError(f"An experiment type is baseline, proposed or variation, not '{name}'.")
    return kind


def _paper(view: View, name: str) -> ox.NamedNode | None:
    from metalead_kg.names.papers import clues_of

    clues = clues_of({"key": name})
    for kind in ("arxiv", "anthology", "doi", "url", "name"):
        found = view.select("paper-named", {"name": ox.Literal(clues[kind])}) if kind in clues else []
        if len(found) > 1:
            iris = " or ".join(row["paper"] for row in found[:4])
            raise UsageError(f"Several papers are called '{name}'. Name one by its title or its IRI: {iris}")
        if found:
            return ox.NamedNode(found[0]["paper"])
    return None
