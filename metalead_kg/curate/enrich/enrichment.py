"""One run of `enrich`: gathers offers, matches them to papers, and stores what they fill in."""

import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from metalead_kg.curate.enrich.filling import DETAILS, filled, is_open, origins, own_mentions, settled
from metalead_kg.curate.enrich.offers import DetailsOffer, Notify, offers_in
from metalead_kg.curate.enrich.papers import Known, KnownPapers
from metalead_kg.errors import InputError, UsageError
from metalead_kg.graph.ingest import stage, store_staged
from metalead_kg.model.text import counted, listed, tidy
from metalead_kg.names.papers import Paper, real_title
from metalead_kg.query.view import SourceNames, open_view
from metalead_kg.read.model import Entry, Reading
from metalead_kg.show.formats import Row
from metalead_kg.show.table import Table
from metalead_kg.store.base import Store

_COLUMNS = ("paper", "title", "authors", "date", "doi", "url")


@dataclass(frozen=True)
class Enrichment:
    """`filled` has the papers that gained details, and `untitled` those that still have no title."""

    source: str
    filled: Table
    untitled: Table
    notes: list[str]
    complete: bool = True  # False if arXiv stopped answering, so that another run may find more


def enrich(
    store: Store,
    paths: Sequence[Path],
    *,
    arxiv: bool,
    arxiv_url: str | None,
    name: str,
    sources: SourceNames,
    jobs: int,
) -> Enrichment:
    name, notes = tidy(name), list[str]()
    with open_view(store, sources) as view:
        if (own := view.catalogue.sources.get(name)) and (own.results or own.set_aside):
            raise UsageError(f"The source '{name}' holds results. Give another --name for the details.")
        papers = KnownPapers(view, name)
    chosen = [known for known in papers.all if known.in_view]
    offers = offers_in(paths, jobs, notes.append)
    failure = _ask_arxiv(chosen, arxiv_url, offers, notes.append) if arxiv else None
    changes = {
        known: mention
        for known, found in _matched(papers, offers, notes.append).items()
        if (mention := filled(known, found, notes.append))
    }
    after = settled(papers, changes, notes.append)
    if failure and not changes:
        raise failure
    if changes:
        entries = [Entry(mention, None) for _, mention in own_mentions(papers.all, changes)]
        with tempfile.TemporaryDirectory(prefix="metalead-kg-") as scratch:
            staged = stage(Reading("paper details", entries), name, Path(scratch))
            store_staged(store, [staged], replace_existing=True)
    rows: list[Row] = []
    for known in chosen:
        old, new = _row(known.paper), _row(after[known])
        if known in changes and (gained := [detail for detail in DETAILS if old[detail] != new[detail]]):
            rows.append(new | {"paper": old["paper"], "filled": gained})
    if capitals := [row["paper"] for row in rows if "title" in row["filled"] and row["title"].isupper()]:
        notes.append(
            f"In capitals, as printed: the title of {listed(capitals)}. --arxiv or a table replaces it."
        )
    return Enrichment(
        name,
        Table((*_COLUMNS, "filled"), rows),
        Table(_COLUMNS, (_row(after[known]) for known in chosen if not real_title(after[known]))),
        [*notes, *([str(failure)] if failure else [])],
        complete=not failure,
    )


def _row(paper: Paper) -> Row:
    details = paper.details
    authors = "; ".join(details.get("authors", ())) or None
    values = (paper.label, real_title(paper), authors, paper.date, details.get("doi"), details.get("url"))
    return dict(zip(_COLUMNS, values, strict=True))


def _ask_arxiv(
    papers: list[Known], url: str | None, offers: list[DetailsOffer], notify: Notify
) -> InputError | None:
    """Adds to `offers`, and gives the error that cut the asking short."""
    from metalead_kg.curate.enrich.arxiv import arxiv_offers

    wanted = {
        identifier
        for known in papers
        if (identifier := known.paper.details.get("arxiv"))
        and "arxiv" not in origins(known).values()
        and any(is_open(known, detail, "arxiv") for detail in ("title", "authors", "date"))
    }
    try:
        for offer in arxiv_offers(sorted(wanted), url):
            offers.append(offer)
            wanted.discard(offer.paper.key)
    except InputError as error:
        return error
    if wanted:
        notify(f"arXiv doesn't know {listed(sorted(wanted))}.")
    return None


def _matched(
    papers: KnownPapers, offers: list[DetailsOffer], notify: Notify
) -> dict[Known, list[DetailsOffer]]:
    matched, strangers = defaultdict(list), []
    for offer in offers:
        found = papers.matching(offer.paper)
        if len(found) == 1:
            matched[found[0]].append(offer)
        elif found:
            notify(f"{offer.place} fits {counted(len(found), 'paper')}, and is skipped. Give its URL or DOI.")
        else:
            strangers.append(offer.paper.key)
    if strangers:
        notify(f"Skipped, as no paper of the store fits: {listed(strangers)}.")
    return matched
