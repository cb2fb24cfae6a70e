"""From pins to the file: their findings, what the reader should know first, and where the figures came from."""

from collections.abc import Sequence

import pandas as pd

from seeklib import __version__
from seeklib.analysis import Analysis
from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import counted
from seeklib.base.progress import Progress, track
from seeklib.report import briefing, document, evidence
from seeklib.report.document import Finding
from seeklib.report.pins import Pin, as_shown, is_outdated, rebuild
from seeklib.report.subjects.classified import Advocacy
from seeklib.views import View, overview
from seeklib.views.display import Display


def _finding(analysis: Analysis, display: Display, pin: Pin, is_own: bool) -> Finding:
    view = rebuild(analysis, display, pin)
    shown = as_shown(pin, display, view) if is_own else pin
    return Finding(shown, view, evidence.unfolded(display, pin.view, view), is_outdated(pin, view))


def _missing(display: Display, pin: Pin, error: SeeklibError) -> Finding:
    cause = "" if display.hidden else f" {error}"  # a message can hold an id
    view = View(f"The pinned view “{pin.view}” cannot be made from this data.{cause}")
    return Finding(as_shown(pin, display), view, is_missing=True)


def _remarks(display: Display, findings: Sequence[Finding]) -> str:
    on_campaigns = any(finding.pin.view in ("campaign in full", "timeline of campaigns") for finding in findings)
    remarks = [overview.description(display.corpus, ("account", "accounts") if on_campaigns else ("person", "people"))]
    if display.corpus.synthetic:
        remarks.append("This data is synthetic: no real person is in it.")
    if display.hidden:
        remarks.append("People’s names are replaced by made-up ones, and no post is quoted.")
    if on_campaigns:
        remarks.append(briefing.MEANING)
    if any(finding.pin.view.startswith(Advocacy.PREFIX) for finding in findings):
        remarks.append("An advocate is an account that works for a campaign; a labelled one has been marked as such.")
    return " ".join(remarks)


def _digest(labels: pd.DataFrame) -> int:
    return int(pd.util.hash_pandas_object(labels[["id", "label"]], index=False).sum())


def _provenance(analysis: Analysis, display: Display) -> str:
    scope = analysis.campaign
    facts = {
        "Fingerprint of the data": analysis.corpus.digest,
        "Data up to": f"{analysis.corpus.now:%Y-%m-%d %H:%M} UTC",
        "Settings": "; ".join(f"{method}: {settings}" for method, settings in analysis.settings.items() if settings)
        or "Defaults",
        "Campaign": scope.terms
        and f"{display.words(scope.name)}, {scope.since or 'from the start'} to {scope.until or 'the end'}",
        **{
            f"Labels ({table})": f"{len(labels):,} (fingerprint {_digest(labels):x})"
            for table in ("advocates", "rhetorical")
            if len(labels := analysis.labels(table))
        },
        "Excluded from suggestions": analysis.excluded and counted(len(analysis.excluded), "person", "people"),
        "Names": "Pseudonyms" if display.hidden else "Real",
        "Made with": f"seeklib {__version__}",
    }
    return " · ".join(f"{name}: {value}" for name, value in facts.items() if value)


def written(
    analysis: Analysis, display: Display, pins: Sequence[Pin], title: str, are_own: bool, progress: Progress
) -> str:
    """The HTML. The analyst's pins, which `are_own`, are screened for names and mentioned even if missing."""
    findings = []
    for pin in track(pins, progress, "Writing the report"):
        try:
            findings.append(_finding(analysis, display, pin, are_own))
        except SeeklibError as error:
            if are_own:
                findings.append(_missing(display, pin, error))
    return document.render(title, _remarks(display, findings), findings, _provenance(analysis, display))
