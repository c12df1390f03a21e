"""Controlled vocabularies: a list of terms, a table with variants, or SKOS."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from keyquorum.concepts import Concept
from keyquorum.errors import DataError, UsageError
from keyquorum.extras import require
from keyquorum.files import PathLike
from keyquorum.formats import delimited, xlsx
from keyquorum.formats.columns import find_columns, plain_name, split_keyphrases
from keyquorum.formats.fields import shown
from keyquorum.formats.reading import Reading
from keyquorum.formats.registry import extension_of
from keyquorum.formats.source import FileError, Source
from keyquorum.formats.tables import NoHeaderError, Table
from keyquorum.text.languages import LANGUAGES, language_code

_LABEL_COLUMNS = (
    "preflabel",
    *(f"preflabel{code}" for code in LANGUAGES),
    "preferredlabel",
    "preferredterm",
    "preferred",
    "label",
    "term",
    "terme",
    "concept",
    "name",
)
_ROLES = {"label": _LABEL_COLUMNS, "uri": ("uri", "iri", "url", "id", "identifier")}
_VARIANT_COLUMNS = (
    "altlabel",
    "alternative",
    "variant",
    "synonym",
    "alias",
    "abbreviation",
    "acronym",
    "othername",
    "usedfor",
)
_RDF_SYNTAXES = {
    ".ttl": "turtle",
    ".nt": "nt",
    ".n3": "turtle",
    ".rdf": "xml",
    ".xml": "xml",
    ".owl": "xml",
    ".skos": "",
}


def read_lines(path: PathLike) -> list[str]:
    """The lines of a list, less blank ones and # comments."""
    with _opened(path) as source:
        lines = [" ".join(line.split()) for line in source.text(None, is_document=False).splitlines()]
    return [line for line in lines if line and not line.startswith("# ")]


def read_vocabulary(path: PathLike) -> list[Concept]:
    extension = extension_of(Path(path))
    with _opened(path) as source:
        if extension in _RDF_SYNTAXES:
            concepts = _from_skos(source, _RDF_SYNTAXES[extension])
        elif extension in (".csv", ".tsv", ".tab"):
            concepts = _from_table(delimited.read_table(source, Reading(), _header_fit))
        elif extension in (".xlsx", ".xlsm"):
            with xlsx.open_table(source, Reading(), _header_fit) as table:
                concepts = _from_table(table)
        elif extension in ("", ".txt", ".lst"):
            concepts = as_concepts(read_lines(path))
        else:
            raise FileError(f"A vocabulary is a .txt, .csv, .tsv or .xlsx file, or SKOS in {', '.join(_RDF_SYNTAXES)}.")
    if not concepts:
        raise DataError(f"The vocabulary {path} has no terms.")
    return concepts


def as_concepts(terms: Iterable[str] | Mapping[str, Iterable[str]]) -> list[Concept]:
    """From terms, or from a mapping of each term to its variants."""
    variants = terms if isinstance(terms, Mapping) else dict.fromkeys(terms, ())
    listed = {term: [others] if isinstance(others, str) else list(others or ()) for term, others in variants.items()}
    for label in chain(listed, *listed.values()):
        if not isinstance(label, str):
            raise UsageError(f"A vocabulary's terms and variants are strings, and one is {shown(label)}.")
    return [Concept({None: term}, tuple((None, other) for other in others)) for term, others in listed.items()]


@contextmanager
def _opened(path: PathLike) -> Iterator[Source]:
    source = Source(str(path), Path(path), lambda: Path(path).open("rb"))  # noqa: SIM115
    try:
        yield source
    except NoHeaderError:
        problem = "No column is called label, prefLabel or term. Add a header, or save a plain list as .txt."
        raise DataError(f"{path}: {problem}") from None
    except FileError as error:
        raise DataError(f"{source.at(error.place)}: {error}") from None


def _variant_columns(header: Sequence[str]) -> list[int]:
    return [position for position, name in enumerate(header) if plain_name(name).startswith(_VARIANT_COLUMNS)]


def _header_fit(cells: Sequence[str], reading: Reading) -> int:
    columns = find_columns(cells, _ROLES, {})
    return len(columns) + bool(_variant_columns(cells)) if "label" in columns else 0


def _from_table(table: Table | None) -> list[Concept]:
    if table is None:
        return []
    columns, variant_columns = table.columns(_ROLES), _variant_columns(table.header)
    # With no header, a term such as "name" would pass for one, and the terms above it for a title.
    is_as_wide = any(sum(map(bool, cells)) >= sum(map(bool, table.header)) for _, cells in table.above)
    if is_as_wide and len(columns) == 1 and not variant_columns:
        raise FileError(
            f"Is {table.header[columns['label']]!r} the header, or a term like those above it? "
            "Make the first row a header such as 'term', or save a plain list as .txt."
        )
    # A concept may take a row for each of its variants.
    variants: dict[tuple[str, str], list[str]] = defaultdict(list)
    for place, row in table.rows:
        try:
            cells = [cell.strip() for cell in table.cells(row, columns["label"])]
        except DataError as error:
            raise FileError(str(error), place) from None
        if not cells[columns["label"]]:
            raise FileError(f"The column {table.header[columns['label']]!r} is empty.", place)
        concept = " ".join(cells[columns["label"]].split()), cells[columns["uri"]] if "uri" in columns else ""
        variants[concept] += [
            variant for at in variant_columns for variant in split_keyphrases(cells[at], commas=False)
        ]
    return [
        Concept({None: label}, tuple((None, variant) for variant in others), uri or None)
        for (label, uri), others in variants.items()
    ]


def _from_skos(source: Source, syntax: str) -> list[Concept]:
    require("skos", "rdflib")
    from rdflib import OWL, SKOS, Graph, Literal, URIRef
    from rdflib.namespace import RDF

    graph = Graph()
    syntax = syntax or ("xml" if source.opening(None).startswith("<?xml") else "turtle")
    with source.open_bytes() as stream:
        data = stream.read() if syntax == "xml" else source.text(None, is_document=False)
    try:
        graph.parse(data=data, format=syntax, publicID="urn:vocabulary:")
    except Exception as error:  # rdflib's parsers share no error class.
        raise FileError(f"This is not valid RDF ({' '.join(str(error).split())[:200]}).") from None

    def labels(subject: Any, *kinds: Any) -> list[tuple[str | None, str]]:
        found = [label for kind in kinds for label in graph.objects(subject, kind) if isinstance(label, Literal)]
        return [(label.language and language_code(label.language), " ".join(label.split())) for label in sorted(found)]

    not_concepts = {
        *graph.subjects(RDF.type, SKOS.ConceptScheme),
        *graph.subjects(RDF.type, SKOS.Collection),
        *graph.subjects(OWL.deprecated, Literal(True)),
    }
    return [
        Concept(
            dict(labels(subject, SKOS.prefLabel)),
            tuple(labels(subject, SKOS.altLabel, SKOS.hiddenLabel)),
            str(subject) if isinstance(subject, URIRef) else None,
        )
        for subject in sorted(set(graph.subjects(SKOS.prefLabel)) - not_concepts, key=str)
    ]
