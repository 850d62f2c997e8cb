"""Files that lie beside results and are given in their place: what each is, and what to do instead."""

import re
from pathlib import Path

from metalead_kg.read.files import open_bytes, suffix_of

KNOWN_FORMATS = "Save its results as CSV, or see the formats in `metalead-kg ingest --help`."
_UNPACK = "an archive. Unpack it, and ingest the file or the folder"
_WEIGHTS = "a model's weights or a pickle, which holds no table. Ingest the results file of its evaluation"
_BY_BYTES = {
    rb"%PDF": "a PDF. Run `metalead-kg extract` on it, and ingest the run",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP": "a picture. If it is from a paper, `extract` the paper's PDF",
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a|.{257}ustar": _UNPACK,
    rb"SQLite format 3": "an SQLite database. Export its table as CSV, and ingest that",
    rb"ARROW1|\xff\xff\xff\xff": "an Arrow file. Save it as Parquet or CSV, and ingest that",
    rb"\x80[\x02-\x05]|GGUF|\x93NUMPY|\x89HDF|.{4}\0{4}\{\"": _WEIGHTS,
    rb"version https://git-lfs": "a Git LFS pointer, not the file itself. Run `git lfs pull`, or download the file",
}
_BY_SUFFIX = {
    (".zip",): _UNPACK,
    (".pt", ".pth", ".ckpt", ".npz"): _WEIGHTS,
    (
        ".docx",
        ".doc",
        ".odt",
        ".pptx",
        ".ppt",
    ): "a document. Save it as PDF and `extract` that, or its table as CSV",
    (".ipynb",): "a notebook. Save its table as CSV, and ingest that",
    (".bib",): "a bibliography. Get its papers' PDFs, and run `metalead-kg extract` on them",
    (".py", ".sh"): "a program. Ingest the results that it writes",
}
_HELM_PART = "a part of a HELM run that has no scores. Ingest the run's folder"
# JSON is known by keys that its first object has, all of them.
_BY_KEYS = {
    ("doc_id", "doc", "target"): "lm-evaluation-harness's samples. Ingest the results_*.json beside it",
    ("evaluation_id", "sample_id"): "Every Eval Ever's samples. Ingest the .json of the same name",
    ("instance_id", "train_trial_index"): _HELM_PART,
    ("adapter_spec", "request_states"): _HELM_PART,
    ("definition_path", "description"): _HELM_PART,
    (
        "revision",
        "release_date",
        "languages",
    ): "MTEB's description of a model. Ingest the folder that it is in",
    (
        "log_history",
        "global_step",
    ): "a Trainer's log of its steps. Save the final scores as CSV, and ingest that",
    (
        "architectures",
        "model_type",
    ): "a model's configuration. Ingest its README.md, or its evaluation's results",
}
_WEB_PAGE = re.compile(r"<(?:!doctype )?html", re.IGNORECASE)


def advice_for(path: Path, head: str) -> str | None:
    found = _kind(path, head)
    return found and f"it looks like {found}."


def _kind(path: Path, head: str) -> str | None:
    with open_bytes(path) as stream:
        start = stream.read(512)
    if ".tfevents." in path.name:
        return "a TensorBoard log. Download its final scores as CSV, and ingest that"
    if _WEB_PAGE.match(head):
        return "a web page. If you downloaded it, get the raw file instead; otherwise save its table as CSV"
    is_other_json = head.startswith(("{", "[")) and not re.search(
        r'(?i)"(?:TDMs|\w*metric(?:_name)?)"\s*:', head
    )
    kinds = (
        *(kind for opening, kind in _BY_BYTES.items() if re.match(opening, start, re.DOTALL)),
        *(kind for suffixes, kind in _BY_SUFFIX.items() if suffix_of(path) in suffixes),
        *(kind for keys, kind in _BY_KEYS.items() if is_other_json and _has_keys(head, keys)),
    )
    return next(iter(kinds), None)


def _has_keys(head: str, keys: tuple[str, ...]) -> bool:
    has_scores = re.search(
        r'"(?:results|evaluation_results|eval|scores|model-index|datasets)"\s*:', head[:2000]
    )
    return not has_scores and all(re.search(rf'"{key}"\s*:', head) for key in keys)
