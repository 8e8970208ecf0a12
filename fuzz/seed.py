"""Writes each fuzz target's first inputs, from the repository's own files: `seed.py FOLDER`."""

import hashlib
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# In the order that `targets/mcp.rs` has them.
SERVED = ["tests/wire/conformance", "tests/site/desk", "tests/generation/catalog/cases", "cli/tests/cli/every_key"]
PLAIN_CATALOG = "format: 1\nname: shop\n"
# `fuzz/run` cuts a longer input short.
MAX_BYTES = 16384


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def manual_blocks() -> Iterator[str]:
    for page in sorted(ROOT.glob("docs/**/*.md")):
        yield from re.findall(r"```yaml\n(.*?)```", read(page), re.DOTALL)


def manifests() -> Iterator[str]:
    def part(folder: Path, path: Path) -> str:
        return f"\n--> {path.relative_to(folder).as_posix()}\n{read(path)}"

    for top in ["catalog", "cli/tests", "tests"]:
        for root in sorted((ROOT / top).rglob("catalog.yaml")):
            folder = root.parent
            texts = [path for path in sorted(folder.rglob("*")) if path.suffix in {".yaml", ".md", ".html", ".svg"}]
            declared = [path for path in texts if path.suffix == ".yaml" and path.parent != folder]
            common = read(root) + "".join(part(folder, path) for path in texts if path not in [root, *declared])
            yield common + "".join(part(folder, path) for path in declared)
            for path in declared:
                yield common + part(folder, path)
                yield PLAIN_CATALOG + part(folder, path)
    for block in manual_blocks():
        yield block if "format: 1" in block else PLAIN_CATALOG + block
        yield f"{PLAIN_CATALOG}\n--> tools/tool.yaml\n{block}"


def po() -> Iterator[str]:
    own = [("description", "Sells books."), ("errors/CLOSED/message", "Shelf {shelf} is closed.")]
    entries = [f'msgctxt "{key}"\nmsgid "{text}"\nmsgstr "{text}"' for key, text in own]
    for path in sorted([*ROOT.glob("catalog/*/locales/*.po"), *ROOT.glob("tests/released/*/catalog/locales/*.po")]):
        header, *others = read(path).split("\n\n")
        yield "\n\n".join([header, *entries])
        yield "\n\n".join([header, *(f'#, fuzzy\n#| msgid "Old"\n{entry}' for entry in entries)])
        yield from ("\n\n".join([header, *others[at : at + 3]]) for at in range(0, len(others), 30))
    yield '#~ msgid "a"\n#~ msgid_plural "b"\n#~ msgstr[0] "c"\n#~ msgstr[1] "d\\n"\n'


def imports() -> Iterator[str]:
    for path in sorted([*ROOT.glob("generated/*/tools.json"), *ROOT.glob("tests/released/*/tools.json")]):
        listed = json.loads(read(path))
        for tool in listed["tools"] if isinstance(listed, dict) else listed:
            yield json.dumps({"tools": [tool]})
            yield json.dumps({"tools": [{**tool, "outputSchema": None}]})
    yield from map(read, ROOT.glob("tests/released/*/openapi.yaml"))
    # The importer's tests hold their documents in strings, most without the first lines.
    tests = sorted(ROOT.glob("cli/tests/cli/import_*.rs"))
    quoted = [text for path in tests for text in re.findall(r'"((?:[^"\\]|\\.)*)"', read(path), re.DOTALL)]
    for text in [*manual_blocks(), *(text.replace("\\n", "\n") for text in quoted)]:
        if re.search(r"^(openapi|swagger):", text, re.MULTILINE):
            yield text
        elif re.search(r"^paths:", text, re.MULTILINE):
            yield from (f"{version}\ninfo: {{title: Shop}}\n{text}" for version in ["openapi: 3.1.0", "swagger: '2.0'"])


def requests(folder: Path) -> Iterator[tuple[str, dict[str, object]]]:
    for method in ["ping", "server/discover", "tools/list", "prompts/list", "resources/templates/list"]:
        yield method, {}
    for method in ["tasks/get", "tasks/update", "tasks/cancel"]:
        yield method, {"taskId": "1", "inputResponses": {}}
    yield "subscriptions/listen", {"notifications": {"toolsListChanged": True, "resourceSubscriptions": ["a://b"]}}
    for path in sorted(folder.glob("*/**/*.yaml")):
        text = read(path)
        name = next(iter(re.findall(r"^name: (\S+)", text, re.MULTILINE)), path.stem)
        fields = re.findall(r"^    (\w+):", text.partition("\noutput:")[0], re.MULTILINE)
        for uri in re.findall(r"^uri: ['\"]?([^'\"\n]+)", text, re.MULTILINE):
            yield "resources/read", {"uri": re.sub(r"\{.*?\}", "1", uri)}
            yield "resources/subscribe", {"uri": uri}
        if "prompts" in path.parts:
            yield "prompts/get", {"name": name, "arguments": dict.fromkeys(fields, "a")}
            argument = {"name": next(iter(fields), ""), "value": "a"}
            yield "completion/complete", {"ref": {"type": "ref/prompt", "name": name}, "argument": argument}
        if "tools" in path.parts:
            for value in ["1", [{"a": 1.5}, None]]:
                yield "tools/call", {"name": name, "arguments": dict.fromkeys(fields, value)}
            yield "tools/call", {"name": name, "requestState": "a.b", "inputResponses": {"a": {"action": "accept"}}}


def mcp() -> Iterator[str]:
    def request(method: str, params: dict[str, object]) -> dict[str, object]:
        return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}

    capabilities: dict[str, object] = {"elicitation": {}, "extensions": {"io.modelcontextprotocol/tasks": {}}}
    meta = {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": capabilities,
        "progressToken": 1,
    }
    answer = {"jsonrpc": "2.0", "id": 1, "result": {"action": "accept", "content": {}}}
    cancel = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}
    old, new = (
        request("initialize", {"protocolVersion": version, "capabilities": capabilities})
        for version in ["2025-03-26", "2025-11-25"]
    )
    for choice, folder in enumerate(SERVED):
        for method, params in requests(ROOT / folder):
            plain = request(method, params)
            stateless = request(method, {**params, "_meta": meta})
            conversations: list[list[object]] = [[stateless], [new, plain, answer], [old, [plain, cancel]]]
            for messages in conversations:
                yield chr(choice) + "\n".join(map(json.dumps, messages))


def main() -> None:
    for target, inputs in {"mcp": mcp(), "manifests": manifests(), "po": po(), "import": imports()}.items():
        folder = Path(sys.argv[1], target)
        folder.mkdir(parents=True, exist_ok=True)
        seeds = {seed for seed in map(str.encode, inputs) if len(seed) <= MAX_BYTES}
        if not seeds:
            sys.exit(f"no seeds were found for {target}")
        for seed in seeds:
            (folder / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
        print(f"{target}: {len(seeds)} seeds")


if __name__ == "__main__":
    main()
