"""The settings of `bench` are declared here. The command line imports them at every start, so this module is light."""

from typing import Annotated

from ..models.settings import ModelSettings, setting


class BenchSettings(ModelSettings, total=False):
    """The suite fixes all the rest."""

    prompt_seed: Annotated[int, setting(0, "Each seed gives fresh problems of the same suite.", ge=0, lt=2**63)]
