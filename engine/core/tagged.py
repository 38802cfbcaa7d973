"""Models that are saved with a `do` tag and read back as the right subclass."""

from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, ConfigDict, Field

from engine.core.registry import Registry

Count = Annotated[int, Field(ge=0)]
Positive = Annotated[int, Field(ge=1)]
Few = Annotated[int, Field(ge=1, le=100)]
"""For what sets the length of a menu or a loop."""


class Frozen(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Tagged(Frozen):
    """A family's root class sets its own `kinds`; each member gives `do` a default."""

    kinds: ClassVar[Registry[Any]]
    do: str

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        tag = cls.model_fields["do"]
        if not tag.is_required():
            cls.kinds[tag.default] = cls

    @classmethod
    def load(cls, saved: object) -> object:
        if not isinstance(saved, dict):
            return saved
        kind = cls.kinds.get(str(saved.get("do")))
        if kind is None:
            raise ValueError(f"`do` must be one of {', '.join(sorted(cls.kinds))}")
        return kind.model_validate(saved)
