"""Writes the HTTP API's schema as TypeScript types, against which `npm run check` checks the page."""

import json
import tempfile
from pathlib import Path
from typing import Any

from sketchfind import Library
from sketchfind.web.app import create_app

Schema = dict[str, Any]

TARGET = Path(__file__).parents[1] / "build" / "page-types" / "schema.d.ts"
_PLAIN = {"string": "string", "integer": "number", "number": "number", "boolean": "boolean", "null": "null"}
_SENT = "type Sent<T> = T extends Array<infer Item> ? Array<Sent<Item>> : { [Name in keyof T]?: Sent<T[Name]> };\n"


def type_of(schema: Schema) -> str:
    """Every field of an object is present, as it is in the server's answers."""
    if "$ref" in schema:
        return _identifier(schema["$ref"].rpartition("/")[2])
    if "const" in schema or "enum" in schema:
        return " | ".join(map(json.dumps, schema.get("enum") or [schema["const"]]))
    if members := schema.get("anyOf") or schema.get("oneOf"):
        return " | ".join(map(type_of, members))
    if "prefixItems" in schema:
        return f"[{', '.join(map(type_of, schema['prefixItems']))}]"
    if "items" in schema:
        return f"Array<{type_of(schema['items'])}>"
    if "properties" in schema:
        return _object({name: type_of(each) for name, each in schema["properties"].items()})
    if isinstance(values := schema.get("additionalProperties"), dict):
        return f"Record<string, {type_of(values)}>"
    return _PLAIN.get(schema.get("type", ""), "any")


def route_type(operation: Schema) -> str:
    """What a call sends, in which any field may be left out, and what it is answered."""
    answer = next(each for status, each in operation["responses"].items() if status.startswith("2"))
    parameters = {each["name"]: type_of(each["schema"]) for each in operation.get("parameters", [])}
    body = _json_type(operation.get("requestBody", {}))
    return _object(
        {
            "parameters": f"Partial<{_object(parameters)}>",
            "body": f"Sent<{body}>" if body else "Blob",
            "answer": _json_type(answer) or "null",
        }
    )


def declarations(openapi: Schema) -> str:
    """A type for each model, by its name, and `Routes`, whose keys are like "GET /api/status"."""
    types = {_identifier(name): type_of(each) for name, each in openapi["components"]["schemas"].items()}
    types["Routes"] = _object(
        {
            f"{method.upper()} {path}": route_type(operation)
            for path, operations in openapi["paths"].items()
            for method, operation in operations.items()
        }
    )
    return _SENT + "".join(f"export type {name} = {body};\n" for name, body in types.items())


def _json_type(message: Schema) -> str | None:
    content = message.get("content", {}).get("application/json")
    return content and type_of(content["schema"])


def _object(fields: dict[str, str]) -> str:
    return "{" + "; ".join(f"{json.dumps(name)}: {body}" for name, body in fields.items()) + "}"


def _identifier(name: str) -> str:
    """FastAPI calls a model `Name-Input` and `Name-Output` where the two differ."""
    return name.removesuffix("-Output").replace("-", "")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Library(Path(folder) / "index") as library:
        openapi = create_app(library).openapi()
    TARGET.parent.mkdir(parents=True, exist_ok=True)
    TARGET.write_text(declarations(openapi), encoding="utf-8")
