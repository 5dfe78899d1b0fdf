"""What an encoder is, as data, and the table of those that are known by name."""

from dataclasses import dataclass

from isthmus._models.encoders.weights import short_hash

NORMALIZE = "Normalize"


@dataclass(frozen=True)
class Spec:
    """`weights` is the digest of `files`, which are all that is needed to run the model.

    `pooling` has one mode, or several whose results are joined. Each of `layers` follows it: a
    kind, which is `NORMALIZE` or a dense layer's activation, and a folder. `languages` are those
    it was trained on, or empty if unknown. `needs_torch` names what our graph cannot compute.
    """

    name: str
    revision: str | None
    weights: str
    pooling: tuple[str, ...] = ("mean",)
    window: int = 512
    prompt: str = ""
    pools_prompt: bool = True
    lower_case: bool = False
    layers: tuple[tuple[str, str], ...] = ()
    languages: frozenset[str] = frozenset()
    files: tuple[str, ...] = ("config.json", "tokenizer.json", "model.safetensors")
    needs_torch: str | None = None
    size: int = 0  # of `files`, in bytes

    @property
    def megabytes(self) -> int:
        return round(self.size / 1e6)

    @property
    def fingerprint(self) -> str:
        """Two encoders with the same one give the same vector for the same tokens."""
        kinds = [kind for kind, _ in self.layers]
        return short_hash(
            self.weights, self.pooling, self.prompt, self.pools_prompt, self.lower_case, kinds
        )


def _codes(text: str) -> frozenset[str]:
    return frozenset(text.split())


_GRANITE_LANGUAGES = _codes("ar cs de en es fr it ja ko nl pt zh")

KNOWN = (
    Spec(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        revision="e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        weights="2b0bffbf8400f5d9",
        size=479_723_763,
        window=128,
        languages=_codes(
            """ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv
            mk mn mr ms my nl no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh"""
        ),
    ),
    Spec(
        "ibm-granite/granite-embedding-107m-multilingual",
        revision="d6cffd338414d6a1c1f5decfad5fec62eebc90d5",
        weights="67ba368161673aea",
        size=223_082_311,
        pooling=("cls",),
        layers=((NORMALIZE, ""),),
        languages=_GRANITE_LANGUAGES,
    ),
    Spec(
        "ibm-granite/granite-embedding-278m-multilingual",
        revision="a9cb5338491faf32b73dd17b714a31821c021bbf",
        weights="6d69aa1705675340",
        size=565_191_921,
        pooling=("cls",),
        layers=((NORMALIZE, ""),),
        languages=_GRANITE_LANGUAGES,
    ),
    Spec(
        "sentence-transformers/LaBSE",
        revision="836121a0533e5664b21c7aacc5d22951f2b8b25b",
        weights="899aa26930d83ee5",
        size=1_895_719_232,
        pooling=("cls",),
        window=256,
        layers=(("Tanh", "2_Dense"), (NORMALIZE, "")),
        languages=_codes(
            """af am ar as az be bg bn bo bs ca ceb co cs cy da de el en eo es et eu fa fi fr fy ga
            gd gl gu ha haw he hi hmn hr ht hu hy id ig is it ja jv ka kk km kn ko ku ky la lb lo
            lt lv mg mi mk ml mn mr ms mt my ne nl no ny or pa pl pt ro ru rw si sk sl sm sn so sq
            sr st su sv sw ta te tg th tk tl tr tt ug uk ur uz vi wo xh yi yo zh zu"""
        ),
        files=(*Spec.files, "2_Dense/model.safetensors"),
    ),
)
DEFAULT = KNOWN[:2]
