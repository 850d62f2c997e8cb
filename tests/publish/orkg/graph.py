"""The stand-in's graph, and the rules by which ORKG's backend accepts or refuses a request's body.

It spells ORKG's ids out, so that a slip in data/orkg.toml fails a test.
"""

import re
from collections import defaultdict
from datetime import UTC, datetime, timedelta

CLASSES = (
    "Paper ResearchField Contribution Problem Model Dataset C14022 BENCHMARK_DATASET C23007 C20041 C23008"
)
PREDICATES = "P30 P31 P32 P1004 P4077 PWC_HAS_BENCHMARK P2005 P34 P45074 P45073 P45075"
FIELDS = {"R112125": "Machine Learning", "R145261": "Natural Language Processing"}
_RESERVED = {"Literal", "Class", "Predicate", "Resource", "List", "Thing", "RosettaStoneStatement"}
_MAPS = ("resources", "literals", "predicates", "lists")
_METHODS = ("UNKNOWN", "MANUAL", "AUTOMATIC", "AI_GENERATED", "AI_GENERATED_WITH_MANUAL_REVIEW")
_DATATYPES = {"xsd:string": r"(?s).+", "xsd:decimal": r"[+-]?(\d+(\.\d*)?|\.\d+)"}


class Problem(Exception):
    def __init__(self, status, name, detail=""):
        self.status = status
        self.body = {"status": status, "type": f"orkg:problem:{name}", "detail": detail}


def require(condition, name, detail="", status=400):
    if not condition:
        raise Problem(status, name, detail)


def _keys(body, required, optional=()):
    require(set(required) <= set(body) <= {*required, *optional}, "invalid_argument", f"Keys: {list(body)}")


def _label(label):
    require(label.strip() and len(label) <= 8164 and not re.search("[\n\0]", label), "invalid_label")


def same(label, query):
    return label.lower() == " ".join(query.split()).lower()


class Graph:
    def __init__(self):
        self.things = {}
        self.statements = defaultdict(list)  # (subject, predicate) -> objects
        for kind, names in (("class", CLASSES), ("predicate", PREDICATES)):
            for name in names.split():
                self.add(kind, name, id=name)
        for name, label in FIELDS.items():
            self.add("resource", label, ["ResearchField"], id=name)

    def add(self, kind, label, classes=(), **more):
        count = len(self.things)
        created = datetime(2020, 1, 1, tzinfo=UTC) + timedelta(seconds=count)
        thing = {"id": f"{kind[0].upper()}{900000 + count}", "_class": kind, "label": label}
        thing |= {"classes": list(classes), "created_at": created.isoformat(), **more}
        self.things[thing["id"]] = thing
        return thing["id"]

    def of_class(self, name):
        return [thing for thing in self.things.values() if name in thing["classes"]]

    def objects(self, subject, predicate, of_class=None):
        found = (self.things[name] for name in self.statements.get((subject["id"], predicate), ()))
        return [thing for thing in found if not of_class or of_class in thing["classes"]]

    def create_resource(self, body):
        _keys(body, ["label"], ["classes"])
        self._check_resource(body)
        return self.add("resource", **body)

    def create_predicate(self, body):
        _keys(body, ["label"])
        _label(body["label"])
        return self.add("predicate", body["label"])

    def create_paper(self, body):
        required = ["title", "research_fields", "authors", "observatories", "organizations"]
        _keys(body, required, ["identifiers", "publication_info", "extraction_method", "contents"])
        _label(body["title"])
        require(len(body["research_fields"]) == 1, "invalid_argument")
        fields = [field["id"] for field in self.of_class("ResearchField")]
        require(body["research_fields"][0] in fields, "research_field_not_found", status=404)
        require(body.get("extraction_method", "UNKNOWN") in _METHODS, "invalid_argument")
        for author in body["authors"]:
            _keys(author, ["name"])
            _label(author["name"])
        published = body.get("publication_info", {})
        _keys(published, [], ["published_year", "published_month", "published_in", "url"])
        require(published.get("published_month", 1) in range(1, 13), "invalid_argument")
        require(re.fullmatch(r'[^\s"<>\\^`{|}]*', published.get("url", "")), "invalid_argument")
        dois = body.get("identifiers", {}).get("doi", [])
        require(all(re.fullmatch(r"10\.\d+/\S+", doi) for doi in dois), "invalid_argument")
        for paper in self.of_class("Paper"):
            taken = same(paper["label"], body["title"]) or set(dois) & set(paper["dois"])
            require(not taken, "paper_already_exists")
        contents = body.get("contents", {"contributions": []})
        _keys(contents, ["contributions"], _MAPS)
        self._check_contents(contents, contents["contributions"])
        details = {
            key: body.get(key)
            for key in ("authors", "publication_info", "research_fields", "extraction_method")
        }
        paper = self.add("resource", body["title"], ["Paper"], dois=dois, **details)
        self._write(paper, contents, contents["contributions"])
        return paper

    def create_contribution(self, paper, body):
        require("Paper" in self.things.get(paper, {}).get("classes", ()), "paper_not_found", status=404)
        _keys(body, ["contribution"], [*_MAPS, "extraction_method"])
        require(body.get("extraction_method", "UNKNOWN") in _METHODS, "invalid_argument")
        self._check_contents(body, [body["contribution"]])
        return self._write(paper, body, [body["contribution"]])[0]

    def _check_resource(self, resource):
        _label(resource["label"])
        for name in resource.get("classes", ()):
            require(name not in _RESERVED, "reserved_class_id")
            require(name in self.things, "thing_not_found", name, 404)
            require(self.things[name]["_class"] == "class", "thing_is_not_a_class")

    def _check_contents(self, contents, contributions):
        defined = [(name, kind[:-1]) for kind in _MAPS for name in contents.get(kind, ())]
        kinds = dict(defined)
        require(len(kinds) == len(defined), "duplicate_temp_ids")
        require(all(re.fullmatch("#.+", name) for name in kinds), "invalid_temp_id")
        for resource in contents.get("resources", {}).values():
            _keys(resource, ["label"], ["classes"])
            self._check_resource(resource)
        for literal in contents.get("literals", {}).values():
            _keys(literal, ["label"], ["data_type"])
            fits = re.fullmatch(_DATATYPES[literal.get("data_type", "xsd:string")], literal["label"])
            require(fits and len(literal["label"]) <= 8164, "invalid_literal_label")
        for predicate in contents.get("predicates", {}).values():
            _keys(predicate, ["label", "description"])
            _label(predicate["label"])
            _label(predicate["description"])

        def kind_of(name):
            if name.startswith("#"):
                require(name in kinds, "thing_not_defined", name)
                return kinds[name]
            require(name in self.things, "thing_not_found", name, 404)
            return self.things[name]["_class"]

        def check(statements):
            require(statements, "empty_contribution")
            for predicate, objects in statements.items():
                require(kind_of(predicate) == "predicate", "thing_is_not_a_predicate")
                for thing in objects:
                    _keys(thing, ["id"], ["statements"])
                    kind = kind_of(thing["id"])
                    if "statements" in thing:
                        require(kind != "literal", "invalid_statement_subject")
                        check(thing["statements"])

        for contribution in contributions:
            _keys(contribution, ["label", "statements"], ["classes"])
            _label(contribution["label"])
            check(contribution["statements"])

    def _write(self, paper, contents, contributions):
        """As in ORKG, nothing is de-duplicated: each temporary id makes a new node."""
        new = {
            name: self.add(kind[:-1], **thing)
            for kind in _MAPS
            for name, thing in contents.get(kind, {}).items()
        }

        def write(subject, statements):
            for predicate, objects in statements.items():
                for thing in objects:
                    name = new.get(thing["id"], thing["id"])
                    self.statements[subject, new.get(predicate, predicate)].append(name)
                    write(name, thing.get("statements", {}))

        names = [self.add("resource", one["label"], ["Contribution"]) for one in contributions]
        for name, contribution in zip(names, contributions, strict=True):
            self.statements[paper, "P31"].append(name)
            write(name, contribution["statements"])
        return names

    def matches(self):
        """ORKG's leaderboard pattern, in which the classes are part of the match."""
        return [
            (problem, dataset, paper, model, metric, score, contribution, benchmark)
            for paper in self.of_class("Paper")
            for contribution in self.objects(paper, "P31", "Contribution")
            for problem in self.objects(contribution, "P32", "Problem")
            for model in self.objects(contribution, "P1004", "Model") or [{"id": None, "label": None}]
            for benchmark in self.objects(contribution, "PWC_HAS_BENCHMARK", "C14022")
            for dataset in self.objects(benchmark, "P2005", "BENCHMARK_DATASET")
            for evaluation in self.objects(benchmark, "P34", "C23007")
            for metric in self.objects(evaluation, "P45074", "C20041")
            for value in self.objects(evaluation, "P45073", "C23008")
            for score in self.objects(value, "P45075")
        ]

    def boards(self):
        """Rows by the ids of dataset and problem. As in ORKG, a paper's equal rows are merged."""
        boards = defaultdict(dict)
        for problem, dataset, paper, model, metric, score, contribution, _ in self.matches():
            row = {"paper_id": paper["id"], "paper_title": paper["label"], "model_name": model["label"]}
            row |= {"model_id": model["id"], "metric": metric["label"], "score": score["label"]}
            row = boards[dataset["id"], problem["id"]].setdefault(str(row), row | {"code_urls": []})
            row["code_urls"] += [link["label"] for link in self.objects(contribution, "P4077")]
        return {board: list(rows.values()) for board, rows in boards.items()}

    def results(self):
        """Each result as (title, task, train, test, metric, score, type, model), with no merging."""
        predicates = defaultdict(list)
        for thing in self.things.values():
            if thing["_class"] == "predicate":
                predicates[thing["label"]].append(thing["id"])

        def label(subject, name):
            return next((o["label"] for p in predicates[name] for o in self.objects(subject, p)), None)

        return [
            (
                *(paper["label"], problem["label"], label(benchmark, "training dataset"), dataset["label"]),
                *(metric["label"], float(score["label"]), label(contribution, "experiment type")),
                model["label"],
            )
            for problem, dataset, paper, model, metric, score, contribution, benchmark in self.matches()
        ]
