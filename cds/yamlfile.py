"""Reads YAML into typed structs, with errors that name the file and the key."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import yaml
from msgspec import inspect

from cds.errors import InputError, unknown_name
from cds.text import text_of

T = TypeVar("T")
_type_info: Callable[[Any], inspect.Type] = cache(inspect.type_info)
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class _Loader(yaml.CBaseLoader):
    """Every scalar stays text, so that a code such as 493.20 or 013 is not read as a number."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                problem = f"the key {key.value!r} is given twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


class _MismatchError(Exception):
    def __init__(self, key: str, problem: str) -> None:
        super().__init__(f"{key.lstrip('.')}: {problem}" if key else problem)


def read_yaml(path: Path, kind: type[T]) -> T:
    try:
        document = yaml.load(text_of(path.read_bytes(), or_utf16=True), _Loader)
        built: T = _build(document, _type_info(kind), "")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise InputError(f"{path}: {line}{error.problem}") from None
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{path}: not readable as YAML: {str(error).splitlines()[0]}") from None
    except (_MismatchError, UnicodeError) as error:
        raise InputError(f"{path}: {error}") from None
    return built


def _build(value: Any, kind: inspect.Type, key: str) -> Any:
    """msgspec.convert would do, but its errors hide the keys of dicts and offer no near miss."""
    blank = value in (None, "", "~", "null")
    match kind:
        case inspect.UnionType() if kind.includes_none:
            return None if blank else _build(value, kind.types[0], key)
        case inspect.UnionType(types=(inspect.StrType() | inspect.BoolType() as one, many)):
            return _build_one_or_many(value, one, many, key)
        case inspect.UnionType():
            return _build_tagged(_expect(dict, value, key), kind, key)
        case inspect.StructType():
            return _build_struct({} if blank else _expect(dict, value, key), kind, key)
        case inspect.DictType():
            pairs = () if blank else _expect(dict, value, key).items()
            return {name: _build(each, kind.value_type, f"{key}.{name}") for name, each in pairs}
        case inspect.VarTupleType():
            items = enumerate(() if blank else [value] if not isinstance(value, list) else value)
            return tuple(_build(each, kind.item_type, f"{key}[{place}]") for place, each in items)
    return _build_scalar(_expect(str, value, key), kind, key)


def _build_one_or_many(value: Any, one: inspect.Type, many: inspect.Type, key: str) -> Any:
    is_one = isinstance(value, str) and (
        isinstance(one, inspect.StrType) or value.casefold() in _BOOLEANS
    )
    return _build(value, one if is_one else many, key)


def _build_tagged(given: dict[str, Any], kind: inspect.UnionType, key: str) -> Any:
    structs = {str(each.tag): each for each in kind.types if isinstance(each, inspect.StructType)}
    tag_field = str(next(iter(structs.values())).tag_field)
    tag = str(given.get(tag_field, ""))
    if tag not in structs:
        raise _MismatchError(f"{key}.{tag_field}", unknown_name("value", tag, structs))
    return _build_struct({k: v for k, v in given.items() if k != tag_field}, structs[tag], key)


def _build_struct(given: dict[str, Any], kind: inspect.StructType, key: str) -> Any:
    fields = {field.encode_name: field for field in kind.fields}
    if unknown := [name for name in given if name not in fields]:
        raise _MismatchError(key, unknown_name("key", unknown[0], fields))
    if missing := [name for name, field in fields.items() if field.required and name not in given]:
        raise _MismatchError(key, f"the key {missing[0]!r} is missing")
    values = {fields[k].name: _build(v, fields[k].type, f"{key}.{k}") for k, v in given.items()}
    try:
        return kind.cls(**values)
    except ValueError as error:
        raise _MismatchError(key, str(error)) from None


def _build_scalar(text: str, kind: inspect.Type, key: str) -> Any:
    try:
        match kind:
            case inspect.BoolType():
                return _BOOLEANS[text.casefold()]
            case inspect.FloatType() | inspect.IntType():
                number = int if isinstance(kind, inspect.IntType) else float
                return msgspec.convert(text, number, strict=False)
            case inspect.LiteralType() if text not in kind.values:
                raise _MismatchError(key, unknown_name("value", text, map(str, kind.values)))
            case inspect.CustomType():
                return kind.cls(text)
    except KeyError:
        raise _MismatchError(key, f"expected true or false, got {text!r}") from None
    except msgspec.ValidationError:
        raise _MismatchError(key, f"expected a number, got {text!r}") from None
    except ValueError as error:
        raise _MismatchError(key, str(error)) from None
    return text


def _expect(shape: type[T], value: object, key: str) -> T:
    if not isinstance(value, shape):
        wanted = "keys with values" if shape is dict else "a single value"
        raise _MismatchError(key, f"expected {wanted}")
    return value
