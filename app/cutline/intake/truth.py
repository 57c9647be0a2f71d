"""Which column holds what really happened."""

from dataclasses import replace

import numpy as np

from cutline import formats
from cutline.intake.class_scores import ClassNames, ClassScores, named_groups
from cutline.intake.classes import too_varied
from cutline.intake.dataset import Choices, Unclear
from cutline.intake.evidence import SCORE_WORDS, Evidence, Profile, is_cut_from, kappa, keys_like, leaning, overlap
from cutline.problems import Problem

_MOST_WEIGHED = 25
_CLEAR_LEAD, _FAIR_LEAD = 3.0, 1.5


def guess_truth(evidence: Evidence, choices: Choices) -> tuple[Profile, tuple[str, ...]]:
    """The truth, and a note if no name or structure settled it."""
    given = [evidence.profile(name) for name in (choices.predicted, choices.count, choices.id) if name]
    given += [evidence.profile(name) for name in choices.scores or ()]
    free = [profile for profile in evidence.profiles if profile not in given and not profile.is_bookkeeping]
    candidates = sorted((profile for profile in free if _could_be_truth(profile)), key=_name_merit, reverse=True)
    forecasts = [profile for profile in free if profile.says("predicted") and not profile.is_share][:10]
    for profile in free:
        is_named = _name_merit(profile) >= (8 if candidates else 2) or (
            profile.distinct > 20 and any(_is_named_in(profile, other) for other in forecasts if other is not profile)
        )
        if is_named and profile not in candidates and all(_name_merit(other) < 2 for other in candidates):
            raise unfit(evidence, profile)
    if not candidates:
        raise Problem(
            f"None of the columns {formats.listed(evidence.table.names)} holds classes.",
            "Cutline needs a column with each case’s true class, such as yes and no.",
        )
    jury = _Jury(evidence, choices)
    merits = {profile: jury.merit(profile) for profile in candidates[:_MOST_WEIGHED]}
    ranked = sorted(merits, key=lambda profile: (-merits[profile], profile.place))
    best = ranked[0]
    rivals = [
        profile
        for profile in ranked[1:]
        if merits[best] - merits[profile] < _CLEAR_LEAD and not np.array_equal(keys_like(profile, best), best.keys)
    ]
    if _name_merit(best) <= -6:
        raise Unclear(
            f"No column looks like the truth: {formats.quoted(best.name)} seems to hold predictions.",
            "Choose the column with the true classes (on the command line, with --truth), "
            "or open it together with the file that has them.",
            evidence.table,
            replace(choices, truth=best.name),
        )
    if not rivals:
        return best, ()
    strengths = {profile: jury.strength(profile) for profile in (best, *rivals)}
    leads = merits[best] - merits[rivals[0]] >= _FAIR_LEAD
    if leads and jury.has_only_confidence and _name_merit(best) < 3:
        leads = False  # a confidence fits either column equally well
    if leads and (strengths[best] > 0.2 or max(strengths.values()) < 0.4):
        return best, ()
    # A strong predictor can agree with a model better than the truth does, so only unrelated rivals are dismissed.
    first, second = sorted(strengths, key=strengths.__getitem__, reverse=True)[:2]
    noise = 3 / np.sqrt(len(best.values))
    is_alone = strengths[first] > max(noise, strengths[second] + 0.2) and strengths[second] < max(0.15, min(noise, 0.3))
    if is_alone and not leads and merits[best] - merits[first] < _FAIR_LEAD:
        return first, (
            f"{formats.quoted(first.name)} was taken as the truth: no other column follows the predictions.",
        )
    raise Unclear(
        f"It is not clear which column holds the true classes: "
        f"{formats.listed(profile.name for profile in sorted(strengths, key=lambda one: one.place))} each could.",
        "Choose the truth (on the command line, with --truth).",
        evidence.table,
        replace(choices, truth=(first if is_alone else best).name),
    )


def _could_be_truth(profile: Profile) -> bool:
    if profile.labels is None or not profile.classes or (profile.has_fractions and _name_merit(profile) < 2):
        return False
    return profile.distinct <= max(3, len(profile.values) // 2) or _name_merit(profile) >= 2


def _name_merit(profile: Profile) -> float:
    if profile.says("predicted") and not (profile.says("truth") and profile.says("outcome") and len(profile.words) > 3):
        return -6
    if profile.says(*SCORE_WORDS) and profile.numbers is not None:
        return 1 if profile.says("truth") and not profile.has_fractions else -4
    if profile.says("truth"):
        return 8
    if profile.says("model", "count"):
        return 0.5 if profile.says("outcome") else -2.5
    return 2.5 if profile.says("outcome") else 0


def unfit(evidence: Evidence, profile: Profile) -> Problem:
    if not profile.distinct:
        return Problem(f"The column {formats.quoted(profile.name)} is empty.", "Fill in each case’s true class.")
    values = evidence.whole(profile.column).values
    return too_varied(profile.column, len(np.unique(values[values == values])))


class _Jury:
    """Weighs candidates against the columns that look like a model's output."""

    def __init__(self, evidence: Evidence, choices: Choices) -> None:
        self._evidence = evidence
        usable = [profile for profile in evidence.profiles if not profile.is_bookkeeping]
        self._numeric = [profile for profile in usable if profile.numbers is not None]
        self._labelled = [profile for profile in usable if profile.labels and not profile.has_fractions]
        self._predicted = [profile for profile in self._labelled if profile.says("predicted")]
        if choices.predicted:
            self._predicted = [evidence.profile(choices.predicted)]
        named = [
            profile
            for profile in self._numeric
            if profile.says(*SCORE_WORDS) or (profile.has_fractions and profile.says("predicted", "model"))
        ]
        shares = [profile for profile in self._numeric if profile.is_share]
        likely = [profile for profile in named if profile.is_share] or named or shares
        likely = likely or [profile for profile in self._numeric if profile.distinct > 2]
        self._scores = [evidence.profile(name) for name in choices.scores or ()] or likely[:12]
        is_sure = [profile.is_share and profile.span[0] >= 0.5 for profile in self._scores]
        self.has_only_confidence = bool(is_sure) and all(is_sure) and not self._predicted and evidence.size >= 20
        self._verdict = self._label_beside_confidence() if self.has_only_confidence else None
        if self._verdict:
            self._predicted, self.has_only_confidence = [self._verdict], False
        self._groups: dict[Profile, list[ClassScores]] = {}

    def _label_beside_confidence(self) -> Profile | None:
        """Tools that append 'label' and 'score' to a table mean their own label."""
        label = next((one for one in self._labelled if one.place == self._scores[0].place - 1), None)
        if label is None or label.words != ("label",):
            return None
        return label if any(overlap(label, one) >= 0.9 for one in self._labelled if one.place < label.place) else None

    def merit(self, candidate: Profile) -> float:
        predicted = [profile for profile in self._predicted if profile is not candidate]
        scores = [profile for profile in self._scores if profile is not candidate]
        names = ClassNames(self._evidence, [candidate], is_final=False)
        numeric = [profile for profile in self._numeric if profile is not candidate]
        groups = named_groups(numeric, names, candidate.classes)
        groups = self._groups[candidate] = [group for group in groups if group.columns[0].distinct > 2]  # not one-hot
        merit = _name_merit(candidate) - 8 * (candidate is self._verdict)
        merit += 3 * any(_is_named_in(candidate, profile) for profile in (*predicted, *scores))
        merit += 2 * bool(groups or any(names.named_by(profile, candidate.classes) for profile in scores))
        if predicted:
            fits = (
                overlap(profile, candidate) >= 0.8 and len(candidate.classes) <= 2 * len(profile.classes) + 1
                for profile in predicted
            )
            merit += 3 if any(fits) else -2
        elif len(candidate.classes) != 2 and not groups:
            has_partner = any(
                overlap(other, candidate) >= 0.9 for other in self._labelled[:40] if other is not candidate
            )
            merit -= 0 if has_partner and candidate.distinct > 1 else 3
        if len(candidate.values) >= 20:
            is_derived = any(is_cut_from(candidate, score) and score.distinct > 2 for score in scores)
            merit -= 4 * (is_derived or any(group.agreement(candidate.keys) > 0.99 for group in groups))
        return merit

    def strength(self, candidate: Profile) -> float:
        """How closely the candidate follows the predictions, from 0 to 1."""
        found = [kappa(keys_like(one, candidate), candidate.keys) for one in self._predicted if one is not candidate]
        if len(candidate.classes) == 2:
            others = (score for score in self._scores if score is not candidate)
            found += [abs(leaning(score.numbers, candidate.keys, candidate.classes[0])) for score in others]
        chance = 1 / len(candidate.classes)
        found += [(group.agreement(candidate.keys) - chance) / (1.01 - chance) for group in self._groups[candidate]]
        return max(found, default=0.0)


def _is_named_in(candidate: Profile, output: Profile) -> bool:
    """As 'Renewed' is in 'Prediction (Renewed)'."""
    own, theirs = candidate.words, output.words
    if not own or candidate.says("model"):
        return False
    return any(theirs[start : start + len(own)] == own for start in range(len(theirs)))
