"""Template filters."""

from django import template

register = template.Library()


@register.filter
def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


@register.filter
def position(share: float) -> str:
    """A length in a figure, which must not get a decimal comma."""
    return f"{share:.2%}"


@register.filter
def duration(seconds: float | None) -> str:
    return "–" if seconds is None else "{}:{:02}".format(*divmod(round(seconds), 60))


@register.filter
def letter(number: int) -> str:
    """A, B, C for the sets on a page, and numbers once the letters run out."""
    return chr(ord("A") + number) if number < 26 else str(number + 1)
