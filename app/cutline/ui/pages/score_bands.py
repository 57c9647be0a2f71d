"""Score bands: how the bands are made, and gain plots that move the cut-off."""

from PySide6.QtWidgets import QWidget

from cutline.analyses.analysis import Part
from cutline.analyses.gain import threshold_flagging
from cutline.analyses.needs import sweep_of
from cutline.analyses.score_bands.figures import banding_of, edges_of, set_edges, set_even_bands
from cutline.study.evaluation import Evaluation
from cutline.study.score_names import score_text
from cutline.study.study import Study
from cutline.text import formats
from cutline.text.options import as_parts
from cutline.ui.pages.dragging import threshold_plots
from cutline.ui.pages.parts import Controls, SectionPanel
from cutline.ui.state.store import Store
from cutline.ui.widgets.basics import DropDown, label, named, row, tip
from cutline.ui.widgets.refusal import Field

_CHANGE = "Change the score bands"
_KINDS = [("of equal size", "size"), ("of equal width", "width"), ("with my own edges", "edges")]


def bands_view(store: Store, part: Part) -> QWidget:
    def threshold_at(evaluation: Evaluation, share: float, _: float) -> float:
        return threshold_flagging(evaluation, share, evaluation.prevalence_of(evaluation.positive))

    plots = threshold_plots(store, "gainPlot", "bandRatePlot", threshold_at=threshold_at)
    return SectionPanel(store, part.build, BandControls(store), plots)


class BandControls(Controls):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._count = named(Field("", self._enter_count, 3), "bandCount", "Number of bands")
        self._kind = named(DropDown("", store.editor(_CHANGE, _set_kind)), "bandKind", "Kind of bands")
        self._edges = named(Field("", self._enter_edges, 24), "bandEdges", "Edges of the bands")
        self._edges.setToolTip(tip("The scores at which a new band starts, with semicolons between them."))
        self._noun = label()
        self.setLayout(row(self._count, self._noun, self._kind, self._edges, None))

    def show_settings(self, evaluation: Evaluation) -> None:
        banding = banding_of(evaluation.study)
        kind = "width" if banding.equal_widths else "size"
        self._kind.offer(_KINDS, "edges" if banding.edges else kind)
        self._noun.setText("Bands" if banding.edges else "bands")
        self._count.show_value(formats.count(banding.count))
        self._count.setVisible(not banding.edges)
        self._edges.show_value("; ".join(score_text(evaluation.levels, edge) for edge in banding.edges))
        self._edges.setMaximumWidth(26 * self.fontMetrics().height())
        self._edges.setVisible(bool(banding.edges))

    def _enter_count(self, text: str) -> None:
        if study := self.store.study:
            self.store.edit(_CHANGE, set_even_bands, formats.parse_count(text), banding_of(study).equal_widths)

    def _enter_edges(self, text: str) -> None:
        is_rating = self.store.evaluation is not None and self.store.evaluation.levels  # whose names may have blanks
        self.store.edit(_CHANGE, set_edges, as_parts(text) if is_rating else formats.split_numbers(text))


def _set_kind(study: Study, kind: str) -> Study:
    if kind != "edges":
        return set_even_bands(study, banding_of(study).count, kind == "width")
    # A few edges to start from, which fit in the field.
    evaluation = Evaluation(set_even_bands(study, 4, equal_widths=False))
    edges = edges_of(evaluation) or sweep_of(evaluation).extent[:1]
    return set_edges(study, tuple(score_text(evaluation.levels, edge) for edge in edges))
