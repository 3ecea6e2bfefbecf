"""The `model` table of a tagger's recipe. The defaults are the paper's proposed model."""

from dataclasses import dataclass

from causelink.settings import check_range


@dataclass(frozen=True, kw_only=True)
class TaggerSettings:
    encoder: str
    layers: int | None = None
    parser: str = "spacy"
    max_tokens: int = 350
    dropout: float = 0.1
    pos: bool = True
    graph: bool = True
    node_features: bool = True
    bilstm: bool = True
    join_sentences: bool = False
    reverse_edges: bool = False
    graph_hidden: int = 1024
    graph_output: int = 512

    def __post_init__(self) -> None:
        check_range(self, 1, 100, "layers")
        check_range(self, 8, 8190, "max_tokens")
        check_range(self, 0, 0.9, "dropout")
        check_range(self, 2, 8192, "graph_hidden", "graph_output")
        if self.graph_output % 2:
            raise ValueError("graph_output must be even, as the BiLSTM's two directions share it")

    @property
    def needs_parses(self) -> bool:
        return self.pos or self.graph
