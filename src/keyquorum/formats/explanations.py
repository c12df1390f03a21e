"""The reasons that an extractor gives for a phrase."""

from keyquorum.keyphrases import Keyphrase


def reasons(phrase: Keyphrase) -> list[tuple[str, float]]:
    """Each reason with its effect on the score, strongest first. Another tool's "explanation" gives none."""
    try:
        return [(str(item["reason"]), float(item["effect"])) for item in phrase.extra.get("explanation", ())]
    except (KeyError, TypeError, ValueError):
        return []


def explanation(phrase: Keyphrase) -> str:
    return "; ".join(f"{reason} ({effect:+.2f})" for reason, effect in reasons(phrase)) if phrase.extra else ""
