"""What a project file may hold, in words, so that a change of the format cannot go unnoticed."""

import inspect

import numpy as np

from cutline.project import stored_names
from cutline.project import value_codecs as codecs
from cutline.study.study import Study
from cutline.text.findings import KINDS

PLAIN = {str: "text", bool: "true or false", int: "whole number"}
FIXED = {codecs._Number: "number", codecs._LocalPath: "never stored", codecs._Texts: "texts"}


def shape():
    """Each kind of record in the document, with what its fields may hold."""
    kinds = sorted(key for key, kind in KINDS.items() if kind.wording.__module__ in stored_names.FINDINGS)
    records = {"Finding": {key: ", ".join(inspect.signature(KINDS[key].wording).parameters) for key in kinds}}

    def record(name, fields):
        records[name] = {key: words(codec) for key, codec in fields.items()}
        return name

    def words(codec):
        match codec:
            case _ if type(codec) in FIXED:
                return FIXED[type(codec)]
            case codecs._Plain():
                return " or ".join(codec._allowed) or PLAIN[codec._plain]
            case codecs._Array():
                return f"array of {'any numbers' if codec._element is np.generic else codec._element.__name__}"
            case codecs._Tuple():
                return f"[{', '.join(map(words, codec._items))}{', ...' * codec._any_length}]"
            case codecs._Either():
                return " or ".join(map(words, codec._codecs)) + " or null" * codec._optional
            case codecs._Record():
                return record(codec._names.record, codec._codecs)
            case codecs._Settings():
                return record("Settings", {key: codecs.codec_of(kind) for key, kind in stored_names.SETTINGS.items()})
            case codecs._Finding():
                return "Finding"
        raise TypeError(codec)

    words(codecs.codec_of(Study))
    return dict(sorted(records.items()))
