"""The audit's findings, check by check, each with all of its results and the entry that settles it."""

from collections import Counter

from metalead_kg.curate.audit import checks
from metalead_kg.namespaces import BASE
from metalead_kg.show.table import Table
from metalead_kg.web.request import PageRequest, Reply
from metalead_kg.web.results import details

_FINDINGS = 20
_RESULTS_DESCRIBED = 20  # of a finding. Any others are plain links.


def page(request: PageRequest) -> Reply:
    findings = request.edition.answers.get("audit", lambda: checks.audit(request.whole_store))
    check = request.choice("check", list(checks.CHECKS))
    chosen = [finding for finding in findings if check in (None, finding["check"])]
    if request.target.suffix:
        return request.download(Table(findings.columns, chosen))
    paged = request.paged(chosen, _FINDINGS)
    iris = {id: f"{BASE}result/{id}" for finding in paged.items for id in finding["ids"][:_RESULTS_DESCRIBED]}
    described = details(request.edition, iris.values())
    counts = Counter(finding["check"] for finding in findings)
    return request.html(
        "audit",
        check=check,
        counts={name: counts[name] for name in checks.CHECKS},
        paged=paged,
        results={id: described[iri] for id, iri in iris.items()},
    )
