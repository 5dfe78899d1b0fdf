"""Machine translators: a program that translates lines, or a language model."""

from isthmus._models.translators.translator import Translator, open_translator

__all__ = ["Translator", "open_translator"]
