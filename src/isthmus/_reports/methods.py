"""The section that every report ends with: a paragraph for a paper, and what it cites."""

from collections.abc import Sequence

from isthmus._core.version import __version__
from isthmus._reports.page import Html, note, paragraph, section, tag

LING, WU = "Ling et al., 2008", "Wu and Oard, 2008"
_REFERENCES = {
    LING: "Ling, Xue, Dai, Jiang, Yang and Yu (2008). Can Chinese Web Pages be Classified with "
    "English Data Source? WWW 2008.",
    WU: "Wu and Oard (2008). Bilingual Topic Aspect Classification with A Few Training Examples. "
    "SIGIR 2008.",
    "Reimers and Gurevych, 2020": "Reimers and Gurevych (2020). Making Monolingual Sentence "
    "Embeddings Multilingual using Knowledge Distillation. EMNLP 2020.",
    "Awasthy et al., 2025": "Awasthy et al. (2025). Granite Embedding Models. arXiv:2502.20204.",
    "Feng et al., 2022": "Feng et al. (2022). Language-agnostic BERT Sentence Embedding. ACL 2022.",
    "CC-CEDICT": "CC-CEDICT, a Chinese-English dictionary. CC BY-SA 4.0.",
}
_REMARK = "For a paper. Add where the documents came from, and who made the labels."


def methods_section(
    sentences: Sequence[str], remark: str = _REMARK, version: str = __version__
) -> Html:
    """The paragraph, with the works that it cites."""
    text = " ".join(filter(None, sentences))
    references = sorted(entry for key, entry in _REFERENCES.items() if key in text)
    references.append(f"Isthmus, version {version}. Software.")
    return section(
        "Methods paragraph",
        note(remark),
        paragraph(text),
        tag("ul", *(tag("li", entry) for entry in references), class_="note"),
    )


def cautioned(cautions: Sequence[str]) -> str:
    quoted = " ".join(f'"{caution.strip()}"' for caution in cautions)
    return quoted and f"Isthmus cautioned: {quoted}"
