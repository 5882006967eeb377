"""Files are matched to prompts by name, under one naming that is chosen for the whole source.

A single name can be read in several ways: `0/3.png` may be sample 3 of prompt 0, or prompt 3 under seed 0. So every
naming is tried on all the files, and is judged by the prompts and files that it leaves without a partner. The pixels
are never consulted, since that would choose whichever naming flatters the model.
"""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from infinite_world_evaluator.support.errors import InfiniteWorldError

from .file_sources import is_reply

Listing = Mapping[str, str | None]  # each file's name, and the id that the source states for it, if it states one

MANY, MANY_SHARE = 10, 0.2  # this many prompts, or this share of them if that is 2 or more, count as many
CLOSE_FIT = 0.1  # the largest misfit with which one naming can win over another that reads the names differently
_SAMPLE_MARK = re.compile(r"[-_. #]+(?:\(?[a-z]*\d+\)?|[a-z]|seed|sample)$", re.IGNORECASE)
_SEPARATOR = re.compile(r"(?<!seed)(?<!sample)[-_. #]+", re.IGNORECASE)
_PADDING = re.compile(r"(?<!\d)0+(?=\d)")
_POINT = re.compile(r"^(\d+)\.0$")  # pandas writes the id 12 as 12.0
_LAST_NUMBER = re.compile(r"(?<!\d)\d{1,18}$")


class Ids:
    """This index finds a prompt's id in a name. Leading zeros are ignored, unless they are what tells two ids apart.

    With a `shift`, it finds each id under a name whose last number is that much higher.
    """

    def __init__(self, ids: Collection[str], shift: int = 0) -> None:
        self._exact = () if shift else ids
        self._unpadded: dict[str, str | None] = {}
        for name in ids:
            key = _unpadded(name)
            key = _LAST_NUMBER.sub(lambda it: str(int(it[0]) + shift), key) if shift else key
            self._unpadded[key] = None if key in self._unpadded else name

    def find(self, text: str) -> str | None:
        """Return the id that the whole of `text` stands for, or None."""
        text = unicodedata.normalize("NFC", text)
        return text if text in self._exact else self._unpadded.get(_unpadded(text))


def _unpadded(name: str) -> str:
    return _PADDING.sub("", _POINT.sub(r"\1", name))


def _file(name: str, ids: Ids) -> str | None:
    return ids.find(_stem(name)) or _file_start(name, ids)


def _file_start(name: str, ids: Ids) -> str | None:
    stem = _stem(name)
    while mark := _SAMPLE_MARK.search(stem):
        stem = stem[: mark.start()]
        if found := ids.find(stem):
            return found
    return None


def _file_end(name: str, ids: Ids) -> str | None:
    stem = _stem(name)
    return next(filter(None, (ids.find(stem[mark.end() :]) for mark in _SEPARATOR.finditer(stem))), None)


def _folder(name: str, ids: Ids) -> str | None:
    return ids.find(posixpath.basename(posixpath.dirname(name)))


def _outer_folder(name: str, ids: Ids) -> str | None:
    return _folder(posixpath.dirname(name), ids)


def _stem(name: str) -> str:
    return posixpath.splitext(name.rpartition("/")[2])[0]


NAMINGS: dict[str, Callable[[str, Ids], str | None]] = {
    "file": _file,  # ID.png, ID_2.png, ID-seed7.png or ID (2).png
    "folder": _folder,  # ID/2.png
    # The rest are used only on request, because a counter at the end of a name looks just like an id.
    "file-start": _file_start,  # ID_2.png, even where ID_2 is an id too
    "file-end": _file_end,  # seed7_ID.png
    "outer-folder": _outer_folder,  # ID/samples/2.png
}
_FILE_OR_FOLDER = "file or folder"  # for a source in which the two never read a name differently


class Matching(NamedTuple):
    """A matching gives the prompt's id for each file that has one.

    `naming` is how the names were read, and `rival` is a naming that read some differently and fitted worse.
    """

    ids: Mapping[str, str]
    naming: str | None = None
    rival: str | None = None


class _Fit(NamedTuple):
    """This is what one naming makes of a source: its matches, and the prompts and files that are left over."""

    naming: str
    ids: dict[str, str]
    missing: list[str]
    strays: list[str]
    misfit: float  # the share of the prompts that are missing, plus the share of the files that are strays

    def conflict(self, other: "_Fit") -> str | None:
        """Return the first file that the two namings give to different prompts, if there is one."""
        return next((file for file, name in self.ids.items() if other.ids.get(file, name) != name), None)


def check_naming(naming: str | None) -> None:
    """Raise an error unless `naming` is None or the name of a naming."""
    if naming is not None and naming not in list(NAMINGS):
        raise InfiniteWorldError(f"naming must be one of {', '.join(NAMINGS)}, not {naming!r}")


def id_of_sample(file: str, stated: str | None, ids: Ids, naming: str) -> str | None:
    """Return the prompt's id for one file. An id that the source states wins over the file's name."""
    if stated is not None:
        return ids.find(stated)
    return _file(file, ids) or _folder(file, ids) if naming == _FILE_OR_FOLDER else NAMINGS[naming](file, ids)


def match_names(listing: Listing, prompts: Collection[str], naming: str | None = None, noun: str = "image") -> Matching:
    """Match a source's files to the prompts' ids, under `naming` or else the one naming that fits.

    It raises an error if two namings fit and disagree, or if the names do not seem to be meant for these prompts.
    Errors call a file a `noun`.
    """
    ids, judged = Ids(prompts), _without_notes(listing)
    by_name = None in judged.values()
    tried = [naming] if naming else list(NAMINGS) if by_name else ["file"]
    fits: dict[str, _Fit] = {}
    for each in tried:  # beside a perfect fit, a naming on request matters only if it too matches every file
        is_beaten = each not in ("file", "folder") and any(it.misfit == 0 for it in fits.values())
        if not is_beaten or id_of_sample(*next(iter(judged.items())), ids, each):
            fits[each] = _fit(each, judged, ids, prompts)
    chosen, rival = _choose(fits, judged, ids, prompts) if len(fits) > 1 else (fits[tried[0]], None)
    _check_leftovers(chosen, min(fits.values(), key=lambda it: it.misfit), len(prompts), noun)
    if chosen.missing and chosen.strays:
        _check_numbering(chosen, judged, prompts, noun)
    notes = {file: id_of_sample(file, None, ids, chosen.naming) for file in listing if file not in judged}
    matched = chosen.ids | {file: name for file, name in notes.items() if name}
    return Matching(_without_sidecars(matched, listing), chosen.naming if by_name else None, rival)


def _fit(naming: str, listing: Listing, ids: Ids, prompts: Collection[str]) -> _Fit:
    matched = {file: name for file, stated in listing.items() if (name := id_of_sample(file, stated, ids, naming))}
    covered = set(matched.values())
    missing, strays = [it for it in prompts if it not in covered], [it for it in listing if it not in matched]
    return _Fit(naming, matched, missing, strays, len(missing) / len(prompts) + len(strays) / max(1, len(listing)))


def _choose(fits: dict[str, _Fit], listing: Listing, ids: Ids, prompts: Collection[str]) -> tuple[_Fit, str | None]:
    """Return the fit to use, and the naming that it beat if the two disagreed."""
    best, second = sorted((fits["file"], fits["folder"]), key=lambda it: it.misfit)
    rival = second.naming if best.conflict(second) else None
    if rival:
        # A run that is half done fits the wrong naming about as badly as the right one, so a small lead proves nothing.
        if second.misfit <= 2 * best.misfit or (best.misfit > CLOSE_FIT and len(second.strays) <= len(best.strays)):
            raise _ambiguity(best, second, len(prompts))
    elif second.ids.keys() - best.ids.keys():
        best = _fit(_FILE_OR_FOLDER, listing, ids, prompts)
    for other in fits.values():
        if other.misfit <= best.misfit and best.conflict(other):
            raise _ambiguity(best, other, len(prompts))
    return best, rival


def _ambiguity(one: _Fit, other: _Fit, prompts: int) -> InfiniteWorldError:
    file = str(one.conflict(other))
    readings = (
        f"with --naming {it.naming.replace(' or ', ' or --naming ')}, {file} is of prompt {it.ids[file]} "
        f"({prompts - len(it.missing):,} of {prompts:,} prompts get an image, and {len(it.strays):,} files are left)"
        for it in (one, other)
    )
    return InfiniteWorldError(f"the files' names fit the prompts in two ways: {'; '.join(readings)}. Choose one")


def _check_leftovers(fit: _Fit, best: _Fit, prompts: int, noun: str) -> None:
    """Refuse a source in which nothing matches, or many prompts lack a file while many files lack a prompt."""
    advice = f". They fit better with --naming {best.naming}" if best.misfit < fit.misfit else ""
    if not fit.ids:
        expected = f"a name like {fit.missing[0]}.png, or an id column" if noun == "image" else fit.missing[0]
        found = fit.strays[0] if fit.strays else f"no {noun}s"
        raise InfiniteWorldError(f"no {noun} matches a prompt's id: expected {expected}, and found {found}{advice}")
    if min(len(fit.missing), len(fit.strays)) >= min(MANY, max(2, MANY_SHARE * prompts)):
        raise InfiniteWorldError(
            f"{len(fit.missing):,} of {prompts:,} prompts have no {noun} (such as {fit.missing[0]}), while "
            f"{len(fit.strays):,} {noun}s have no prompt (such as {fit.strays[0]}). Check that these are the right "
            f"prompts, then rename those {noun}s or take them out{advice}"
        )


def _check_numbering(fit: _Fit, listing: Listing, prompts: Collection[str], noun: str) -> None:
    """Refuse files that count from 1 for ids that count from 0, or the reverse. Nearly all of them would match."""
    for shift in (1, -1):
        shifted = _fit(fit.naming, listing, Ids(prompts, shift), prompts)
        if not shifted.missing and len(shifted.strays) < len(fit.strays):
            stray = next(file for file in fit.strays if file in shifted.ids)
            raise InfiniteWorldError(
                f"the {noun}s seem to be numbered one {'higher' if shift > 0 else 'lower'} than the ids: prompt "
                f"{fit.missing[0]} has no {noun}, and {stray} has no prompt. Renumber them, or take {stray} out if "
                "the rest are right"
            )


def _without_notes(listing: Listing) -> Listing:
    """Leave out the text files where they are not most of the source, since they may be notes and logs."""
    images = {file: stated for file, stated in listing.items() if stated is not None or not is_reply(file)}
    return images if 2 * len(images) >= len(listing) else listing


def _without_sidecars(matched: dict[str, str], listing: Listing) -> dict[str, str]:
    """Leave out the text files that go with a prompt's images, such as a caption in `ID.txt` beside `ID.png`.

    A text file is a sample beside images only if it continues their series, as `ID_1.txt` does `ID_0.svg`.
    """
    texts = {file for file in matched if listing[file] is None and is_reply(file)}
    if not texts:
        return matched
    images: dict[str, set[str]] = defaultdict(set)
    for file in matched.keys() - texts:
        images[matched[file]].add(posixpath.splitext(file)[0])

    def is_sample(file: str) -> bool:
        path, beside = posixpath.splitext(file)[0], images[matched[file]]
        return not beside or (path not in beside and _series(path) in map(_series, beside))

    return {file: name for file, name in matched.items() if file not in texts or is_sample(file)}


def _series(path: str) -> str:
    return re.sub(r"\d+", "0", path)
