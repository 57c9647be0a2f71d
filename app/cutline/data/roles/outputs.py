"""Which columns are models' output, if one column is the truth, and which of them belong together."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from cutline.data import vocabulary
from cutline.data.cases.classes import class_key, is_missing_word, polarity
from cutline.data.cases.translation import is_other_pair, unlabelled_code
from cutline.data.dataset import Choices
from cutline.data.roles.class_scores import ClassNames, ClassScores, named_groups, nameless_groups
from cutline.data.roles.direction import FEWEST_TO_FOLLOW, Output, among_many, between_two, is_confidence
from cutline.data.roles.relations import is_cut_from, is_named_after, is_recoding, keys_like, overlap, ranks_like
from cutline.data.roles.sample import OUTPUT_WORDS, SCORE_WORDS, ColumnSample, Strength, TableSample

Columns = Sequence[ColumnSample]
Scores = ColumnSample | ClassScores

MOST_MODELS = 50
_NAMED_OVERLAP, _UNNAMED_OVERLAP = 0.4, 0.9  # of labels with the truth's classes: a language model writes much else
_MOST_UNNAMED = 4  # columns beside a truth such as 'class'; more of a kind are a table's inputs


class OutputFinder:
    def __init__(self, sample: TableSample, truth: ColumnSample, choices: Choices, free: Columns) -> None:
        """`free` are the columns that have no other role."""
        self._sample, self._truth, self._choices = sample, truth, choices
        self._given_labels = [sample.find(choices.predicted)] if choices.predicted else []
        self._given_scores = list(dict.fromkeys(map(sample.find, choices.scores or ())))
        self._free = _without_other_tasks([one for one in free if self._could_be_output(one)], truth)
        self._alike = [column for column in self._free if self._shares_classes(column)]
        self._called = [column for column in self._alike if column.says("predicted") or column is truth.twin]
        self._recoded = [column for column in self._free if column not in self._alike and self._is_recoded(column)]
        labels = {*self._alike, *self._recoded}
        self._numeric = [column for column in self._free if column.numbers is not None and column not in labels]
        self._names = ClassNames(sample, [truth, *(self._given_labels or self._called[:3])])
        # The columns that could be a table's inputs: not its text, names or dates.
        self.others = [one for one in self._free if one.numbers is not None or 0 < 2 * one.distinct <= len(one.values)]
        self.inputs: list[ColumnSample] = []  # named like scores, and taken for none

    def evident(self) -> list[Output]:
        """The models that the user, a name or the structure shows; in the order named, else in the file's."""
        choices, found = self._choices, self._scores()
        scores = found if choices.scores is None else self._grouped(self._given_scores)
        labels = self._given_labels if choices.predicted is not None else self._labels([*found, *scores])
        outputs = self._paired(labels, scores, has_other_scores=bool(choices.scores and found))
        if not choices.scores:
            outputs = [one for one in outputs if one.predicted or not choices.predicted]
            outputs.sort(key=lambda output: min(column.place for column in output.columns))
        elif not choices.predicted:
            outputs = [one for one in outputs if one.score or one.class_scores]
        usable = (self._directed(output, outputs) for output in outputs[:MOST_MODELS])
        return [output for output in usable if output.columns]

    def conceivable(self) -> list[Output]:
        """Each column that merely could be a model's output, such as one without any error."""
        truth, choices = self._truth, self._choices
        named = (one for one in self._free if one.says("predicted") and one.sizes and not one.has_fractions)
        namesakes = (one for one in self._sample.columns if one is not truth and set(one.words) & set(truth.words))
        flawless = (one for one in namesakes if one.classes == truth.classes and not one.says("truth"))
        labels = dict.fromkeys([*named, *self._alike, *flawless]) if choices.predicted is None else {}
        spare = [one for one in self._sample.columns if one.is_bookkeeping and one.has_fractions]
        scores = [*self._numeric, *spare] if len(truth.classes) == 2 and choices.scores is None else []
        return [*map(Output, labels), *(Output(score=score) for score in scores if score not in labels)]

    # ---- Predicted labels

    def _could_be_output(self, column: ColumnSample) -> bool:
        """Not a few cells beside the table, nor the truth over again, unless a name makes a perfect model of that."""
        truth = self._truth
        is_stray = not column.column.named and 2 * column.present.sum() < truth.present.sum()
        is_named = column.says(*OUTPUT_WORDS) or (column.is_called_model and not is_named_after(column, truth))
        is_copy = not (is_named or column.has_fractions or column is truth.twin) and is_recoding(column, truth)
        return column is not truth and column.distinct > 0 and not is_stray and not is_copy

    def _shares_classes(self, column: ColumnSample) -> bool:
        truth = self._truth
        is_score = column.says(*SCORE_WORDS, "count") and not column.says("predicted", "outcome")
        if column.has_fractions > truth.has_fractions or (is_score and not is_named_after(column, truth)):
            return False
        if column.says("predicted"):
            is_rating = column.numbers is not None and column.distinct > 2 * len(truth.classes)
            return not is_rating and overlap(column, truth) >= _NAMED_OVERLAP
        is_telling = truth.has_own_words and truth.truth_name is Strength.CERTAIN
        is_varied = 2 * sum(not is_missing_word(key) for key in column.classes) > len(truth.classes)
        is_shared = overlap(column, truth) >= (_NAMED_OVERLAP if is_telling else _UNNAMED_OVERLAP)
        return is_shared and (is_varied or column.says("model"))

    def _is_recoded(self, column: ColumnSample) -> bool:
        """Predicted labels in another coding, such as 0 and 1 or LABEL_0 and LABEL_1 for cats and dogs."""
        is_flag = column.says_only("model") and column.distinct == 2 and all(map(polarity, column.classes))
        if not (column.says("predicted") or is_flag) or column.says(*SCORE_WORDS) or column.has_fractions:
            return False
        is_few = column.distinct <= len(self._truth.classes) or any(is_recoding(column, one) for one in self._called)
        return is_few and (column.column.levels is None or column.says_only("predicted", "outcome", "model"))

    def _labels(self, scores: Sequence[Scores]) -> list[ColumnSample]:
        """Labels that are written both by number and by name count once, in the truth's own coding."""
        truth, called = self._truth, self._called
        unnamed = [one for one in self._alike[:MOST_MODELS] if one not in called and one.truth_name < Strength.CERTAIN]
        # They need no names if they have the truth's own words, or if the table holds nothing else.
        have_its_words = truth.has_own_words and (truth.truth_name >= Strength.CONVENTION or len(unnamed) == 1)
        is_few = len(unnamed) <= _MOST_UNNAMED or truth.truth_name is Strength.CERTAIN
        if called or not (have_its_words or (is_few and len(unnamed) == len(self.others))):
            unnamed = [one for one in unnamed if self._is_a_models(one, scores)]
        own = [one for one in called if one.classes == truth.classes]
        kept = own + [one for one in (*called, *unnamed) if not any(is_recoding(one, other) for other in own)]
        return kept if kept or any(isinstance(score, ClassScores) for score in scores) else self._recoded[:1]

    def _is_a_models(self, labels: ColumnSample, scores: Sequence[Scores]) -> bool:
        """By its name, though 'screened before' over yes and no is an input, or by following from a score."""
        if labels.is_called_model and (labels.says_only("model", "outcome") or self._truth.has_own_words):
            return True
        if self._called or not labels.says("target"):  # any labels fit a confidence
            scores = [score for score in scores if isinstance(score, ClassScores) or is_cut_from(labels, score)]
        return len(labels.values) >= FEWEST_TO_FOLLOW and any(self._follows(labels, score) for score in scores)

    def _follows(self, labels: ColumnSample, score: Scores) -> bool:
        if isinstance(score, ColumnSample):
            return is_cut_from(labels, score) or is_confidence(labels, score)
        is_cut = len(score.keys) == 2 and is_cut_from(labels, score.columns[0])
        return is_cut or score.agreement(keys_like(labels, self._truth)) > 0.98

    # ---- Scores

    def _grouped(self, columns: Columns) -> list[Scores]:
        """The columns, with those that form one model's class scores put together."""
        truth, labels = self._truth, [*self._given_labels, *self._alike[:5]]
        numeric = [column for column in columns if column.numbers is not None]
        groups = named_groups(numeric, self._names, truth.classes)
        grouped = {column for group in groups for column in group.columns}
        if columns is not self._given_scores or len(truth.classes) > 2:  # two that were asked for are two models
            order = [key for key in self._names.in_order if key in truth.classes or len(truth.classes) > 2]
            high = class_key(self._choices.higher_means or self._choices.positive or "")
            if high == truth.classes[0] and any(is_other_pair(one.classes, truth.classes) for one in labels):
                order.reverse()  # the user says that the model's higher code is the truth's lower
            rest = [column for column in numeric if column not in grouped]
            groups += nameless_groups(rest, order, [keys_like(one, truth) for one in labels])
        home = {column: group for group in groups for column in group.columns}
        return list(dict.fromkeys(home.get(column, column) for column in columns))

    def _scores(self) -> list[Scores]:
        """Class scores, the lone scores with the best evidence, and others that are named and placed like those."""
        found = self._grouped([column for column in self._free if column not in self._called])
        groups = [one for one in found if isinstance(one, ClassScores)]
        groups = [group for group in groups if np.abs(group.values).max() <= 1] or groups  # not their logits too
        if any(len(group.keys) > 2 >= len(self._truth.classes) for group in groups):
            return [*groups]  # the model knows more classes than these rows have, so no lone score is one of two
        grades = {one: grade for one in self._numeric if one in found and (grade := self._grade(one))}
        lone = _without_restatements([*grades][:MOST_MODELS], groups)
        if not groups and (bare := self._bare_scores(lone)):
            return [*bare]
        sure = [one for one in lone if grades[one] is Strength.CERTAIN] + [group.columns[0] for group in groups]
        if not sure:
            is_named = any(grades[one] is Strength.FAIR for one in lone)
            return [*lone] if is_named or all(one.is_share for one in self.others) else []
        words, first = {word for one in sure for word in one.words}, min(one.place for one in (self._truth, *sure))
        self.inputs = [one for one in lone if one not in sure and (one.place < first or words.isdisjoint(one.words))]
        return [*groups, *(score for score in lone if score not in self.inputs)]

    def _grade(self, column: ColumnSample) -> Strength:
        """Of the evidence that it is a score. 'engagement score' and 'rain_prob' may be inputs."""
        truth = self._truth
        if column.says("truth", "id") and not column.says(*SCORE_WORDS) and "p" not in column.words:
            return Strength.NONE
        is_named = column.says(*OUTPUT_WORDS) or (column.is_share and column.says("model"))
        is_plain = is_named and column.says_only(*OUTPUT_WORDS, "model", "outcome")
        is_namesake = column.says(*OUTPUT_WORDS) and is_named_after(column, truth)
        is_lone = len(self._numeric) < 3 and not any(one.says(*SCORE_WORDS) for one in self._numeric)
        could_give_labels = is_named or (is_lone and column.has_fractions and len(truth.values) >= FEWEST_TO_FOLLOW)
        cut = (one for one in self._alike[:10] if could_give_labels and is_cut_from(one, column))
        # Labels without an error can be cut from any strong input, so they vouch only for a probability.
        gave_labels = any(column.is_share or not is_recoding(labels, truth) for labels in cut)
        if (is_plain and column.has_fractions) or is_namesake or gave_labels or column is truth.twin:
            return Strength.CERTAIN
        is_percent = column.says("probability", "confidence") and 0 <= column.span[0] <= column.span[1] <= 100
        is_for_a_class = column.is_share and ("p" in column.words or self._names.named_by(column, truth.classes))
        if column.says("predicted") or is_percent or is_for_a_class:
            return Strength.FAIR
        if is_plain:  # whole numbers, which are in doubt beside other kinds of score
            has_rivals = any(one.says("score") and not one.says_only(*OUTPUT_WORDS, "model") for one in self._numeric)
            return Strength.RESEMBLANCE if has_rivals else Strength.FAIR
        return Strength.RESEMBLANCE if column.is_share and column.says("score") else Strength.NONE

    def _bare_scores(self, named: Columns) -> Columns:
        """One marker alone; or little but probabilities, for which 'xgb' or the name of the truth vouches."""
        shares = [column for column in self.others if column.is_share]
        is_plain = len(self.others) == 1 or (shares == self.others and self._truth.truth_name is Strength.CERTAIN)
        if is_plain and not named and not self._alike and self._numeric == self.others and len(self._truth.classes) < 3:
            return self.others
        vouching = named or [column for column in shares if column.is_called_model][1:]
        are_models = any(vouching) and all(one.is_called_model for one in vouching)
        return shares if are_models and len(shares) >= 0.8 * len(self.others) else []

    # ---- Models

    def _paired(self, labels: Columns, scores: Sequence[Scores], has_other_scores: bool) -> list[Output]:
        """Labels go with the score that they are named like or follow from, or with the only one."""
        shared = {pair: _shared_name(*pair) for pair in product(labels, scores)}
        ties = {pair: (share > 2 / 3, self._follows(*pair), share) for pair, share in shared.items()}
        is_forced = bool(self._given_labels and self._given_scores) or (len(ties) == 1 and not has_other_scores)
        partner: dict[Scores, ColumnSample] = {}
        for (label, score), (is_named, follows, _) in sorted(ties.items(), key=lambda item: item[1], reverse=True):
            if (is_named or follows or is_forced) and score not in partner and label not in partner.values():
                partner[score] = label
        outputs = [Output(partner.get(one), one) for one in scores if isinstance(one, ColumnSample)]
        outputs += [Output(partner.get(one), class_scores=one) for one in scores if isinstance(one, ClassScores)]
        return outputs + [Output(label) for label in labels if label not in partner.values()]

    def _directed(self, output: Output, every: Sequence[Output]) -> Output:
        score, labels, classes, choices = output.score, output.predicted, self._truth.classes, self._choices
        if score is None:
            return output
        named, is_given = self._named_class(score, every), score in self._given_scores
        if not labels and not is_given and score.says("confidence") and self._sample.called_predictions:
            return Output()  # the confidence is in labels that do not fit this truth
        is_open = not choices.exact_labels and not labels and unlabelled_code(classes, self._sample.renames)
        if len(classes) <= 2 or (len(classes) == 3 and is_open):
            return between_two(replace(output, named_for=named), score, self._truth, is_given)
        if named or choices.higher_means or choices.directions or (choices.positive and not labels):
            return replace(output, points_to=named)
        return among_many(labels, score, len(classes), is_given)

    def _named_class(self, score: ColumnSample, every: Sequence[Output]) -> str | None:
        """By the score's name, unless 'prob_0' and 'prob_1' number two models, or as a column states on every row."""
        named = None if score.twin else self._names.named_by(score, self._truth.classes)
        if named and named.isdecimal() and sum(one.columns[-1].words[:-1] == score.words[:-1] for one in every) > 1:
            return None
        saying = (one for one in self._sample.columns if one.says("score_class") and one.distinct == 1)
        return named or next((key for column in saying for key in column.classes if key in self._truth.classes), None)


def _without_other_tasks(free: Columns, truth: ColumnSample) -> list[ColumnSample]:
    """'predicted spend' is for a measured 'spend'; and if 'pred_toxic' is the truth's, 'pred_rude' is for 'rude'."""
    outputs = [column for column in free if column.says(*OUTPUT_WORDS)][:MOST_MODELS]
    inputs = [column for column in free if not column.says(*OUTPUT_WORDS) and not column.is_called_model]
    own = [output for output in outputs if is_named_after(output, truth)]
    foreign: set[ColumnSample] = set()
    for output, other in product(set(outputs) - set(own), inputs):
        are_amounts = other.has_fractions and not other.is_share and not output.says(*SCORE_WORDS)
        if (are_amounts or (own and other.classes == truth.classes)) and is_named_after(output, other):
            foreign |= {output, other}
    return [column for column in free if column not in foreign]


def _shared_name(labels: ColumnSample, score: Scores) -> float:
    own = {word for word in labels.words if not vocabulary.is_word(word, "predicted", "outcome")}
    return len(own.intersection(score.words)) / max(1, len(own))


def _without_restatements(lone: Columns, groups: Sequence[ClassScores]) -> list[ColumnSample]:
    """Not a logit, a percentage or a risk group beside its probability, nor the winning or the true class's."""
    if groups or len(lone) > 1:
        lone = [one for one in lone if not one.says("truth") and not (groups and one.says_only("confidence"))]
    known = [values for group in groups for values in (*group.values.T[:3], group.values.max(axis=1))]
    shares, kept = [], []
    for score in sorted(lone, key=lambda one: (one.says("confidence"), not one.is_share)):
        values = np.asarray(score.numbers)
        versions = known + shares if not score.is_share or score.says("confidence") else known
        if not any(ranks_like(values, version) for version in versions):
            kept.append(score)
            shares += [values] if score.is_share else []
            known += [np.abs(values - 0.5)] if score.is_share and score.span[0] < 0.5 < score.span[1] else []
    return kept
