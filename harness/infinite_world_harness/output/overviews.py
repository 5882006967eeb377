"""A result is put in a few lines, as one table and its notes, worded once for the terminal and the notebook."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import jinja2

from ..analysis.differences import Pairing
from ..sources.stored_reports import KEPT

_HTML = """<table><thead><tr>{% for name in header %}<th>{{ name }}</th>{% endfor %}</tr></thead><tbody>
{% for row in rows %}<tr>{% for cell in row %}<td>{{ cell }}</td>{% endfor %}</tr>{% endfor %}
</tbody></table>{% for note in notes %}<p>{{ note }}</p>{% endfor %}"""
MOST_LISTED = 5


class Overview(NamedTuple):
    """An overview is a table of text and the sentences that follow it."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()


def of_images(summary: Mapping[str, Any]) -> Overview:
    """Give the ZSI by split and figure beside its references, and name the files that were not read."""
    parts = [{**summary, "name": "all"}, *summary["by"].get("split", ()), *summary["by"]["figure"]]
    if "reviewed" in summary:
        parts.append({**summary["reviewed"], "name": f"all, with {summary['reviewed']['verdicts']} verdicts"})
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
    references, notes = summary["references"], headline_sentences(summary)
    for split, it in (references["by_split"] or {"": references}).items():
        where = f" on {split.replace(' ', '-')} classes" if split else ""
        notes.append(f"Ignoring the caption scores {it['constant']:.1f}{where} (always: {it['constant_image']}).")
    if summary["flagged"]:
        notes.append(f"Exceptions, scored 0 ({summary['flagged']:,}): no figure was read in them.")
    if summary["doubted"]:
        notes.append(f"Doubtful, scored as read ({summary['doubted']:,}): a person should look at them.")
    notes += cautions(summary)
    notes += _listed("Missing, scored 0", summary["missing"])
    notes += _listed("Unreadable, scored 0", [f"{name} ({cause})" for name, cause in summary["unreadable"].items()])
    notes += _listed("Extra files, not scored", summary["extra"])
    return Overview(("", "Images", "ZSI", "95% interval", "Exact", "Doubtful"), rows, notes)


def headline_sentences(summary: Mapping[str, Any]) -> list[str]:
    """Word the headline: the gap from seen to held-out classes, and how the held-out score stands to the copier's."""
    seen, held_out, gap, lead = (summary["headline"][key] for key in ("seen", "held_out", "gap", "over_copier"))
    if held_out is None:
        return ["No prompt is of a held-out class, so this score says nothing of generalization."] if seen else []
    sentences = []
    if gap:
        sentences.append(
            f"Seen classes score {seen['zsi']:.1f} and held-out classes {held_out['zsi']:.1f}: "
            f"a gap of {gap['value']:.1f} ({_span(gap['ci'])})."
        )
    verdict = {"above": "is above", "below": "is below", "unclear": "cannot be told from"}[lead["verdict"]]
    sentences.append(
        f"Held out, {held_out['zsi']:.1f} {verdict} the {held_out['copier']:.1f} of a copier of the nearest seen "
        f"class of {summary['world']}: a difference of {lead['value']:+.1f} ({_span(lead['ci'])})."
    )
    return sentences


def cautions(summary: Mapping[str, Any]) -> list[str]:
    """Word what qualifies a score: a model's missing replies, how names were read, and which verdicts were kept."""
    notes, kept = run_notes(summary), summary.get("kept_verdicts", {})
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


def run_notes(summary: Mapping[str, Any]) -> list[str]:
    """Word what became of a run's requests. A report that `run` did not make gets no note."""
    run, notes = summary.get("run"), []
    if not run:
        return []
    if not run["complete"]:
        causes = Counter(run["failed"].values()).most_common(1)
        notes.append(
            f"Incomplete: {run['requests'] - run['replies']:,} of {run['requests']:,} requests have no reply, and are "
            f"left out of the score. Run the same command again to send them."
            + "".join(f" The commonest cause ({times:,}): {cause}" for cause, times in causes)
        )
    if run["refused"]:
        notes.append(f"Refused by the model ({run['refused']:,}): they count in the score.")
    if run["cut_off"]:
        notes.append(f"Cut off at the token limit ({run['cut_off']:,}): they are graded as they stand.")
    if run["samples_alike"]:
        notes.append("Each prompt's samples are all the same, so the model may not be sampling.")
    if not all(name.startswith(run["model"]) for name in run["served_models"]) or len(run["served_models"]) > 1:
        notes += _listed(
            f"Asked for {run['model']}, the server named these models", run["served_models"], "replies.jsonl"
        )
    return notes


def of_answers(summary: Mapping[str, Any]) -> Overview:
    """Give the accuracy by split, kind of question and count, and name the answers that are missing or extra."""
    counts = {f"count of {n}": it for n, it in summary["by_count"].items()}
    parts = {"all": summary, **summary["by_split"], **summary["by_kind"], **counts}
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
    notes = run_notes(summary) + _listed("Missing, counted as wrong", summary["missing"], "accuracy.json")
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
    if pairing.reworded:
        notes.append(f"Warning: the captions, questions or images of {pairing.reworded:,} prompts differ in the two.")
    whole = pairing.differences[0]
    if whole.is_clear:
        notes.append(f"B scores {'higher' if whole.second > whole.first else 'lower'} than A on these prompts.")
    else:
        notes.append(f"This sample cannot separate the two runs: the interval for {whole.name} includes 0.")
    return Overview(("", "Prompts", "A", "B", "B - A", "95% interval"), rows, notes)


def to_html(overview: Overview) -> str:
    """Write an overview as HTML, in which users' file names stay text."""
    return str(jinja2.Template(_HTML, autoescape=True).render(overview._asdict()))


def _listed(title: str, items: Sequence[str], rest: str = "summary.json") -> list[str]:
    shown = "".join(each if each.isprintable() else "?" for each in ", ".join(items[:MOST_LISTED]))
    more = f", and more in {rest}" if len(items) > MOST_LISTED else ""
    return [f"{title} ({len(items):,}): {shown}{more}"] if items else []


def _span(interval: Sequence[float]) -> str:
    return f"{interval[0]:.1f} to {interval[1]:.1f}"
