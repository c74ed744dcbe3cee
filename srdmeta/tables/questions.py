"""Ask once. A step that lacks evidence raises a `Question`; `settle` gathers them all into one message."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from ..errors import InputError
from ..text import listing, option
from .options import LISTS, as_names

Result = TypeVar("Result")
Answer = Mapping[str, Any]  # options


class Question(InputError):
    """An open point, with its answers, the likeliest first: what each means, and the options that give it."""

    def __init__(self, text: str, answers: Sequence[tuple[str, Answer]]) -> None:
        self.text, self.answers = text, list(answers)
        choices = (f"\n     {spelt(answer)}: {meaning}" for meaning, answer in answers)
        super().__init__(text + "".join(choices))


class OpenQuestions(InputError):
    """All that must be asked about a table, and the options that hold the likeliest answers."""

    def __init__(self, questions: list[Question], problem: InputError | None = None) -> None:
        self.questions, self.likeliest = questions, dict[str, Any]()
        self.corner = ""  # the first cells of the table
        for question in questions:
            self.likeliest = answered(self.likeliest, question.answers[0][1])
        self.listed = "\n".join(
            [f"The table leaves {'a question' if len(questions) == 1 else 'these questions'} open."]
            + [f"{at:>2}. {question}" for at, question in enumerate(questions, 1)]
            + ([f"Then this remains to be mended: {problem}"] if problem else [])
        )
        super().__init__(f"{self.listed}\nIf each first answer is right, add: {spelt(self.likeliest, ', ')}")

    def __reduce__(self) -> tuple[Any, ...]:
        return InputError, self.args


def settle(read: Callable[[dict[str, Any]], Result], given: Mapping[str, Any]) -> Result:
    """Read. After a question, read again as if it had its first answer, to learn what else is open."""
    options = dict(given)
    asked: list[Question] = []
    while True:
        try:
            result = read(options)
        except Question as question:
            if question.text in (earlier.text for earlier in asked):
                raise OpenQuestions(asked) from None
            asked.append(question)
            options = answered(options, question.answers[0][1])
        except InputError as error:
            if not asked:
                raise
            raise OpenQuestions(asked, error) from None
        else:
            if asked:
                raise OpenQuestions(asked)
            return result


def answered(options: Answer, answer: Answer) -> dict[str, Any]:
    """Options with an answer added, as on a command line: names add up, and other values replace."""
    added = {
        name: list(dict.fromkeys(as_names(options.get(name)) + as_names(value))) if name in LISTS else value
        for name, value in answer.items()
    }
    return {**options, **added}


def spelt(answer: Answer, joint: str = " ") -> str:
    return joint.join(option(name, value) for name, value in answer.items())


def named(noun: str, labels: Iterable[Hashable], most: int = 12) -> str:
    """'row a', 'rows a and b'."""
    shown = [label if label != "" else "(unnamed)" for label in labels]
    return f"{noun}{'s' * (len(shown) > 1)} {listing(shown, most)}"


def exclude_or_keep(text: str, labels: Iterable[Hashable]) -> Question:
    names = list(dict.fromkeys(map(str, labels)))
    return Question(text, [("not results", {"exclude": names}), ("results like the others", {"keep": names})])
