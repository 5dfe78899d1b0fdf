"""A language model behind a server that speaks OpenAI's chat completions."""

from isthmus._models.chat.model import LanguageModel, Plan, language_model
from isthmus._models.chat.questions import Question, Reply

__all__ = ["LanguageModel", "Plan", "Question", "Reply", "language_model"]
