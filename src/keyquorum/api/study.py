"""Running the experiment of Sterckx et al. on a collection."""

from dataclasses import dataclass, replace

from keyquorum.api.evaluation import Systems, runs_of
from keyquorum.api.extraction import as_background
from keyquorum.api.files import DocumentsLike, as_documents
from keyquorum.api.training import sole_language
from keyquorum.errors import UsageError
from keyquorum.evaluation.collection import with_ids
from keyquorum.evaluation.scorer import Scorer
from keyquorum.evaluation.settings import PRESETS, Average, Settings
from keyquorum.experiments.backgrounds import Backgrounds, background_of, check_languages
from keyquorum.experiments.protocol import depth_for, run_study
from keyquorum.experiments.sample import draw_sample
from keyquorum.experiments.trials import Progress
from keyquorum.extraction.background import Background
from keyquorum.extras import require
from keyquorum.files import PathLike
from keyquorum.reports.study import Study, check_folder
from keyquorum.text.candidates import candidate_rule
from keyquorum.text.languages import stated_language
from keyquorum.wording import warn


def study(
    collection: DocumentsLike,
    systems: Systems | None = None,
    *,
    output: PathLike | None = None,
    background: PathLike | Background | None = None,
    general_background: PathLike | Background | None = None,
    opinions: int | None = None,
    test_size: int | None = None,
    candidates: str = "sterckx",
    match: str = "exact",
    average: Average = "micro",
    lang: str | None = None,
    seed: int = 0,
    workers: int = 1,
) -> Study:
    """Train and score every method as Sterckx et al. did. With `output`, write report.html and report.json there.

    `systems` are your own, as `evaluate` takes them; each gets a row. Without a `background`, one is made from the
    collection's texts; without a `general_background`, general word frequencies serve. Documents with at least
    `opinions` opinions are kept, and that many drawn from each. `test_size` documents are held out; by default 500
    are, or a small collection is cross-validated. `candidates` is the pattern of the paper's rows.
    """
    design = Design(
        background=as_background(background),
        general_background=as_background(general_background),
        opinions=opinions,
        test_size=test_size,
        pattern=candidates,
        settings=replace(PRESETS["sterckx"].settings, match=match, average=average, lang=lang, seed=seed),
        workers=workers,
    )
    return study_by_design(collection, systems, design, output, lambda results, _stage, _total: results)


@dataclass(frozen=True, kw_only=True)
class Design:
    background: Background | None
    general_background: Background | None
    opinions: int | None
    test_size: int | None
    pattern: str
    settings: Settings
    workers: int

    def __post_init__(self) -> None:
        for name in ("opinions", "test_size", "workers"):
            value = getattr(self, name)
            if value is not None and not (isinstance(value, int) and value >= 1):
                raise UsageError(f"{name} must be a whole number from 1, not {value!r}.")
        candidate_rule(self.pattern)
        require("train", "xgboost", "sklearn", "threadpoolctl")


def study_by_design(
    collection: DocumentsLike, systems: Systems | None, design: Design, output: PathLike | None, progress: Progress
) -> Study:
    if output is not None:
        check_folder(output)
    seed, stated = design.settings.seed, stated_language(design.settings.lang)
    documents = with_ids(as_documents(collection))
    sample = draw_sample(documents, opinions=design.opinions, test_size=design.test_size, seed=seed)
    lang = sole_language(documents, stated, "A study")
    check_languages(design.background, design.general_background, lang)
    # The scorer is told of the documents that were left out, as a user's run may have them.
    kept = {document.id for document in sample.documents}
    left_out = [replace(document, opinions=()) for document in documents if document.id not in kept]
    scorer = Scorer([*sample.documents, *left_out], replace(design.settings, lang=lang))
    runs = [] if systems is None else runs_of(systems, scorer, depth_for(scorer))

    own = design.background or background_of(documents, lang, seed=seed, workers=design.workers)
    backgrounds = Backgrounds(own, design.general_background, own_is_given=design.background is not None)
    notes = [*sample.notes, *backgrounds.notes()]
    for note in notes:
        warn(note)
    results = run_study(
        sample, scorer, backgrounds, runs, pattern=design.pattern, workers=design.workers, progress=progress
    )
    result = Study(**vars(replace(results, warnings=(*notes, *results.warnings))))
    if output is not None:
        result.save_folder(output)
    return result
