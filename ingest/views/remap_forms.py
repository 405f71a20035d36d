"""The fields of one line of a recorded table. Each starts from what all of the line's scores share."""

from decimal import Decimal
from typing import Any

from django import forms

from catalog.models import Configuration, Measure, Model, Source
from catalog.names import name_key
from catalog.resolving import find_measure, find_model, measure_meant, model_meant
from ingest.remapping import FACTS, Line, Meaning
from ingest.views.correction_forms import condition_fields

# Typed in a field whose scores differ, where a blank leaves them as they are.
CLEAR = "unstated"
_VARIES = "varies"
ADD_MODELS = "Create a model for a name that is not known"


class Names:
    """What to write in a field so that it is read back as the same record, worked out once for each."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._written: dict[Model | Measure, str] = {}

    def written(self, record: Model | Measure) -> str:
        if record not in self._written:
            if isinstance(record, Model):
                name = record.name if find_model(record.name, self.source) == record else record.slug
            else:
                name = record.name if find_measure(record.name) == record else record.reference
            self._written[record] = name
        return self._written[record]


class LineForm(forms.Form):
    model = forms.CharField(
        max_length=200, required=False, widget=forms.TextInput({"list": "models", "class": "model"})
    )
    measure = forms.CharField(
        max_length=500, required=False, widget=forms.TextInput({"list": "measures", "class": "measure"})
    )
    leave_out = forms.BooleanField(required=False)
    scale = forms.DecimalField(
        label="Multiply by", required=False, min_value=Decimal("1e-9"), max_value=10**9, decimal_places=9
    )

    def __init__(self, line: Line, names: Names, data: Any = None, *, adds_models: bool | None = None) -> None:
        """`adds_models` is whether that box is ticked, and None where the user may not create any."""
        self.line, self.source, self.adds_models = line, names.source, adds_models
        shared = line.shared()
        initial = shared | {fact: names.written(shared[fact]) for fact in ("model", "measure") if fact in shared}
        self._cleared = set()
        if data is not None:
            sent = {fact: data.get(f"{line.key}-{fact}") for fact in FACTS}
            self._cleared = {fact for fact in FACTS[2:] if (sent[fact] or "").strip().lower() == CLEAR}
            # A field that was not sent stays as it is.
            kept = {f"{line.key}-{fact}": value for fact, value in initial.items() if sent[fact] is None}
            data = kept | {name: data[name] for name in data if name.startswith(f"{line.key}-")}
        super().__init__(data, initial=initial, prefix=line.key)
        self.fields |= condition_fields()
        self.fields["scale"] = self.fields.pop("scale")
        for name, field in self.fields.items():
            if isinstance(field.widget, forms.NumberInput):
                field.widget = forms.TextInput({"inputmode": "decimal"})
            field.widget.attrs["aria-label"] = f"{self[name].label}, {line}"
            if name in self._cleared:
                field.empty_values = [*field.empty_values, self[name].data]
            if isinstance(field, forms.ChoiceField):
                options = list(field.choices)[1:]  # type: ignore[arg-type]
                field.choices = [*([("", CLEAR)] if name in shared else [("", _VARIES), (CLEAR, CLEAR)]), *options]
            elif name in FACTS and name not in shared:
                field.widget.attrs["placeholder"] = _VARIES

    def clean_model(self) -> Model | str:
        name = self.cleaned_data["model"]
        if not self._is_renamed("model"):
            return ""
        model, facts = model_meant(name, self.source)
        if model:
            _refuse_conditions(name, model, facts)
            return model
        if self.adds_models and not Model.objects.filter(key=name_key(name)).exists():
            return name
        advice = f", or tick “{ADD_MODELS}” at the end of the page" if self.adds_models is False else ""
        raise forms.ValidationError(f"No one model is known as “{name}”. Pick one from the list{advice}.")

    def clean_measure(self) -> Measure | None:
        name = self.cleaned_data["measure"]
        if not self._is_renamed("measure"):
            return None
        measure, facts = measure_meant(name)
        if measure:
            _refuse_conditions(name, measure, facts)
            return measure
        raise forms.ValidationError(f"No one measure is known as “{name}”. Pick one from the list.")

    def _is_renamed(self, fact: str) -> bool:
        if fact not in self.changed_data or self["leave_out"].data:
            return False
        if not self.cleaned_data[fact]:
            raise forms.ValidationError(f"A score needs a {fact}. To withdraw it, tick “Leave out”.")
        return True

    def conditions(self) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name not in ("model", "measure", "leave_out")]

    def is_opened(self) -> bool:
        """Whether a field behind the line's summary has been touched."""
        return self.is_bound and any(field.name in self._touched() for field in self.conditions())

    def summary(self) -> str:
        """The configuration and setup that the line's scores share."""
        scores = self.line.scores
        said = [{score.configuration.label for score in scores}, {score.setup.summary for score in scores}]
        return ", ".join(filter(None, (min(kinds) if len(kinds) == 1 else "" for kinds in said))) or (
            _VARIES if any(len(kinds) > 1 for kinds in said) else CLEAR
        )

    def meaning(self) -> Meaning:
        """Only what was changed."""
        meaning = {name: self.cleaned_data[name] for name in self._touched()}
        return meaning | {name: "" if name in Configuration.FACTS else None for name in self._cleared}

    def other_names(self) -> list[str]:
        """Says of each typed name that changes nothing why it does not."""
        shared = self.line.shared()
        return [
            f"“{self[fact].data}” is another name of {shared[fact]}."
            for fact in ("model", "measure")
            if fact in shared and self.cleaned_data[fact] == shared[fact]
        ]

    def _touched(self) -> set[str]:
        return {*self.changed_data, *self._cleared}


def _refuse_conditions(name: str, record: Model | Measure, facts: dict[str, str]) -> None:
    if facts:
        advice = f"Write “{record}” here, and give the rest under “Configuration and setup”."
        raise forms.ValidationError(f"“{name}” says more than a name. {advice}")
