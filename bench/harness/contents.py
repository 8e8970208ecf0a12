"""toolcat against rmcp on resources and prompts."""

from collections.abc import Iterator
from itertools import product

from . import serving
from .peers import ALLOCATOR_SETTINGS, LOAD_ROUNDS, LOAD_SECONDS
from .project import Project, progress, write
from .table import Row
from .tools import Tool, prose

FILES = {
    "catalog/resources/terms.txt": prose(2000),
    "catalog/resources/terms.yaml": "name: terms\ndescription: The terms.\nuri: bench://terms\nfile: terms.txt\n",
    "catalog/resources/book.yaml": """\
name: book
description: A book's record.
uri: bench://books/{id}
input: {required: [id], properties: {id: {type: integer}}}
""",
    "catalog/prompts/recommend.yaml": """\
name: recommend
description: Asks for a book.
input: {required: [genre], properties: {genre: {type: string}}}
text: Recommend a {genre}, and say why.
""",
}

REQUESTS = {
    "resources/read, a file of 2 KB": serving.request("resources/read", {"uri": "bench://terms"}),
    "resources/read, a template": serving.request("resources/read", {"uri": "bench://books/7"}),
    "prompts/get": serving.request("prompts/get", {"name": "recommend", "arguments": {"genre": "novel"}}),
}


def projects(tools: list[Tool]) -> list[Project]:
    both = [Project(name, tools[:3], "contents") for name in ("toolcat", "rmcp")]
    for project in both:
        write(project.folder, FILES)
    return both


def rows(tools: list[Tool]) -> Iterator[Row]:
    binaries = {project: project.tuned("contents") for project in projects(tools)}
    for title, request in REQUESTS.items():
        progress(title)
        row, answers = Row(title, "µs", target=2), []
        for _, (settings, environment), project in product(range(LOAD_ROUNDS), ALLOCATOR_SETTINGS.items(), binaries):
            with serving.started([binaries[project]], project.folder, environment=environment) as server:
                result = server.result(request)
                answers.append(result.get("contents") or result["messages"])
                row.add(project.name, server.load([request], 32, LOAD_SECONDS).cpu_microseconds, settings)
        if any(answer != answers[0] for answer in answers):
            raise RuntimeError(f"the answers differ: {answers[:2]}")
        yield row
