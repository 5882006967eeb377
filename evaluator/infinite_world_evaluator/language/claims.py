"""Each mention in an answer becomes a claim, with the speaker's stance to it: marked, asserted, denied, and so on."""

import enum
import re
from collections.abc import Iterator
from typing import NamedTuple

from .mentions import COUNTS, HEDGED, Topic, without_measurements
from .words import SIDES, normalized


class Stance(enum.IntEnum):
    """The speaker's commitment to a claim. The positive ones are in rising order."""

    DENIED = -1
    PASSING = 0  # a general fact, a part of the count, or a question
    TENTATIVE = 1  # "it looks like", "maybe"
    ASSERTED = 2
    MARKED = 3  # given as the answer, in a box, a tag, a JSON key or after "answer:"


class Claim(NamedTuple):
    """A claim is one value, or `HEDGED`, with its stance and its relation to what was said before it."""

    value: str
    stance: Stance
    is_revision: bool = False  # "wait", "actually"
    is_conclusion: bool = False  # "so", "in total"
    is_doubt: bool = False  # "but it could be"


RETRACTION = Claim("", Stance.DENIED)  # "No, that's wrong."

_JSON_PAIR = re.compile(r""""([\w ]{1,40})"\s{0,9}:\s{0,9}("(?:[^"\\]|\\.){0,5000}"|\[[^\]{]{0,200}\]|[\w.-]{1,40})""")
_BOX = re.compile(
    r"\\boxed\s?\{((?:[^{}]|\{[^{}]{0,200}\}){0,200})\}|<answer>([^<]{0,2000})</answer>"
    r"|<\|begin_of_box\|>([^<]{0,200})<\|end_of_box\|>|^#### ?(\d{1,9}) ?$",
    re.IGNORECASE | re.MULTILINE,
)
_LIST_NUMBER = re.compile(r"(?<![\w.(])\(?(\d{1,3})[.):]\*{0,2}(?= +\D)")
_MARKUP = re.compile(
    r"\\(?:text\w{0,2}|math\w{2}|quad)\b|</?\|?[a-z_]{1,20}\|?>|\(\d{1,4}(?:, ?\d{1,4}){1,2}\)|^ {0,8}[->] "
    r"|[-=]+>|~~[^~]{1,200}~~|\b[A-Z]{2,9}-\d\w?"  # an arrow, struck text, and a name such as GPT-4
    r"|\(\w{1,3} ?[-\u2212] ?2\)|\(1[-\u2013]\d{1,3}\)"  # "(n - 2)" of the angles' sum, and "(1-5)" of labels
    r"|^\| ?\d{1,3} ?\|.*",  # a table's numbered row
    re.M,
)
_MARK = r"\banswer(?: to (?:\w+ ){1,3}?)? ?(?:is\b|would be\b|should be\b|:|=)"
_NEXT = r"(?:(?: [,.]){1,3}(?: and)?| and| to)"
_COUNTING = re.compile(rf"\b1{_NEXT}? 2{_NEXT}? 3\b(?:{_NEXT} \d+\b(?! (?:lines|sides)))*")
_MENTION = re.compile(r"([@%])(\S+)")


def _any_of(*lists: str) -> re.Pattern[str]:
    """Compile a pattern that finds any of some words or phrases, which are listed with commas between them."""
    return re.compile(rf"\b(?:{'|'.join(lists).replace(', ', '|')})\b")


# These idioms hold a negation, and affirm what follows them.
_EMPHASIS = _any_of(
    "(?:no|little) (?:doubt|question), none other than, no more (?:and no|nor|or) (?:less|fewer) than",
    "not (?:hard|difficult) to",
)
_CONJUNCTION = _any_of(
    "(?<!anything )(?<!everything )but, because, since, so(?! far), therefore, thus, hence, although, though",
    "while, whereas, however, which, and (?:it|i|there|they|the|each|its|has|is|not)",
)
_CLAUSE_END = re.compile(rf" ,|(?<= :)(?<!answer :)(?=(?: [a-z]+){{3}})| (?={_CONJUNCTION.pattern})")
_REVISION = _any_of(
    r"wait, actually, hmm+, oops, sorry, correction, recount\w*, miscounted, missed, mistake, in fact, i mean, really",
    "overlooked, forgot, ^(?:edit|update)(?= :)",
    "make that, scratch that, closer, more (?:closely|carefully), second (?:look|thought), ^no(?= :$|$)",
    r"(?:look|count)(?:ing)? again, hold on, hang on, on reflection, (?:re ?|double )(?:check|examin|consider)\w*",
)
_CONCLUSION = _any_of(r"so, therefore, thus, hence, total, altogether, in all, overall, conclu\w+, summary, final\w*")
_RESULT = _any_of("making, makes, giving, gives, bringing, brings, leaving, leaves")
_DOUBT = _any_of("could, might, may, maybe, perhaps, possibly, alternatively, arguably, or")
_SEEMING = _any_of("looks?, appears?, seems?, resembles?, guess")
# What was believed before, or by others, is not claimed.
_REPORTED = _any_of(
    r"at first, first glance, initial\w*, originally, earlier, previous\w*, (?<!second )thought, said, so far, used to",
    "^others, (?:going|about|tempted) to (?:say|answer), first (?:count|guess|answer|impression|instinct)",
    r"(?:some|people|others|you|1)(?: \w+){0,2} (?:say|says|expect|think|guess|claim|suggest)\w*",
)
# "A hexagon has six sides" is true whatever the image shows.
_GENERAL = re.compile(
    r"(?:(?:note|recall|remember) that |\S+ )?"
    r"(?:(?:an?|every|any) (?:shape )?(?:[@%]\S+ ){1,2}(?:\w+ )?(?:has|is|needs|requires|must|does|[@%]\d+$)"
    rf"|(?:{'|'.join(SIDES)}|polygon)s (?:\w+ )?have|(?:in|for) an? (?:shape )?[@%]\S+"
    r"|an? (?:polygon|shape|figure) is (?:called |considered )?[@%]\S+"
    r"|[@%]\S+ (?:polygons|shapes|ones)|(?:an? \w+ |it )?to be [@%]\S+)\b"
)
# A general fact may stand for an answer, but a definition only sets out an option, and claims nothing.
_DEFINITION = re.compile(
    r"an? (?:\S+ ){1,3}is (?:an?|any) (?:\S+ ){1,3}(?:with|that|whose|where|having)\b"
    r"|an? (?:[@%]?polygon|shape|figure) is (?:called |considered )?\S+ (?:if|when)\b"
)
# From these words to the end of their clause, nothing is claimed of the figure. "If I count, I get five" is a claim.
_UNREAL = _any_of(
    "if(?! (?:i|we|you) (?!had|were)), whether, unless, unlike, than, instead of, as opposed to, compared, mistaken?",
    "confused?, (?:close|similar) to, options, choices, suppose, ^(?:were|had) (?:it|there)",
)
# "That would be five" is a polite claim, and "a hexagon would have six" is none.
_POLITE = _any_of("(?:i|we|answer|that|it|this|there|count|total) would(?! have| need)")
_NEGATION = _any_of(
    r"not(?! (?:only|just)\b), never, nothing(?! but), neither, nor, far from, (?:any|every)thing but, hardly, unable",
    "except(?= (?:shape )?[@%]), rule[sd]? out, doubt (?:it|that|there)",
    "(?:false|wrong|incorrect|untrue|unlikely|impossible) (?:that|to)",
    "no(?= (?:longer|way|(?:shape )?[@%]))",
)
_NO = re.compile(r"no(?:pe)?(?:$| ,)|(?:[a-z]+ ){0,3}not(?: [a-z]+){0,2}$")  # in reply to one's own question
_UNSURE = _any_of("sure, certain, tell, determine, know, neither, nor")
_CALLED_WRONG = (
    r"(?:is|was|seems) (?:wrong|incorrect|unlikely|impossible|too (?:few|many|low|high)"
    r"|not (?:right|correct|true|it|the (?:right |correct )?answer))\b"
)
_RETRACTION = _any_of(
    f"(?:that|this|it|which) {_CALLED_WRONG}",
    "i (?:was|am) wrong, (?:scratch|ignore) that, take (?:that|it) back, just kidding",
)


def claims_in(reply: str, topic: Topic) -> Iterator[Claim]:
    """Yield what a reply claims about a topic, in the order in which it was said."""
    is_revision, text = False, _plain(reply, topic)
    asked: list[str] = []  # the values that the sentence before asked about
    # Within a sentence, 0 and 1 are seldom the count. Alone on the first line, any number is.
    if topic is COUNTS and (lone := re.match(r"\s*(\d+) *\n", reply)) and text.startswith(f"{lone[1]} ."):
        yield Claim(lone[1], Stance.ASSERTED)
    for sentence, end in re.findall(r"(?:^| )((?:(?! [.?](?: |$)).)*)(?: ([.?])|$)", text):
        if _NO.match(sentence):
            yield from (Claim(value, Stance.DENIED, is_doubt=True) for value in asked)
        asked = []
        is_marked = is_conclusion = is_supposed = False
        is_conditional = bool(re.search(r" (?:would|might|could) ", sentence))
        for clause in _clauses(sentence, topic):
            is_revision |= bool(_REVISION.search(clause))
            is_conclusion |= bool(_CONCLUSION.search(clause) or _RESULT.search(clause)) or "=" in clause
            is_revision |= clause.startswith("so ") and sentence.startswith(("but ", "however "))
            if _RETRACTION.search(clause):
                yield RETRACTION
            if mark := re.search(_MARK, clause):
                is_marked = True
                if _MENTION.search(clause, mark.end()) and not _NEGATION.search(clause, 0, mark.start()):
                    clause = clause[mark.start() :]
            is_supposed |= bool(re.match(r"(?:\w+ that )?if ", clause)) and is_conditional
            if (is_supposed and not clause.startswith("but ")) or (_DEFINITION.match(clause) and not is_marked):
                continue
            for claim in _claims_of(_real_part(clause), is_marked, end == "?"):
                asked += [claim.value] if end == "?" else []
                yield claim._replace(is_revision=is_revision, is_conclusion=is_conclusion)
                if claim.stance >= Stance.TENTATIVE:
                    is_marked = is_revision = False


def _plain(reply: str, topic: Topic) -> str:
    """Normalize a reply, with each way of marking an answer turned into "answer :", and without a list's numbers."""
    pairs = _JSON_PAIR.findall(reply)
    for keys in (r"(?:final[_ ]?)?answer|prediction|result", topic.json_keys):
        if values := [value for key, value in pairs if re.fullmatch(keys, key, re.IGNORECASE)]:
            values = [value for value in values if value[0] != "["] or values  # a count wins over a list of lines
            before, _, after = _JSON_PAIR.sub("\0", reply).rpartition("\0")
            reply = f"{before}\n{_as_answer(values[-1] if 'answer' in keys else ' and '.join(values))}\n{after}"
            break
    reply = _BOX.sub(_unboxed, reply)
    text = normalized(_without_numbering(_MARKUP.sub(" ", reply)))
    text = re.sub(r"(?:^|(?<=\. ))((?:final )?answer) \.", r"\1 :", text)  # a heading
    text = re.sub(r"(:|\banswer is)(?: [.,:])+", r"\1", text)
    text = re.sub(r" , (?:by|in|for) (?:comparison|contrast|example|instance) ,", "", text)
    text = re.sub(r"\b(options|choices)(?: are)?(?: [,:] (?:or )?(?:an? )?\w+(?: \w+)?(?= [,.]|$)){2,9}", r"\1", text)
    text = _EMPHASIS.sub("", text)
    text = re.sub(r"\b\d+(?: [a-z]+ ,){1,3}(?=(?: [a-z]+){1,3} (?:lines|sides)\b)", _without_commas, text)
    text = re.sub(r"\bor answer :", "or", text)
    text = re.sub(r" of (?:which|whom)\b", " of those", text)
    text = without_measurements(_COUNTING.sub(_counting, text))
    return re.sub(r"(?<= [.?])(?: \.)+(?= |$)", "", text)  # a line break after a full stop ends no second sentence


def _without_commas(adjectives: re.Match[str]) -> str:
    return adjectives[0] if _CONJUNCTION.search(adjectives[0]) else adjectives[0].replace(" ,", "")


def _unboxed(box: re.Match[str]) -> str:
    """A box often stands without a full stop before the next sentence."""
    ends_sentence = re.match(r"[$\s]{0,9}[A-Z]", box.string[box.end() : box.end() + 10])
    return _as_answer(box[box.lastindex or 0]) + (". " if ends_sentence else "")


def _as_answer(content: str) -> str:
    """What is boxed is given whole as the answer, so several values in it are alternatives."""
    content = re.sub(r"(?<=\d) ?, ?(?=\d)", " or ", _MARKUP.sub(" ", content))
    return f" answer: {re.sub(r'[{}]', ' ', content).strip()} "


def _without_numbering(reply: str) -> str:
    """Drop the numbers of a list, which run up from 1. A lone "5." at the start of a line is an answer."""
    expected, numbers = 1, []
    for number in _LIST_NUMBER.finditer(reply):
        if int(number[1]) in (1, expected):
            expected = int(number[1]) + 1
            numbers.append(number.span())
    ends = [0, *(end for _, end in numbers)]
    starts = [*(start for start, _ in numbers), len(reply)]
    return "\n".join(reply[end:start] for end, start in zip(ends, starts, strict=True)) if len(numbers) > 1 else reply


def _counting(run: re.Match[str]) -> str:
    """Counting aloud claims its last number only if a full stop ends the reply there. What breaks the run stays."""
    numbers = re.findall(r"\d+", run[0])
    counted = next((at for at, number in enumerate(numbers) if int(number) != at + 1), len(numbers))
    if counted == len(numbers) and re.fullmatch(r"(?: \.)+", run.string[run.end() :]):
        return str(counted)
    return " . ".join(["0 or 1", *numbers[counted:]])  # a hedge in passing, which any later claim replaces


def _clauses(sentence: str, topic: Topic) -> Iterator[str]:
    """Yield a sentence's clauses with their mentions marked. A list of alternatives stays one clause."""
    clauses = [topic.mark(clause.strip()) for clause in _CLAUSE_END.split(f" {sentence}") if clause.strip()]
    last_or = max((at for at, clause in enumerate(clauses) if re.search(r"\bn?or\b", clause)), default=0)
    held = ""
    for at, clause in enumerate(clauses):
        is_item = re.match(r"(?:n?or )?(?:an? )?(?:shape )?[@%]", clause)
        if held and not (is_item and at <= last_or and _MENTION.search(held[-40:])):
            yield held
            held = ""
        held = f"{held} or {clause}" if held else clause
    if held:
        yield held


def _real_part(clause: str) -> str:
    real = "" if re.search(r"[@%]\S+ otherwise", clause) else _UNREAL.split(clause, 1)[0]
    return "" if "would" in real.split() and not _POLITE.search(real) else real


def _claims_of(clause: str, is_marked: bool, is_question: bool) -> Iterator[Claim]:
    if wrong := re.search(rf"[@%](\S+) (?:\w+ )?{_CALLED_WRONG}", clause):
        yield Claim(wrong[1], Stance.DENIED)
        return
    negation = _NEGATION.search(clause)
    affirmed, denied = (clause[: negation.start()], clause[negation.start() :]) if negation else (clause, "")
    if (mentions := _MENTION.findall(affirmed)) and not _REPORTED.search(affirmed):
        is_doubt = bool(_DOUBT.search(affirmed))
        direct = {value for sign, value in mentions if sign == "@"}
        values = direct if direct and " or " not in affirmed else {value for _, value in mentions}
        if _GENERAL.match(clause) or is_question:
            stance = Stance.PASSING
        elif is_marked:
            stance = Stance.MARKED
        elif not direct or (len(direct) > 1 and " and " in affirmed and not is_doubt):  # "2 thick lines and 3 thin"
            stance = Stance.PASSING
        else:
            stance = Stance.TENTATIVE if is_doubt or _SEEMING.search(affirmed) else Stance.ASSERTED
        yield Claim(min(values) if len(values) == 1 else HEDGED, stance, is_doubt=is_doubt and bool(direct))
    if not is_question:
        for sign, value in _MENTION.findall(denied):
            if sign == "@":
                yield Claim(value, Stance.DENIED, is_doubt=bool(_UNSURE.search(denied)))
