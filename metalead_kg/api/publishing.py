"""The methods that enrich papers and publish them to ORKG."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from metalead_kg.api.base import FilePath, GraphBase, as_paths
from metalead_kg.query.view import SourceNames

if TYPE_CHECKING:
    from metalead_kg.curate.enrich.enrichment import Enrichment
    from metalead_kg.publish.orkg.report import OrkgReport

DETAILS_SOURCE = "paper-details"


class Publishing(GraphBase):
    def enrich(
        self,
        files: FilePath | Iterable[FilePath] = (),
        *,
        arxiv: bool = False,
        arxiv_url: str | None = None,
        name: str = DETAILS_SOURCE,
        sources: SourceNames = None,
        jobs: int = 1,
    ) -> "Enrichment":
        """Fills in the titles, authors, dates and DOIs that papers lack, and keeps them in the source `name`.

        `files` are PDFs, folders of them, and tables. Only `arxiv=True` uses the network. With neither, it just
        lists the papers that have no title.
        """
        from metalead_kg.curate.enrich.enrichment import enrich

        paths = as_paths(files)
        return enrich(
            self._store, paths, arxiv=arxiv, arxiv_url=arxiv_url, name=name, sources=sources, jobs=jobs
        )

    def publish_orkg(
        self,
        host: str,
        *,
        dry_run: bool | None = None,
        confirm: Callable[["OrkgReport"], bool] | None = None,
        types: str | Iterable[str] | None = None,
        research_field: str | None = None,
        ids: Mapping[str, str] | None = None,
        token_url: str | None = None,
        sources: SourceNames = None,
        progress: Callable[[str, int, int], None] = lambda stage, done, total: None,
    ) -> "OrkgReport":
        """Sends an ORKG server the results that it lacks: the proposed ones, unless `types` names others or "all".

        It only plans, unless `dry_run=False` or `confirm` answers the plan with True. ORKG publishes under CC0, so
        a source with a restrictive licence, or a collection with none, stays back unless `sources` names it. `ids` maps
        names to the server's own ids. The login comes from $METALEAD_KG_ORKG_USER and $METALEAD_KG_ORKG_PASSWORD, or
        $METALEAD_KG_ORKG_TOKEN. Papers that fail are in the report, not raised.
        """
        from metalead_kg.publish.orkg import ids as orkg_ids
        from metalead_kg.publish.orkg.licences import sources_to_send
        from metalead_kg.publish.orkg.model import checked_types
        from metalead_kg.publish.orkg.papers import orkg_papers
        from metalead_kg.publish.orkg.session import OrkgSession
        from metalead_kg.publish.orkg.upload import Upload

        field, kinds = orkg_ids.research_field(research_field), checked_types(types, ["proposed"])
        with OrkgSession(host, token_url) as session:
            with self._view(sources) as view:
                sent, notes = sources_to_send(view, are_named=bool(sources))
                upload = Upload(session, orkg_papers(view, sent), field, kinds, notes)
            upload.plan(ids or {}, progress)
            plan = upload.report()
            if dry_run or not plan.count("to create", "to extend"):
                return plan
            if dry_run is None and not confirm:
                return replace(
                    plan, notes=[*plan.notes, "This is only the plan. dry_run=False carries it out."]
                )
            session.check_login()
            if confirm and not confirm(plan):
                return plan
            upload.run(progress)
            return upload.report()
