"""What a table's columns seem to be for: the target, groups, dates, and those that should not predict."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from cutline.crossval.setup.columns import CATEGORY, DATE, NUMBER, Predictor, as_categories, profile
from cutline.crossval.setup.giveaways import follows_class, gives_away
from cutline.data import vocabulary
from cutline.data.cases.classes import classes_of, coded_positive
from cutline.data.codes import Codes, tally
from cutline.data.read.columns import find_column
from cutline.data.roles.design import names_weights
from cutline.data.table import Table
from cutline.text import formats
from cutline.text.problems import Problem

MOST_CLASSES = 50
_MOST_NUMBERED_CLASSES = 20
_WITNESSES = 20
_NOT, _PERHAPS, _LIKELY, _SURELY = range(4)
_MANY_VALUES = 50  # a category with more, and a new one in every other row, is learnt by heart
# A diagnosis or a product code has a few very common values. Nobody has so large a part of all the rows.
_LOPSIDED_SHARE, _LOPSIDED_TIMES = 0.08, 5  # of the rows; times the average value's
_SERIAL_FROM, _SERIAL_SPREAD = 10_000, 0.05  # serial numbers are long, and most of them begin alike
_MOST_UNDATED = 0.5  # of the rows, for a column to order them

# Beside the words for an id in the vocabulary.
_PEOPLE = re.compile(
    r"(patient|pat|pt|subject|subj|participant|person|individual|respondent|customer|client|user|member|student|pupil"
    r"|employee|speaker|animal|household|family|account|device|proband|kunde|teilnehmer|paciente|paziente|pacjent|sujet"
    r"|sujeto|persona|personne|pessoa|cliente|usuario|klant|cluster)(in|en|s|n)?(id|nr|no|num|nummer|number|code)?"
    r"|pid|sid|mrn|usubjid"
)
_SITES = re.compile(
    r"(site|centre|center|hospital|clinic|school|village|farm|batch|klinik|krankenhaus|zentrum|schule|standort"
    r"|hopital|ecole|centro|escuela|ospedale)(id|nr|no|code)?"
)
# With only a few values, these are more often ordinary predictors.
_GROUPINGS = re.compile(r"(country|study|group|land|pays|pais|gruppe|groupe|grupo)(id|nr|no|code)?")
_NUMBERING = re.compile(r"id|no|nr|num|number|nummer|numero|code|name|key|ref|de|du")
_SERIAL = re.compile(r"no|nr|num|number|nummer|numero|key|ref")
_PERIODS = re.compile(
    r"day|week|month|quarter|year|period|wave|tag|woche|monat|jahr|jour|semaine|mois|annee|dia|mes|ano"
)
_DATED = re.compile(r"date|datetime|timestamp|.*datum|fecha")
_BIRTH = re.compile(r".*(birth|geb|naiss|nacim|nascim|nascita|urodz|fodsel).*|dob|born|bday")


@dataclass(frozen=True, eq=False)
class Target:
    name: str
    classes: tuple[str, ...]
    codes: Codes  # -1 where missing

    @cached_property
    def counts(self) -> list[int]:
        return list(map(int, tally(self.codes, len(self.classes))))


@dataclass(frozen=True)
class Advice:
    """What the other columns are, given the target."""

    flaws: dict[str, str]  # why a column is not a predictor unless asked for, as keys of findings.FLAWS
    group: str | None
    time: str | None
    fold: str | None
    weight: str | None


class Survey:
    """Everything is worked out when first asked for, and kept."""

    def __init__(self, table: Table, day_first: bool | None = None, categories: tuple[str, ...] = ()) -> None:
        self.table, self.day_first = table, day_first
        self._columns = {column.name: column for column in table.columns}
        self.categories = tuple(map(self.name_of, categories))
        self._profiles: dict[str, Predictor] = {}
        self._targets: dict[str, Target] = {}
        self._advice: dict[str, Advice] = {}

    def name_of(self, column: str) -> str:
        return column if column in self._columns else find_column(self.table, column).name

    def profile(self, name: str) -> Predictor:
        if name not in self._profiles:
            column = self._columns[name]
            self._profiles[name] = as_categories(column) if name in self.categories else profile(column, self.day_first)
        return self._profiles[name]

    @cached_property
    def profiles(self) -> list[Predictor]:
        return [self.profile(name) for name in self.table.names]

    def likely_target(self) -> str:
        """The last of the columns that look most like classes to predict."""

        def likelihood(each: Predictor) -> tuple[bool, bool, bool, bool]:
            labels = as_categories(self._columns[each.name]).feature.levels if each.distinct == 2 else None
            return (
                2 <= each.distinct <= _MOST_NUMBERED_CLASSES and not vocabulary.mentions(each.name, "fold"),
                vocabulary.mentions(each.name, "truth", "outcome"),
                each.distinct == 2,
                bool(labels and coded_positive(labels)),
            )

        return max(reversed(self.profiles), key=likelihood).name

    def target(self, name: str) -> Target:
        if name not in self._targets:
            self._check_target(self.profile(name))
            self._targets[name] = Target(name, *classes_of(self._columns[name].by_labels()))
        return self._targets[name]

    def _check_target(self, own: Predictor) -> None:
        name, distinct = formats.quoted(own.name), formats.count(own.distinct)
        if own.distinct < 2:
            holds = f"holds only {formats.quoted(own.summary)}" if own.distinct else "is empty"
            raise Problem(
                f"{name} {holds}, so there is nothing to predict.", "Choose a column with two or more classes."
            )
        if own.kind == NUMBER and own.distinct > min(_MOST_NUMBERED_CLASSES if own.is_whole else 6, own.filled / 2):
            raise Problem(
                f"{name} holds {distinct} different numbers, which look like measurements. Cutline predicts classes, "
                "not amounts.",
                "Choose a column of classes, or add one such as “above 100: yes or no”.",
            )
        if own.distinct > min(MOST_CLASSES, max(2, own.filled / 2)):
            raise Problem(
                f"{name} holds {distinct} different values, which is too many classes to learn.",
                f"Choose a column with at most {MOST_CLASSES} classes, each with several cases.",
            )

    def advice(self, target: str) -> Advice:
        if target not in self._advice:
            self._advice[target] = self._advise(self.target(target))
        return self._advice[target]

    def _advise(self, target: Target) -> Advice:
        others = [each for each in self.profiles if each.name != target.name]
        weights = (each.name for each in others if each.distinct > 1 and names_weights(self._columns[each.name]))
        weight = self.table.weight_column or next(weights, None)
        flaws = {each.name: flaw for each in others if (flaw := self._flaw(each, target, weight))}
        groups = [
            (self._group_strength(each, flaws.get(each.name), target), each.distinct, each.name) for each in others
        ]
        strength, _, group = max(groups, default=(0, 0, ""))
        times = [each for each in others if _tells_when(each) and not follows_class(each, target.codes)]
        time = min(times, key=lambda each: round(each.missing_share, 1)).name if times else None
        fold = next((name for name, flaw in flaws.items() if flaw == "folds"), None)
        return Advice(flaws, group if strength else None, time, fold, weight)

    def _flaw(self, own: Predictor, target: Target, weight: str | None) -> str | None:
        if not own.filled:
            return "empty"
        if own.name == weight:
            return "weights"
        if own.distinct == 1 and not own.missing_share:
            return "constant"
        if own.kind != DATE and _is_fold(own):
            return "folds"
        if _is_id(own, self._columns[own.name].named):
            return "id" if own.kind == NUMBER else "free_text"
        if self._repeating_id(own, target):
            return "repeating_id"
        if own.kind == CATEGORY and own.distinct > max(_MANY_VALUES, len(self.table) / 2):
            return "many_values"
        return gives_away(own, target.codes) or ("ambiguous_dates" if own.date_problem else None)

    def _group_strength(self, own: Predictor, flaw: str | None, target: Target) -> int:
        if flaw in ("id", "free_text") and own.distinct < own.filled and _names_people(own.name):
            return _SURELY
        return self._repeating_id(own, target) if flaw == "repeating_id" else _NOT

    def groups_come_and_go(self, group: str, time: str) -> bool:
        """Whether most of the earlier rows are still there to learn from once the later rows' groups are taken out."""
        codes, days = self.profile(group).codes(), self.profile(time).feature.values
        middle = np.nanmedian(days) if self.profile(time).filled else 0
        earlier, later = codes[days < middle], codes[days >= middle]
        return len(earlier) > 0 and np.isin(earlier, later).mean() < 1 / 3

    def _repeating_id(self, own: Predictor, target: Target) -> int:
        """How sure it is that rows with the same value belong together."""
        if not (own.kind == CATEGORY or own.is_whole) or own.distinct == own.filled or own.missing_share > 0.2:
            return _NOT
        if named := _named_as_group(own):
            return named
        if own.distinct < 15 or own.filled < 1.5 * own.distinct or _is_lopsided(own):
            return _NOT
        levels = own.feature.levels
        if levels and (own.distinct > max(40, own.filled / 25) or _are_numbered(levels)):
            return _LIKELY
        return _LIKELY if self._holds_together(own, target) else _NOT

    def _holds_together(self, own: Predictor, target: Target) -> bool:
        """Whether something is much the same within each value, yet jumps about from one value to the next.

        That is true of people's numbers, and not of a measurement such as age, whose effects are smooth.
        """
        codes = own.codes()
        numbers = (each.feature.values for each in self.profiles if each is not own and each.kind != CATEGORY)
        for values in [np.where(target.codes < 0, np.nan, target.codes), *islice(numbers, _WITNESSES)]:
            known = (codes >= 0) & ~np.isnan(values)
            group, values = codes[known], values[known]
            sizes = np.bincount(group)
            used = np.flatnonzero(sizes)
            if len(values) < 1.5 * len(used) or len(used) < 15:
                continue
            means = np.bincount(group, values) / np.maximum(sizes, 1)
            within = ((values - means[group]) ** 2).sum() / (len(values) - len(used))
            jumps, total = np.diff(means[used]) ** 2, values.var()
            if within < 0.3 * total and jumps.mean() > total and np.mean(jumps > total / 2) > 0.1:
                return True
        return False


def _named_as_group(own: Predictor) -> int:
    if own.distinct >= 5 and _names_people(own.name) and (own.kind == CATEGORY or not _is_plural(own.name)):
        return _SURELY
    is_grouping = _is_named(own.name, _GROUPINGS) or _ends_in_id(own.name)
    if (own.distinct >= 5 and _is_named(own.name, _SITES)) or (own.distinct >= 8 and is_grouping):
        return _LIKELY if own.distinct >= 20 else _PERHAPS
    return _NOT


def _is_lopsided(own: Predictor) -> bool:
    return bool(own.counts.max() > own.filled * max(_LOPSIDED_SHARE, _LOPSIDED_TIMES / own.distinct))


def _is_serial(own: Predictor) -> bool:
    """Of whole numbers that are nearly all different: whether they are a register's, by their name or their digits."""
    if any(map(_SERIAL.fullmatch, vocabulary.words(own.name)[1:][-1:])):
        return True
    low, middle, high = np.nanquantile(own.feature.values, [0.25, 0.5, 0.75])
    return bool(low >= _SERIAL_FROM and high - low < _SERIAL_SPREAD * middle and own.filled >= _MANY_VALUES)


def _is_named(name: str, pattern: re.Pattern[str]) -> bool:
    """'Patient ID' names patients; 'patient age' does not."""
    words = [word for word in vocabulary.words(name) if not _NUMBERING.fullmatch(word)]
    return len(words) == 1 and bool(pattern.fullmatch(words[0]))


def _is_plural(name: str) -> bool:
    return any(word.endswith("s") for word in vocabulary.words(name))  # 'customers' is a count


def _ends_in_id(name: str) -> bool:
    words = vocabulary.words(name)
    return bool({*words[:1], *words[-1:]} & {"id", "uid", "uuid", "guid", "identifier", "identifiant", "kennung"})


def _names_people(name: str) -> bool:
    return _is_named(name, _PEOPLE) or vocabulary.words(name) == ("id",)


def _tells_when(own: Predictor) -> bool:
    """Whether it says when each case happened: a date, though not of birth, or periods that the file is sorted by."""
    words = vocabulary.words(own.name)
    if own.kind == CATEGORY or own.missing_share > _MOST_UNDATED or any(map(_BIRTH.fullmatch, words)):
        return False
    if own.distinct < (3 if own.kind == DATE else 6):
        return False
    if own.kind == DATE:
        return own.span < 40 * 365
    if any(map(_DATED.fullmatch, words[-1:])) and np.nanmin(own.feature.values) > 10_000:  # a spreadsheet's day number
        return True
    return _is_named(own.name, _PERIODS) and bool((np.diff(own.feature.values) >= 0).all())


def _are_numbered(levels: Sequence[str]) -> bool:
    """P001, P002 and so on."""
    return len({re.sub(r"\d+$", "#", level) for level in levels[:500]}) == 1 and not levels[0].isdecimal()


def _is_fold(own: Predictor) -> bool:
    words = [word for word in vocabulary.words(own.name) if not _NUMBERING.fullmatch(word)]
    named = bool(words) and all(vocabulary.is_word(word, "fold") for word in words)
    marks = {level.casefold()[:4] for level in own.feature.levels or ()} if own.distinct == 2 else set()
    return (named and (own.kind == CATEGORY or own.is_whole)) or marks == {"trai", "test"}


def _is_id(own: Predictor, named: bool) -> bool:
    if own.kind == CATEGORY:
        return own.distinct > max(5, 0.9 * own.filled)
    if not own.is_whole or own.distinct < 0.9 * own.filled:
        return False
    if _ends_in_id(own.name) or _names_people(own.name) or vocabulary.is_word(own.name, "id") or _is_serial(own):
        return True
    if own.distinct < own.filled or own.filled < 10:
        return False
    values = own.feature.values
    in_order = bool((np.diff(values) > 0).all())
    return own.span < (3 if in_order or not named else 1.1) * own.filled
