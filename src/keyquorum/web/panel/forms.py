"""The organiser's forms."""

import re
from typing import Any, ClassVar

from django import forms
from django.utils.translation import gettext_lazy as _

from keyquorum.text.display import printable
from keyquorum.web.panel.models import Panel, Role
from keyquorum.web.panel.people import LARGEST_QUOTA

MOST_PEOPLE_PER_DOCUMENT = 500


def _count(label: Any, least: int, most: int, *, required: bool = True, help: Any = "") -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=least, max_value=most, required=required, help_text=help)


class MilestonesField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return ", ".join(map(str, value)) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[int]:
        numbers = re.split(r"[\s,;]+", super().clean(value).strip(" ,;"))
        if not all(re.fullmatch("(?:[1-9][0-9]{0,5})?", number) for number in numbers):
            raise forms.ValidationError(_("Write whole numbers with commas between them, such as 60, 100, 140."))
        return sorted({int(number) for number in numbers if number})


class SettingsForm(forms.Form):
    name = forms.CharField(label=_("Name of the panel"), max_length=100)
    annotate_target = _count(_("Opinions per document"), 0, MOST_PEOPLE_PER_DOCUMENT, help=_("0 turns a task off."))
    judge_target = _count(_("Judges per document"), 0, MOST_PEOPLE_PER_DOCUMENT)
    compare_target = _count(_("Comparisons per document"), 0, MOST_PEOPLE_PER_DOCUMENT)
    round_quota = _count(
        _("Documents per person in a round"), 1, LARGEST_QUOTA, required=False, help=_("Leave empty for no limit.")
    )
    person_quota = _count(
        _("Documents per person in all"), 1, LARGEST_QUOTA, required=False, help=_("Leave empty for no limit.")
    )
    milestones = MilestonesField(
        label=_("Milestones"), max_length=200, required=False, help_text=_("People get a code at each of these counts.")
    )
    hold_minutes = _count(
        _("Minutes before work counts as abandoned"), 1, 100_000, help=_("It is then offered to someone else.")
    )
    paused = forms.BooleanField(label=_("Pause: hand out no new documents"), required=False)

    def clean_name(self) -> str:
        return printable(self.cleaned_data["name"])

    @classmethod
    def values(cls, panel: Panel) -> dict[str, Any]:
        return {name: getattr(panel, name) for name in cls.base_fields}


class InviteForm(forms.Form):
    ROLES: ClassVar = [(role.value, role.label) for role in (Role.ANNOTATOR, Role.JUDGE)]

    count = forms.IntegerField(label=_("How many"), min_value=1, max_value=1000, initial=1)
    role = forms.ChoiceField(label=_("Role"), choices=ROLES)
    names = forms.CharField(
        label=_("Names (optional)"),
        max_length=20_000,
        required=False,
        widget=forms.Textarea({"rows": 1}),
        help_text=_("One on each line. Exports never show them."),
    )

    def clean_names(self) -> list[str]:
        return [line for line in self.cleaned_data["names"].splitlines() if line.strip()]


class PersonForm(forms.Form):
    quota = _count(
        _("Documents in all, for this person"),
        0,
        LARGEST_QUOTA,
        required=False,
        help=_("Leave empty to follow the settings."),
    )


class BriefingForm(forms.Form):
    text = forms.CharField(
        label=_("Text of the briefing"),
        max_length=20_000,
        required=False,
        widget=forms.Textarea({"rows": 22}),
        help_text=_(
            "Start a line with # for a heading, - for a list or > for an example. "
            "Write **bold** and [[a marked phrase]]. Empty the text to go back to the default."
        ),
    )

    def clean_text(self) -> str:
        return "\n".join(line.rstrip() for line in self.cleaned_data["text"].splitlines())
