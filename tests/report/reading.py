"""Reads written reports back, with other libraries than wrote them."""

import html
import io
import re
import shutil
import subprocess
import zipfile

import openpyxl
import pytest

needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
SUFFIXES = [".html", ".docx", ".xlsx", pytest.param(".pdf", marks=needs_poppler)]


def text_of(path):
    """With every run of white space as one space."""
    if path.suffix == ".pdf":
        text = subprocess.run(["pdftotext", "-raw", path, "-"], capture_output=True, check=True).stdout.decode()
    elif path.suffix == ".xlsx":
        text = " ".join(str(cell) for sheet in sheets_of(path).values() for row in sheet for cell in row)
    else:
        marked = zipfile.ZipFile(path).read("word/document.xml") if path.suffix == ".docx" else path.read_bytes()
        text = html.unescape(re.sub(r"(?s)<style>.*?</style>|<[^>]*>", " ", marked.decode()))
    return " ".join(text.split())


def sheets_of(path):
    """Each sheet's rows, less their empty cells."""
    book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()))
    return {sheet.title: [[cell for cell in row if cell is not None] for row in sheet.values] for sheet in book}


def row_of(rows, first):
    return next(row for row in rows if row[:1] == [first])
