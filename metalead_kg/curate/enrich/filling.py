"""Decides which offered details a paper takes, without ever changing which mentions are one paper by accident."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from metalead_kg.curate.enrich.offers import ORIGINS, DetailsOffer, Notify
from metalead_kg.curate.enrich.papers import Known, KnownPapers
from metalead_kg.model.records import PaperRef
from metalead_kg.model.text import shorten
from metalead_kg.names.papers import Paper, clues_of, is_title, paper_of, resolve

DETAILS = ("title", "authors", "date", "doi")
_ORIGIN_KEY = "Details from"


def origins(known: Known) -> dict[str, str]:
    """Where each detail of an earlier run came from."""
    noted = (known.own[0].other_fields or {}).get(_ORIGIN_KEY) if known.own else None
    return {detail: o for detail, o in noted.items() if o in ORIGINS} if isinstance(noted, dict) else {}


def is_open(known: Known, detail: str, origin: str) -> bool:
    """What was ingested stays. What an earlier run filled in gives way to an origin at least as trusted."""
    if earlier := origins(known).get(detail):
        return ORIGINS.index(origin) >= ORIGINS.index(earlier)
    return ("title_key" if detail == "title" else detail) not in known.paper.details


def filled(known: Known, offers: list[DetailsOffer], notify: Notify) -> PaperRef | None:
    """The paper's mention in the source of details, if the offers change it."""
    paper, noted = known.paper, origins(known)
    values = {detail: getattr(known.own[0], detail) for detail in noted}
    before = dict(values)
    for origin in ORIGINS:
        for offer in _unanimous(paper, [offer for offer in offers if offer.origin == origin], notify):
            clues = clues_of(vars(offer.paper))
            for detail in DETAILS:
                if (
                    detail in clues
                    and is_open(known, detail, origin)
                    and _tells(known, detail, clues[detail])
                ):
                    values[detail], noted[detail] = clues[detail], origin
            if "title" not in noted and clues.get("title_key") not in (None, paper.details.get("title_key")):
                kept, given = shorten(paper.details["title"]), shorten(clues["title"])
                notify(f"{offer.place}: {paper.label} keeps its title '{kept}'; this calls it '{given}'.")
    if (values, noted) == (before, origins(known)):
        return None
    # It repeats what identifies the paper, so that it joins the paper's other mentions.
    details = known.ingested
    identity = {kind: details.get(kind) for kind in ("url", "arxiv", "anthology", "doi")}
    return PaperRef(
        key=known.others[0].key,
        pdf_sha256=details.get("pdf"),
        other_fields={_ORIGIN_KEY: dict(sorted(noted.items()))},
        **(identity | values),
    )


def _tells(known: Known, detail: str, value: Any) -> bool:
    """A later version's date is not the paper's, and would only stand in the way of the right one."""
    if detail != "date":
        return detail != "title" or is_title(value)
    undated = {kind: clue for kind, clue in known.ingested.items() if kind != "date"}
    return paper_of([undated | {"date": value}]).date != paper_of([undated]).date


def _unanimous(paper: Paper, offers: list[DetailsOffer], notify: Notify) -> list[DetailsOffer]:
    titles = {clues_of(vars(offer.paper)).get("title_key"): offer.place for offer in offers}
    titles.pop(None, None)
    if len(titles) > 1:
        notify(
            f"{' and '.join(titles.values())} give {paper.label} different titles, so none of them is used."
        )
        return []
    return offers


def settled(papers: KnownPapers, changes: dict[Known, PaperRef], notify: Notify) -> dict[Known, Paper]:
    """Tries the changes out, and takes out of them those that would go astray. Gives the papers as they will be."""
    while True:
        own = [(known, clues_of(vars(mention))) for known, mention in own_mentions(papers.all, changes)]
        place = len(papers.mentions) if papers.own_place is None else papers.own_place
        mentions = [*papers.mentions[:place], *own, *papers.mentions[place:]]
        becomes: dict[Known, dict[int, Paper]] = defaultdict(dict)
        members: dict[int, dict[Known, None]] = defaultdict(dict)
        for (known, _), paper in zip(mentions, resolve([clues for _, clues in mentions]), strict=True):
            becomes[known][id(paper)] = paper
            members[id(paper)][known] = None
        refused = {
            known: "another paper has the same file name, so the details would not join it"
            for known in changes
            if len(becomes[known]) > 1
        }
        merged = [list(group) for group in members.values() if len(group) > 1]
        for group in merged:
            changed = [known for known in group if known in changes]
            given = Counter(d for k in changed for d in ("title", "doi") if d in _noted(changes[k]))
            if max(given.values(), default=0) > 1:
                refused |= dict.fromkeys(changed, f"they would make one paper of {_names(group)}")
        if not refused:
            for group in merged:
                notify(f"{_names(group)} have the same title or DOI, and are now one paper.")
            return {known: next(iter(found.values())) for known, found in becomes.items()}
        for known, reason in refused.items():
            notify(f"{known.paper.label} doesn't get its details: {reason}.")
            del changes[known]


def own_mentions(papers: Iterable[Known], changes: dict[Known, PaperRef]) -> list[tuple[Known, PaperRef]]:
    return [
        (known, mention)
        for known in papers
        for mention in ([changes[known], *known.own[1:]] if known in changes else known.own)
    ]


def _noted(mention: PaperRef) -> dict[str, str]:
    return dict((mention.other_fields or {})[_ORIGIN_KEY])


def _names(group: list[Known]) -> str:
    return " and ".join(known.paper.label for known in group)
