"""The tools that every contender serves: seeded, so that each run has the same ones."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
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
    literal: str
    """The sample in Rust."""


KINDS = [
    Kind({"type": "string"}, "String", "a few plain words", '"a few plain words".into()'),
    Kind({"type": "string"}, "String", "eu-west", '"eu-west".into()'),
    Kind({"type": "integer"}, "i64", 42, "42"),
    Kind({"type": "number"}, "f64", 0.75, "0.75"),
    Kind({"type": "boolean"}, "bool", True, "true"),
    Kind({"type": "array", "items": {"type": "string"}}, "Vec<String>", ["new"], 'vec!["new".into()]'),
]
TEXT, INTEGER = KINDS[0], KINDS[2]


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
    """Its input has 4 to 9 fields, and its output a list of items with 3 to 5."""

    name: str
    group: str
    fields: tuple[Field, ...]
    details: tuple[Field, ...]
    """What an item has beside its id and its title. No two tools have the same."""

    @property
    def description(self) -> str:
        return f"Runs {self.name} over the records that the caller may see, and returns the best matches."

    @property
    def arguments(self) -> Json:
        return {field.name: field.kind.sample for field in self.fields}

    @property
    def item(self) -> tuple[Field, ...]:
        return (Field("id", INTEGER, True), Field("title", TEXT, True), *self.details)

    @property
    def result(self) -> Json:
        item = {field.name: field.kind.sample for field in self.item}
        return {"total": 1, "items": [item | {"title": self.arguments["query"]}]}


def make(count: int) -> list[Tool]:
    """The tools, in groups of 30. Each group is one source file of handlers, or one crate."""
    rng = random.Random(1)
    tools = []
    for number, details in zip(range(count), distinct_details(), strict=False):
        names = rng.sample(FIELDS, rng.randint(3, 8))
        fields = [Field(name, rng.choice(KINDS), rng.random() < 0.4) for name in names]
        name = f"{rng.choice(NOUNS)}_{rng.choice(VERBS)}{number}"
        tools.append(Tool(name, f"group{number // 30}", (Field("query", TEXT, True), *fields), details))
    return tools


def with_another_field(tools: list[Tool], number: int) -> list[Tool]:
    """The same tools, with one more argument for the middle one."""
    middle, added = tools[len(tools) // 2], Field(f"added{number}", TEXT, False)
    return [replace(tool, fields=(*tool.fields, added)) if tool is middle else tool for tool in tools]


def with_another_total(tools: list[Tool], number: int) -> dict[str, int]:
    """An edit of the middle tool's handler: the `total` that it now returns, by its name."""
    return {tools[len(tools) // 2].name: 2 + number}


def distinct_details() -> Iterator[tuple[Field, ...]]:
    """Tools with one output schema would share a validator, which those of a real catalog seldom do."""
    rng, seen = random.Random(2), set()
    while True:
        names = sorted(rng.sample(FIELDS, rng.randint(1, 3)))
        details = tuple(Field(name, rng.choice(KINDS), True) for name in names)
        if (schema := tuple((field.name, field.kind.rust) for field in details)) not in seen:
            seen.add(schema)
            yield details


def prose(size: int) -> str:
    """A text with some Cyrillic, quotes and line breaks, of about this many bytes."""
    words = 'Quijote, "Дон Кихот" and a few plain words.\n'
    return words * (size // len(words.encode()))
