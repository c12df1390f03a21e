"""The shipped models, which scripts/train_default.py makes."""

from functools import cache

from keyquorum.archive import SHIPPED
from keyquorum.extraction.model import Model

STYLES = ("tags", "balanced", "terms")


@cache
def default_model(lang: str, style: str = "balanced") -> Model:
    """The language's own model if there were labelled documents to make one, else the one for any language."""
    path = SHIPPED / f"{lang}.model"
    return Model.load(path if path.exists() else SHIPPED / "any.model", shipped=True).in_style(style)
