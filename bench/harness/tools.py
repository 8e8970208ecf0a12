"""The tools that every contender serves: seeded, so that each run has the same ones."""

import random
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]

NOUNS = "book shelf loan reader author order invoice branch review event room copy".split()
VERBS = "search list get count match find rank export".split()
FIELDS = "owner region label offset limit ratio active tags order cursor locale weight since".split()


@dataclass(frozen=True)
class Kind:
    """A type of field, as each contender writes it, and a value of it."""

    schema: Json
    rust: str
    sample: Any


KINDS = [
    Kind({"type": "string"}, "String", "a few plain words"),
    Kind({"type": "string"}, "String", "eu-west"),
    Kind({"type": "integer"}, "i64", 42),
    Kind({"type": "number"}, "f64", 0.75),
    Kind({"type": "boolean"}, "bool", True),
    Kind({"type": "array", "items": {"type": "string"}}, "Vec<String>", ["new", "used"]),
]


@dataclass(frozen=True)
class Field:
    name: str
    kind: Kind
    required: bool

    @property
    def description(self) -> str:
        return f"The {self.name} that the results must have."


@dataclass(frozen=True)
class Tool:
    """Its input has 4 to 9 fields, and its output a nested list."""

    name: str
    group: str
    fields: tuple[Field, ...]

    @property
    def description(self) -> str:
        return f"Runs {self.name} over the records that the caller may see, and returns the best matches."

    @property
    def arguments(self) -> Json:
        return {field.name: field.kind.sample for field in self.fields}

    def with_another_field(self, number: int) -> "Tool":
        return Tool(self.name, self.group, (*self.fields, Field(f"added{number}", KINDS[0], False)))


def make(count: int) -> list[Tool]:
    """The tools, in groups of 30. Each group is one source file of handlers."""
    rng = random.Random(1)
    tools = []
    for number in range(count):
        names = rng.sample(FIELDS, rng.randint(3, 8))
        fields = [Field(name, rng.choice(KINDS), rng.random() < 0.4) for name in names]
        name = f"{rng.choice(NOUNS)}_{rng.choice(VERBS)}{number}"
        tools.append(Tool(name, f"group{number // 30}", (Field("query", KINDS[0], True), *fields)))
    return tools
