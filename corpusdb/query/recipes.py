"""The recipes of queries/.

A file's first line says what it answers, and `-- $name kind = default: meaning` declares a parameter.
"""

import re
from collections.abc import Mapping
from importlib.resources import files
from typing import Any, NamedTuple

import pyarrow as pa

from corpusdb.errors import CorpusError, unknown
from corpusdb.export.table import Table
from corpusdb.patterns import conditions
from corpusdb.patterns.tree import comparisons
from corpusdb.query.database import Database

_PARAMETER = re.compile(r"^-- \$(\w+) (\w+) = (.*?): (.*)$", re.MULTILINE)


class Recipe(NamedTuple):
    sql: str

    @property
    def question(self) -> str:
        return self.sql.partition("\n")[0].removeprefix("-- ")

    @property
    def parameters(self) -> dict[str, tuple[str, str]]:
        """The kind and default of each."""
        return {name: (kind, default) for name, kind, default, _ in _PARAMETER.findall(self.sql)}


def all_recipes() -> dict[str, Recipe]:
    found = {file.name[:-4]: file for file in files("corpusdb.queries").iterdir() if file.name.endswith(".sql")}
    return {name: Recipe(found[name].read_text(encoding="utf-8")) for name in sorted(found)}


def find(name: str) -> Recipe:
    recipes = all_recipes()
    if (key := name.removesuffix(".sql").replace("-", "_")) not in recipes:
        raise unknown("recipe", name, recipes)
    return recipes[key]


def listing() -> Table:
    rows = [
        {
            "name": name,
            "question": recipe.question,
            "parameters": " ".join(f"{key}={default}" for key, (_, default) in recipe.parameters.items()),
        }
        for name, recipe in all_recipes().items()
    ]
    return Table(pa.Table.from_pylist(rows))


def run(database: Database, name: str, given: Mapping[str, Any]) -> Table:
    recipe = find(name)
    for key in given.keys() - recipe.parameters.keys():
        raise unknown(f"parameter of {name}", key, recipe.parameters)
    values = {
        key: _value(database, key, kind, str(given.get(key, default)))
        for key, (kind, default) in recipe.parameters.items()
    }
    return Table(database.table(recipe.sql, values))


def _value(database: Database, name: str, kind: str, text: str) -> Any:
    """Words are normalised as the corpus was; `top=0` means all rows."""
    if kind == "number":
        if not re.fullmatch(r"[0-9]{1,18}", text):
            raise CorpusError(f"{name} is a whole number, not {text!r}.")
        return None if name == "top" and not int(text) else int(text)
    *_, last = comparisons(conditions.literal(kind, text.strip(), database.values))
    value = last.value  # type: ignore[union-attr]
    if kind == "lemma":
        database.check_lemma(value)
    return value
