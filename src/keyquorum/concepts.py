"""An entry of a controlled vocabulary."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Concept:
    """Labels are by language, with None for those that suit any."""

    preferred: Mapping[str | None, str] = field(hash=False)
    variants: tuple[tuple[str | None, str], ...] = ()
    uri: str | None = None

    def labels(self, lang: str) -> list[str]:
        """Those to look for in texts of this language, the preferred one first."""
        preferred = self.preferred.get(lang) or self.preferred.get(None)
        variants = [label for language, label in self.variants if language in (lang, None)]
        return [preferred, *variants] if preferred else variants
