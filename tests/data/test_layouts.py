"""Files unlike the reference cases, which must open rightly with no question asked."""

import csv
import gzip
import io
import json

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter
from arro3.core import Array, DataType, Table
from arro3.io import write_parquet

from cutline.data.opening import open_files
from cutline.data.read.document import read_table
from tests.data.simulated import (
    AGE,
    CALL,
    CALL3,
    COIN,
    LOGIT,
    P2,
    P3,
    SHARE,
    SHUFFLED,
    SIZE,
    Y3,
    P,
    Y,
    assert_cases,
    frame,
    named,
    opened,
)


def test_spanish_workbook_with_a_legend_and_an_average(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "informe.xlsx") as book:
        legend, sheet = book.add_worksheet("Leyenda"), book.add_worksheet("Datos")
        for line, cells in enumerate([("Real", "Predicción"), ("sí", "sí"), ("no", "no")]):
            legend.write_row(line, 0, cells)
        sheet.write_row("C2", ["Informe", "", "Fecha:", "3/4/2024"])
        sheet.write_row("C5", ["Paciente", "Edad", "Diagnóstico real", "Predicción", "Probabilidad (%)"])
        for index in range(SIZE):
            cells = [f"P{index}", AGE[index], ("no", "sí")[Y[index]], ("No", "Sí")[CALL[index]], 100 * P[index]]
            sheet.write_row(5 + index, 2, cells)
        sheet.write_row(6 + SIZE, 2, ["Promedio", AGE.mean(), "", "", 100 * P.mean()])
    assert_cases(open_files([tmp_path / "informe.xlsx"]), named(Y, "no", "sí"), named(CALL, "no", "sí"), P, "sí")


def test_json_lines_with_nested_probabilities(tmp_path):
    names = ("neutral", "angry", "happy")
    lines = (
        json.dumps({"text": f"t, {i}", "gold": names[Y3[i]], "out": {"scores": dict(zip(names, P3[i], strict=True))}})
        for i in range(SIZE)
    )
    dataset = opened(tmp_path, "\n".join(lines), "run.jsonl")
    assert_cases(dataset, named(Y3, *names), class_scores=dict(zip(names, P3.T, strict=True)))


def test_json_lists_inside_a_report(tmp_path):
    report = {"model": "v2", "results": {"labels": Y.tolist(), "probs": np.c_[1 - P, P].round(4).tolist()}}
    assert_cases(opened(tmp_path, json.dumps(report, indent=1), "report.json"), Y, score=P, means="1")


def test_parquet_with_booleans_and_single_precision(tmp_path):
    columns = {
        "customer_id": Array(np.arange(SIZE) + 2**60),
        "is_churned": Array([bool(value) for value in Y], DataType.bool()),
        "churn_propensity": Array(P.astype(np.float32)),
    }
    write_parquet(Table.from_pydict(columns), tmp_path / "scored.parquet")
    assert_cases(open_files([tmp_path / "scored.parquet"]), named(Y, "FALSE", "TRUE"), score=P, means="TRUE")


def test_spss_with_value_labels(tmp_path):
    values = {1: "gesund", 2: "krank"}
    table = frame(sex=COIN + 1.0, gruppe=Y + 1.0, PRE_1=P, PGR_1=CALL + 1.0)
    labels = {"gruppe": values, "PGR_1": values, "sex": {1: "m", 2: "w"}}
    pyreadstat.write_sav(table, tmp_path / "studie.sav", variable_value_labels=labels)
    names = ("gesund", "krank")
    assert_cases(open_files([tmp_path / "studie.sav"]), named(Y, *names), named(CALL, *names), P, "krank")


def test_stata_with_value_labels(tmp_path):
    frame(age=AGE, low=pd.Categorical(named(Y, "no", "yes")), phat=P).to_stata(tmp_path / "lbw.dta")
    assert_cases(open_files([tmp_path / "lbw.dta"]), named(Y, "no", "yes"), score=P, means="yes")


def test_gzipped_text_with_comments_and_bars(tmp_path):
    text = "# run 12, seed 3\n# threshold: 0.5\n" + frame(gt=Y, logit=LOGIT, sigmoid=P).to_csv(sep="|", index=False)
    assert_cases(opened(tmp_path, gzip.compress(text.encode()), "out.txt.gz"), Y, score=P, means="1")


def test_polish_windows_text_with_percentages(tmp_path):
    names = ("spłacony", "niespłacony")
    rows = (f"{i + 1};{names[Y[i]]};{names[CALL[i]]};{100 * P[i]:.2f} %".replace(".", ",") for i in range(SIZE))
    text = "\r\n".join(["Lp.;Stan rzeczywisty;Przewidywany;Prawdopodobieństwo", *rows])
    assert_cases(opened(tmp_path, text.encode("cp1250")), named(Y, *names), named(CALL, *names), P, "niespłacony")


def test_two_header_rows_from_a_pivot(tmp_path):
    columns = {("", "truth"): Y, ("Alpha", "pred"): CALL, ("Alpha", "prob"): P}
    columns |= {("Beta", "pred"): (P2 >= 0.5).astype(int), ("Beta", "prob"): P2}
    dataset = opened(tmp_path, pd.DataFrame(columns).to_csv(index=False))
    assert_cases(dataset, Y, CALL, P, "1", models=2)
    assert dataset.roles.models[1].scores == ("Beta prob",)


def test_markdown_rows(tmp_path):
    rows = (f"| img_{i}.png | {['cat', 'dog'][Y[i]]} | {['cat', 'dog'][CALL[i]]} |" for i in range(SIZE))
    text = "\n".join(["| file | annotator | GPT-4 |", "|---|:-:|---|", *rows])
    assert_cases(opened(tmp_path, text, "table.md"), named(Y, "cat", "dog"), named(CALL, "cat", "dog"))


def test_printed_data_frame(tmp_path):
    table = frame(y_true=named(Y, "no", "yes"), y_pred=named(CALL, "no", "yes"), proba=P)
    assert_cases(opened(tmp_path, table.to_string(), "log.txt"), table.y_true, table.y_pred, P, "yes")


def test_two_exports_stuck_together(tmp_path):
    table = frame(fold=np.arange(SIZE) // 45 + 1, target=Y, oof=P)
    dataset = opened(tmp_path, table[:45].to_csv(index=False) + table[45:].to_csv(index=False))
    assert_cases(dataset, Y, score=P, means="1")
    assert dataset.roles.fold == "fold"


def test_truth_in_words_and_predictions_in_digits(tmp_path):
    table = frame(Smoker=named(COIN, "No", "Yes"), Readmitted=named(Y, "No", "Yes"), predicted_readmitted=CALL)
    assert_cases(opened(tmp_path, table.to_csv(index=False)), table.Readmitted, named(CALL, "No", "Yes"))


def test_text_classifier_with_its_confidence(tmp_path):
    names = ("NEGATIVE", "POSITIVE")
    table = frame(
        text=[f'He said "{i}; fine",\nand left' for i in range(SIZE)], sentiment=named(Y, "negative", "positive")
    )
    table = table.assign(label=named(CALL, *names), score=np.maximum(P, 1 - P).round(4))
    dataset = opened(tmp_path, table.to_csv(index=False))
    assert_cases(dataset, table.sentiment, named(CALL, "negative", "positive"), P, "positive")


def test_join_on_differently_named_ids(tmp_path):
    ids = np.array([f"{index:05}" for index in range(SIZE)])
    frame(Dossier=ids, Résultat=named(Y, "non", "oui")).to_csv(tmp_path / "a.csv", sep=";", index=False)
    frame(case_id=ids.astype(int), p=P).iloc[SHUFFLED].to_excel(tmp_path / "b.xlsx", index=False)
    dataset = open_files([tmp_path / "b.xlsx", tmp_path / "a.csv"])
    assert_cases(dataset, named(Y, "non", "oui"), score=P, means="oui")


def test_ratings_that_are_already_counted(tmp_path):
    table = frame(
        rating=[1, 2, 3, 4, 5] * 2, disease=["absent"] * 5 + ["present"] * 5, n=[33, 6, 6, 11, 2, 3, 2, 2, 11, 33]
    )
    dataset = opened(tmp_path, table.to_csv(index=False))
    assert_cases(dataset, table.disease.repeat(table.n), score=table.rating.repeat(table.n), means="present")


def test_class_probabilities_beside_one_hot_truth(tmp_path):
    names = ("Grade 1", "Grade 2", "Grade 10")
    table = pd.get_dummies(frame(is_=named(Y3, *names)), dtype=int).assign(histology=named(Y3, *names))
    table = table.assign(**{f"P({name})": P3[:, place] for place, name in enumerate(names)}, max_prob=P3.max(axis=1))
    dataset = opened(tmp_path, table.to_csv(sep="\t", index=False))
    assert_cases(dataset, named(Y3, *names), class_scores=dict(zip(names, P3.T, strict=True)))


def test_bank_table_full_of_misleading_inputs(tmp_path):
    table = frame(age=AGE, default=named(COIN, "no", "yes"), credit_score=AGE * 9, utilisation=SHARE)
    table = table.assign(subscribed=named(Y, "no", "yes"), Predicted=named(CALL, "no", "yes"), Probability=P)
    dataset = opened(tmp_path, table.rename(columns={"subscribed": "y"}).to_csv(index=False))
    assert_cases(dataset, table.subscribed, table.Predicted, P, "yes")


def test_models_named_only_by_their_makers(tmp_path):
    names = ("oak", "ash", "elm")
    table = frame(
        plot=SHUFFLED, Ground_Truth=named(Y3, *names), Acme=named(CALL3, *names), Zenith=named(Y3[::-1], *names)
    )
    assert_cases(opened(tmp_path, table.to_csv(index=False)), table.Ground_Truth, table.Acme, models=2)


def test_lab_sheet_with_units_signs_and_old_mac_lines(tmp_path):
    level = (np.exp(LOGIT) * 900).round(1)
    rows = (f'S-{i},"{level[i]:,}",{"-+"[Y[i]]}' for i in range(SIZE))
    text = "\r".join(["Sample,D-dimer,CT result", ",(ng/mL),", *rows])
    assert_cases(opened(tmp_path, text), named(Y, "-", "+"), score=level, means="+")


@pytest.mark.parametrize("quoting", [csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
@pytest.mark.parametrize("spreadsheet_separator", ",;")
def test_rows_that_a_spreadsheet_saved_as_one_cell_each(tmp_path, quoting, spreadsheet_separator):
    lines = [f'"note, {i}",{Y[i]},{P[i]}' if i % 3 else f"plain,{Y[i]},{P[i]}" for i in range(SIZE)]
    saved = io.StringIO()
    writer = csv.writer(saved, delimiter=spreadsheet_separator, quoting=quoting)
    writer.writerows([line] for line in ["remark,actual,score", *lines])
    dataset = opened(tmp_path, saved.getvalue())
    assert_cases(dataset, named(Y, "0", "1"), None, P, "1")
    assert dataset.table.column("remark").levels[:2] == ("plain", "note, 1")


@pytest.mark.parametrize("cells", [["0,5", "0,25", "1,5"], ["no, not", "yes, it is", "no, not"]])
def test_a_list_of_quoted_cells_with_commas_stays_one_column(tmp_path, cells):
    (tmp_path / "list.csv").write_text("".join(f'"{cell}"\n' for cell in cells))
    assert len(read_table(tmp_path / "list.csv").columns) == 1


@pytest.mark.parametrize("form", ["[{}]", "[[{}]]", "tensor({})", "np.float32({})", "tensor([{}], device='cuda:0')"])
def test_scores_as_python_prints_them(tmp_path, form):
    cells = [form.format(score) for score in P]
    dataset = opened(tmp_path, pd.DataFrame({"actual": Y, "predicted": cells}).to_csv(index=False))
    assert_cases(dataset, named(Y, "0", "1"), None, P, "1")
    written = dataset.table.column("predicted").as_written()
    assert [written.levels[code] for code in written.values] == cells
