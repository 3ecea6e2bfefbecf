"""The `model` table of an ICCL recipe. The defaults are the paper's."""

from dataclasses import dataclass, field

from causelink.settings import check_range

CHOICES = {"head": ("masked-word", "fresh", "classifier"), "contrast": ("events", "mask", "none")}


@dataclass(frozen=True, kw_only=True)
class IcclSettings:
    encoder: str
    layers: int | None = None
    head: str = "masked-word"
    demonstrations: list[int] = field(default_factory=lambda: [2, 2])
    """How many causal ones, and how many others."""
    contrast: str = "events"
    beta: float = 0.5
    temperature: float = 1.0
    max_tokens: int = 508
    demonstration_context: int | None = None
    tune_threshold: bool = False
    dropout: float = 0.1

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                raise ValueError(f"there is no {name} '{value}'. Use: {', '.join(choices)}")
        if len(self.demonstrations) != 2 or not all(0 <= n <= 16 for n in self.demonstrations):
            raise ValueError("demonstrations must be two counts from 0 to 16, such as [2, 2]")
        if self.head == "classifier" and (any(self.demonstrations) or self.contrast == "mask"):
            raise ValueError("a classifier has no prompt, so no demonstrations and no mask")
        check_range(self, 1, 100, "layers")
        check_range(self, 16, 8190, "max_tokens")
        check_range(self, 0, 8190, "demonstration_context")
        check_range(self, 0, 100, "beta")
        check_range(self, 0.01, 100, "temperature")
        check_range(self, 0, 0.9, "dropout")
