"""A result is put in a few lines, as one table and its notes, worded once for the terminal and the notebook."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import jinja2

from ..analysis.comparability import faults_in
from ..analysis.differences import Pairing
from ..sources.stored_reports import KEPT
from .table_files import one_line

_HTML = """<table><thead><tr>{% for name in header %}<th>{{ name }}</th>{% endfor %}</tr></thead><tbody>
{% for row in rows %}<tr>{% for cell in row %}<td>{{ cell }}</td>{% endfor %}</tr>{% endfor %}
</tbody></table>{% for note in notes %}<p>{{ note }}</p>{% endfor %}"""
MOST_LISTED = 5
_FAULTS = {
    "refused": "Refused by the model ({:,}): they count in the score.",
    "cut_off": "Replies that were cut off ({:,}): those with no answer yet count as wrong, and the rest are graded.",
    "reasoning_only": "Replies with only reasoning and no answer ({:,}): they count as wrong.",
    "too_large": "Replies that are too large to read ({:,}): they count as wrong.",
    "unsupported": "SVG that a browser shows and we cannot draw faithfully ({:,}): they score 0, by our limit.",
}


class Overview(NamedTuple):
    """An overview is a table of text and the sentences that follow it."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()


def as_shown(summary: Mapping[str, Any]) -> dict[str, Any]:
    """Return a summary as people see it: after review, and with no splits if nothing was held out from its maker."""
    shown = {**summary, **summary.get("reviewed", {}), "unreviewed_zsi": summary["zsi"]}
    if not summary["trained"]:
        shown["by"] = {group: parts for group, parts in shown["by"].items() if not group.startswith("split")}
        shown["classes"] = [it | {"split": None} for it in shown["classes"]]
        shown["headline"] = dict.fromkeys(shown["headline"])
        shown["references"] = {**summary["references"], "by_split": {}}
    return shown


def of_images(summary: Mapping[str, Any]) -> Overview:
    """Give the ZSI by split and figure beside its references, and name the files that were not read."""
    shown = as_shown(summary)
    parts = [{**shown, "name": "all"}, *shown["by"].get("split", ()), *shown["by"]["figure"], *shown["participants"]]
    rows = [
        (
            it["name"].replace("_", " "),
            f"{it['n']:,}",
            f"{it['zsi']:.1f}",
            _span(it["zsi_ci"]),
            f"{it['exact']:.1%}",
            f"{it['doubtful']:.1%}",
        )
        for it in parts
    ]
    notes = [*_model(summary), verdict(shown) + ".", *headline_sentences(shown)]
    for split, it in (shown["references"]["by_split"] or {"": shown["references"]}).items():
        where = f"On {split.replace(' ', '-')} classes, ignoring" if split else "Ignoring"
        notes.append(f"{where} the count can score {it['count_blind']:.1f}, and the caption {it['constant']:.1f}.")
    if shown["flagged"]:
        notes.append(f"Exceptions, scored 0 ({shown['flagged']:,}): no figure was read in them.")
    if shown["doubted"]:
        notes.append(f"Doubtful, scored as read ({shown['doubted']:,}): a person should look at them.")
    notes += cautions(shown)
    notes += _listed("Missing, scored 0", summary["missing"])
    notes += _listed("Unreadable, scored 0", [f"{name} ({cause})" for name, cause in summary["unreadable"].items()])
    notes += _listed("Extra files, not scored", summary["extra"])
    score = "ZSI, reviewed" if "reviewed" in summary else "ZSI"
    return Overview(("", "Images", score, "95% interval", "Exact", "Doubtful"), rows, notes)


def verdict(shown: Mapping[str, Any]) -> str:
    """Say in one line what a report shows. `shown` comes from `as_shown`."""
    held_out, found = shown["headline"]["held_out"], shown["headline"]["generalization"]
    if shown["run"] and not shown["run"]["complete"]:
        return "No verdict: the run is incomplete"
    after = ", after review" * ("reviewed" in shown)
    if not shown["trained"]:
        whose = "the participants'" if shown["participants"] else "the"
        return f"{shown['exact']:.1%} of {whose} drawings are exactly right{after}"
    if not held_out:
        cause = "no prompt is of a held-out class" if shown["world"] else "name the world that the model was trained on"
        return f"Generalization is not tested: {cause}"
    if not found["verdict"]:
        return f"No verdict: {found['missing']:,} held-out prompts have no image"
    claims = {"shown": "The model generalizes", "partial": "Generalization is only partial"}
    claim = claims.get(found["verdict"], "Generalization is not shown")
    return f"{claim}: {held_out['exact']:.1%} of held-out images are exactly right{after}"


def headline_sentences(shown: Mapping[str, Any]) -> list[str]:
    """Word what stands behind the verdict: chance, the gap to seen classes, and the copier."""
    seen, held_out, gap, lead, found = (
        shown["headline"][key] for key in ("seen", "held_out", "gap", "over_copier", "generalization")
    )
    if shown["run"] and not shown["trained"]:
        return [f"If the model was trained on {shown['world']}, run again with --trained to test its generalization."]
    if not found or not found["verdict"]:
        return []
    sentences = [
        f"The interval of that share is {_span([100 * end for end in held_out['exact_ci']])}%. Chance, with each "
        f"figure's images shuffled among its prompts, is {found['chance']:.1%}."
    ]
    if gap:
        sentences.append(
            f"Seen classes score {seen['zsi']:.1f} and held-out classes {held_out['zsi']:.1f}: "
            f"a gap of {gap['value']:.1f} ({_span(gap['ci'])})."
        )
    sentences.append(
        f"Against the {held_out['copier']:.1f} of a copier of the nearest seen class of {shown['world']}, the held-out "
        f"ZSI is {lead['value']:+.1f} ({_span(lead['ci'])}), in which near misses count too."
    )
    return sentences


def cautions(summary: Mapping[str, Any]) -> list[str]:
    """Word what qualifies a score that `as_shown` gives: its replies, its review, and how names were read."""
    notes, kept = _reply_notes(summary), summary["kept_verdicts"]
    if "reviewed" in summary:
        notes.append(
            f"Reviewed: verdicts ({summary['verdicts']:,}) stand in place of the evaluator's readings. "
            f"Without them, the ZSI of all prompts is {summary['unreviewed_zsi']:.1f}."
        )
    if summary.get("rival_naming"):
        notes.append(
            f"Each image's id was taken from its {summary['naming']}'s name, which fits the prompts better than its "
            f"{summary['rival_naming']}'s. If that is wrong, pass --naming {summary['rival_naming']}."
        )
    if kept.get("applied"):
        notes.append(f"Verdicts from earlier runs, applied again ({kept['applied']:,}): they are in {KEPT}.")
    if kept.get("unused"):
        notes.append(
            f"Verdicts from earlier runs, on other images than these ({kept['unused']:,}): they stay in {KEPT}."
        )
    return notes


def _model(summary: Mapping[str, Any]) -> list[str]:
    return [f"Model: {one_line(summary['run']['model'])}"] if summary["run"] else []


def _reply_notes(summary: Mapping[str, Any]) -> list[str]:
    """Word what became of a language model's replies, and of a run's requests."""
    run, counts = summary["run"], faults_in(summary)
    notes = [note.format(counts[key]) for key, note in _FAULTS.items() if counts[key]]
    if not run:
        return notes
    if not run["complete"]:
        causes = Counter(run["failed"].values()).most_common(1)
        notes.append(
            f"Incomplete: {run['requests'] - run['replies']:,} of {run['requests']:,} requests have no reply, and are "
            f"left out of the score. Run the same command again to send them."
            + "".join(f" The commonest cause ({times:,}): {cause}" for cause, times in causes)
        )
    notes += map(one_line, run.get("notes", ()))
    if run["samples_alike"]:
        notes.append("Each prompt's samples are all the same, so the model may not be sampling.")
    asked, served = run.get("requested_model") or run["model"], run["served_models"]
    if len(served) > 1 or not all(name.startswith(asked) for name in served):
        notes += _listed(f"Asked for {asked}, the server named these models", served, "replies.jsonl")
    return notes


def of_answers(summary: Mapping[str, Any]) -> Overview:
    """Give the accuracy by split, kind of question and count, and name the answers that are missing or extra."""
    counts = {f"count of {n}": it for n, it in summary["by_count"].items()}
    parts = {"all": summary, **(summary["by_split"] if summary["trained"] else {}), **summary["by_kind"], **counts}
    rows = [
        (
            name,
            f"{it['n']:,}",
            f"{100 * it['accuracy']:.1f}",
            _span([100 * end for end in it["accuracy_ci"]]),
            f"{100 * it['chance']:.1f}" if "chance" in it else "",
            f"{it['unparsed']:,}",
        )
        for name, it in parts.items()
    ]
    notes = _model(summary) + _reply_notes(summary)
    notes += _listed("Missing, counted as wrong", summary["missing"], "accuracy.json")
    notes += _listed("Extra answers, not scored", summary["extra"], "accuracy.json")
    if lopsided := [kind for kind, it in summary["by_kind"].items() if it["chance"] == 1]:
        notes.append(
            f"All the questions of a kind have the same answer, so a guess can be perfect: {', '.join(lopsided)}. "
            "Ask more; a multiple of 10 for each class balances the answers."
        )
    return Overview(("", "Questions", "Right, %", "95% interval", "Chance, %", "Unparsed"), rows, notes)


def of_pairing(pairing: Pairing) -> Overview:
    """Give the differences between two reports, and say whether the sample separates them."""
    rows = [
        (
            it.name,
            f"{it.prompts:,}",
            f"{it.first:.1f}",
            f"{it.second:.1f}",
            f"{it.second - it.first:+.1f}",
            _span(it.interval),
        )
        for it in pairing.differences
    ]
    notes = [f"A is {pairing.first} and B is {pairing.second}."]
    if pairing.unpaired:
        notes.append(f"{pairing.unpaired:,} prompts are in only one of the two, and are left out.")
    notes += [f"Warning: {one_line(it)}" for it in pairing.warnings]
    whole = pairing.differences[0]
    if not pairing.complete:
        notes.append("No verdict: finish the run first.")
    elif whole.is_clear:
        notes.append(f"B scores {'higher' if whole.second > whole.first else 'lower'} than A on these prompts.")
    else:
        notes.append(f"This sample cannot separate the two runs: the interval for {whole.name} includes 0.")
    return Overview(("", "Prompts", "A", "B", "B - A", "95% interval"), rows, notes)


def to_html(overview: Overview) -> str:
    """Write an overview as HTML, in which users' file names stay text."""
    return str(jinja2.Template(_HTML, autoescape=True).render(overview._asdict()))


def _listed(title: str, items: Sequence[str], rest: str = "summary.json") -> list[str]:
    shown = one_line(", ".join(items[:MOST_LISTED]))
    more = f", and more in {rest}" if len(items) > MOST_LISTED else ""
    return [f"{title} ({len(items):,}): {shown}{more}"] if items else []


def _span(interval: Sequence[float]) -> str:
    return f"{interval[0]:.1f} to {interval[1]:.1f}"
