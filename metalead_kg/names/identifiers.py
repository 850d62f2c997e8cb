"""Finds arXiv, ACL Anthology and DOI identifiers, and the dates they imply, in names and links."""

import re
from urllib.parse import parse_qs, unquote, urlsplit

# Old-style ids exist for these archives alone, from 1991 to 2007.
_ARCHIVES = (
    "acc-phys|adap-org|alg-geom|ao-sci|astro-ph|atom-ph|bayes-an|chao-dyn|chem-ph|cmp-lg|comp-gas|cond-mat|cs|dg-ga|"
    "funct-an|gr-qc|hep-(?:ex|lat|ph|th)|math|math-ph|mtrl-th|nlin|nucl-(?:ex|th)|patt-sol|physics|plasm-ph|q-alg|"
    "q-bio|quant-ph|solv-int|supr-con"
)
_MONTH = "(?:0[1-9]|1[0-2])"
_ARXIV = (
    rf"(\d\d{_MONTH}\.\d{{4,5}}|(?:{_ARCHIVES})(?:\.[a-z]{{2}})?/(?:9[1-9]|0[0-7]){_MONTH}\d{{3}})(?:v\d+)?"
)
_ANTHOLOGY = r"([a-z]\d\d-\d{4}|(?:19|20)\d\d\.[a-z0-9]+-[a-z0-9]+\.\d+)(?:v\d+)?"
_END = r"(?:\.pdf)?/?(?:[?#].*)?"
_ARXIV_FORMS = re.compile(
    rf"(?:.*(?:arxiv\.org|alphaxiv\.org|huggingface\.co)/(?:abs|pdf|html|papers|ftp/arxiv/papers/\d+)/"
    rf"|.*10\.48550/arxiv\.|arxiv[:_ .-] ?)?{_ARXIV}{_END}",
    re.IGNORECASE,
)
_ANTHOLOGY_FORMS = re.compile(
    rf"(?:.*(?:aclanthology\.(?:org|info|coli\.uni-saarland\.de)|aclweb\.org)/(?:.*/)?"
    rf"|.*10\.(?:18653|3115)/v1/|acl[:_ ] ?)?{_ANTHOLOGY}{_END}",
    re.IGNORECASE,
)
_DOI_FORMS = re.compile(
    r"(?:.*(?:doi\.org|/doi(?:/abs|/pdf|/full)?)/|doi: ?)?(10\.\d{4,9}/[^\s?#]+)", re.IGNORECASE
)
_PMLR = re.compile(r"(proceedings\.mlr\.press/v\d+/[\w-]+)(?:/[\w-]+)?")


def arxiv_id(text: str) -> str | None:
    match = _ARXIV_FORMS.fullmatch(text)
    return match[1].lower() if match else None


def anthology_id(text: str) -> str | None:
    match = _ANTHOLOGY_FORMS.fullmatch(text)
    if not match:
        return None
    return match[1].upper() if match[1][0].isalpha() else match[1].lower()


def doi(text: str) -> str | None:
    match = _DOI_FORMS.fullmatch(unquote(text))
    return match[1].lower() if match else None


def link_key(url: str) -> str:
    """One key for the links to one paper: with or without https, www, and .pdf or .html."""
    parts = urlsplit(url)
    path = re.sub(r"\.(pdf|html?)$", "", parts.path.rstrip("/"), flags=re.IGNORECASE)
    host = parts.netloc.lower().removeprefix("www.")
    if host == "openreview.net" and (ids := parse_qs(parts.query).get("id")):
        return f"{host}/forum?id={ids[0]}"
    match = _PMLR.fullmatch(host + path)
    return match[1] if match else host + path + (f"?{parts.query}" if parts.query else "")


def date_of_arxiv(identifier: str) -> str:
    """The month of version 1."""
    digits = identifier.rpartition("/")[2]
    return f"{'19' if digits[0] == '9' else '20'}{digits[:2]}-{digits[2:4]}"


def date_of_anthology(identifier: str) -> str:
    if identifier[0].isdigit():
        return identifier[:4]
    return f"{'19' if identifier[1] >= '5' else '20'}{identifier[1:3]}"
