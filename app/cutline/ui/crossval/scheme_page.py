"""Step 2: two plain questions, the scheme that follows from them, and a picture of its splits."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QFormLayout, QWidget

from cutline.charts.chart import Axis, Chart
from cutline.crossval.results import outcome as sources
from cutline.crossval.results import wording
from cutline.crossval.schemes import SCHEMES, Design
from cutline.crossval.setup.columns import CATEGORY, DATE, NUMBER, Predictor
from cutline.crossval.setup.outline import Outline
from cutline.crossval.setup.preparing import USUAL_TEST_SHARE, has_plenty
from cutline.crossval.setup.request import Splitting, recommended_scheme
from cutline.text.findings import worded
from cutline.ui.crossval.draft import WizardChoices
from cutline.ui.crossval.parts import Number, tick_box
from cutline.ui.widgets.areas import holder, scrolling
from cutline.ui.widgets.basics import DropDown, card, column, divider, label, link, named, row
from cutline.ui.widgets.chart_view import ChartView
from cutline.ui.widgets.file_dialogs import ask_table

_NO_PICTURE = Chart("", Axis(ticks=()), Axis(ticks=()), grid=False, empty="These choices give no splits.")
_MOST_FOLD_VALUES = 200


class SchemePage(QWidget):
    def __init__(self, draft: WizardChoices, export_folds: Callable[[], None]) -> None:
        super().__init__()
        self._draft = draft
        self._shown = Splitting(Design(), None, None, None)
        self._candidates: dict[str, list[str]] = {}
        left = scrolling(holder(column(self._questions(), self._scheme(), self._final_test(), None, spacing=10)))
        left.setMinimumWidth(26 * self.fontMetrics().height())
        self.picture = named(ChartView("Which rows train and which are tested"), "splitPicture", "The splits")
        self._how, self._trade_off, self._honest = (label(wrap=True) for _ in range(3))
        self._remarks, self._cautions = label(kind="muted", wrap=True), label(kind="alert", wrap=True)
        self._name = label(kind="title")
        self._export = named(link("Export the folds…", export_folds), "exportFolds", "Export the folds")
        words = column(self._trade_off, self._honest, self._remarks, self._cautions)
        right = column(row(self._name, None, self._export), self._how, (self.picture, 1), divider(), words, margin=12)
        self.setLayout(row((left, 2), (card(right), 3), spacing=10))

    def show_outline(self, found: Outline) -> None:
        request, prepared = found.request, found.prepared
        others = [each for each in found.survey.profiles if each.name != request.target and each.distinct > 1]
        self._candidates = _candidates(others, found)
        fallback = Splitting(Design(request.scheme or "kfold"), request.group, request.time, request.fold)
        self._shown = shown = found.splitting or fallback
        design, scheme = shown.design, SCHEMES[shown.design.scheme]
        for choice, role, current in ((self._group, "group", shown.group), (self._time, "time", shown.time)):
            names = dict.fromkeys([*self._candidates[role], *filter(None, [current])])
            answer = "Yes, told apart by" if role == "group" else "Yes, in order of"
            choice.offer([("No", ""), *((f"{answer} “{name}”", name) for name in names)], current or "")
        best = recommended_scheme(shown.group, shown.time)
        self._kind.offer([(_offered(each.name, key == best), key) for key, each in SCHEMES.items()], scheme.key)
        self._show_settings(design, found)
        self._show_test(found)
        self._name.setText(scheme.name)
        self._how.setText(scheme.how)
        self._trade_off.setText(scheme.trade_off)
        self.picture.show_chart(found.picture or _NO_PICTURE)
        self._export.setEnabled(prepared is not None)
        texts = ["", "", ""]
        if prepared is not None:
            honest = wording.why_honest(prepared.setup, prepared.job.source, len(prepared.job.parts[1]))
            texts = [str(honest), " ".join(worded(prepared.remarks)), " ".join(worded(prepared.cautions))]
        for words, text in zip((self._honest, self._remarks, self._cautions), texts, strict=True):
            words.setText(text)
            words.setVisible(bool(text))

    def _questions(self) -> QWidget:
        self._group = DropDown[str]("", lambda name: self._answer(name, self._shown.time))
        self._time = DropDown[str]("", lambda name: self._answer(self._shown.group, name))
        asks_group = label("Do several rows belong to one person, site or country?", "heading", True)
        asks_time = label("Will the model predict the future?", "heading", True)
        group, time = named(self._group, "groupQuestion", "Groups"), named(self._time, "timeQuestion", "Dates")
        return card(column(asks_group, group, 6, asks_time, time, margin=12, spacing=4))

    def _scheme(self) -> QWidget:
        def sets(field: str, convert: Callable[[Any], Any] = lambda value: value) -> Callable[[Any], None]:
            # The repeats on show are kept too, or they would follow a change of the folds.
            return lambda value: self._draft.update(**{"repeats": self._shown.design.repeats, field: convert(value)})

        self._kind = named(DropDown("", self._set_scheme), "scheme", "Scheme")
        self._folds = named(Number("", 1, 1000, sets("folds")), "folds", "Folds")
        self._singly = tick_box("One group at a time", sets("folds", lambda on: 0 if on else None))
        self._repeats = named(Number("", 1, 1000, sets("repeats")), "repeats", "Repeats")
        self._share = Number("Share tested", 1, 90, sets("share", lambda percent: percent / 100), "%")
        self._stratified = tick_box("Keep the mix of classes even (stratify)", sets("stratified"))
        self._window = DropDown("Window", sets("sliding"), most_letters=40)
        self._gap = Number("Gap", 0, 9999, sets("gap", float), " days")
        self._fold = DropDown("The column of folds", sets("fold"))
        self._seed = Number("Seed", 0, 999_999, sets("seed"))
        self._seed.setToolTip("The same seed gives the same splits and results.")
        self._form = QFormLayout()
        self._rows: dict[str, QWidget] = {}
        for key, text, field in (
            ("folds", "Folds", holder(row(self._folds, self._singly, None, spacing=12))),
            ("repeats", "Repeats", self._repeats),
            ("share", "Share tested", self._share),
            ("sliding", "Learn from", self._window),
            ("gap", "Gap before testing", self._gap),
            ("fold", "Folds are in", self._fold),
            ("seed", "Random seed", self._seed),
        ):
            self._rows[key] = field
            self._form.addRow(text, field)
        heading = label("How to split the rows", "heading")
        return card(column(heading, self._kind, self._form, self._stratified, margin=12))

    def _final_test(self) -> QWidget:
        self._test = named(DropDown("", self._set_test), "finalTest", "The final test")
        self._test_share = Number(
            "Share set aside", 5, 90, lambda share: self._draft.update(test_share=share / 100), "%"
        )
        heading = label("Where the honest estimate comes from", "heading", True)
        return card(column(heading, row((self._test, 1), self._test_share), margin=12))

    def _show_settings(self, design: Design, found: Outline) -> None:
        key = design.scheme
        wanted = {*SCHEMES[key].settings, *(["fold"] if key == "given" else ["seed"])}
        if not design.folds:
            wanted.discard("repeats")
        for name, field in self._rows.items():
            self._form.setRowVisible(field, name in wanted)
        self._stratified.setVisible("stratified" in wanted)
        self._stratified.setChecked(design.stratified)
        self._singly.setVisible(key == "group")
        self._singly.setChecked(not design.folds)
        self._folds.setVisible(bool(design.folds))
        self._folds.show_value(design.folds)
        self._repeats.show_value(design.repeats)
        self._share.show_value(100 * design.share)
        self._gap.show_value(design.gap)
        self._seed.show_value(found.request.seed)
        is_dated = self._shown.time and found.survey.profile(self._shown.time).kind == DATE
        self._gap.setSuffix(" days" if is_dated else "")
        self._window.offer(
            [("All earlier rows (growing)", False), ("The latest period (sliding)", True)], design.sliding
        )
        self._fold.offer([(name, name) for name in self._candidates["fold"]], self._shown.fold)

    def _show_test(self, found: Outline) -> None:
        other, job = found.request.test_table, found.prepared and found.prepared.job
        share = job.plan.test_share if job else found.request.test_share
        plenty = job and has_plenty(job.cases.layout)
        options = [
            (_offered("A test part set aside", plenty is True and other is None), sources.TEST_PART),
            (_offered("Nested cross-validation", plenty is False and other is None), sources.NESTED),
            *([] if other is None else [(f"The test file “{other.sources[0].name}”", sources.TEST_FILE)]),
            ("A separate test file…", ""),
        ]
        current = sources.TEST_PART if share else sources.NESTED
        if other is not None:
            current = sources.TEST_FILE
        self._test.offer(options, current)
        self._test_share.setVisible(current == sources.TEST_PART)
        self._test_share.show_value(100 * (share or USUAL_TEST_SHARE))

    def _answer(self, group: str | None, time: str | None) -> None:
        self._draft.update(group=group or "", time=time or "", scheme=None, folds=None, repeats=None)

    def _set_scheme(self, key: str) -> None:
        def column_for(role: str, scheme: str) -> str:
            current = getattr(self._shown, role) or next(iter(self._candidates[role]), "")
            return current if key == scheme else ""

        keeps_groups = SCHEMES[key].overlapping or key == "loo"
        group = (self._shown.group or "") if keeps_groups else column_for("group", "group")
        time, fold = column_for("time", "forward"), column_for("fold", "given")
        self._draft.update(scheme=key, group=group, time=time, fold=fold, folds=None, repeats=None)

    def _set_test(self, source: str) -> None:
        if source in (sources.TEST_PART, sources.NESTED):
            share = self._test_share.value() / 100 if source == sources.TEST_PART else 0.0
            self._draft.update(test_share=share, test_table=None, may_nest=True)
        elif not source and (path := ask_table(self, "Choose the test file", self._draft.folder)):
            self._draft.load_test(path)
        else:
            self._draft.update()


def _offered(name: str, is_recommended: bool) -> str:
    return f"{name} (recommended)" if is_recommended else name


def _candidates(profiles: list[Predictor], found: Outline) -> dict[str, list[str]]:
    """The columns that could play each part, the likeliest first."""
    labels = [each for each in profiles if (each.kind != NUMBER or each.is_whole) and each.distinct < each.filled]
    lists = {
        "group": sorted(labels, key=lambda each: (each.kind != CATEGORY, -each.distinct)),
        "time": sorted(profiles, key=lambda each: (DATE, NUMBER, CATEGORY).index(each.kind)),
        "fold": [each for each in labels if each.distinct <= _MOST_FOLD_VALUES],
    }
    return {
        role: sorted((each.name for each in found_for), key=lambda name: name != getattr(found.advice, role, None))
        for role, found_for in lists.items()
    }
