"""Writes cldr.tsv.gz, beside this file: the countries' names in Unicode's CLDR.

Each line has a language, a code and a name.

    npm install --prefix cldr cldr-core cldr-localenames-full
    python3 clickhouse/countries/names.py cldr/node_modules

It takes every language of which CLDR has modern coverage. English names count in any language, so another language's
name is left out where it is the same.
"""

import gzip
import json
import sys
from pathlib import Path

# Languages that are written in a second script. Both are stored under the language's code.
OTHER_SCRIPTS = {"zh": "zh-Hant", "sr": "sr-Latn"}
# Codes that are no place.
PLACEHOLDERS = {"XA", "XB", "ZZ"}


def names_in(packages: Path, locale: str) -> set[tuple[str, str]]:
    """Each territory's code with each of its names: the usual one, and any short or variant forms."""
    file = packages / "cldr-localenames-full" / "main" / locale / "territories.json"
    territories = json.loads(file.read_text())["main"][locale]["localeDisplayNames"]["territories"]
    return {(key.split("-")[0], name) for key, name in territories.items() if key not in PLACEHOLDERS}


def lines_of(packages: Path, language: str) -> str:
    names = names_in(packages, language)
    if language in OTHER_SCRIPTS:
        names |= names_in(packages, OTHER_SCRIPTS[language])
    if language != "en":
        names -= names_in(packages, "en")
    return "".join(f"{language}\t{code}\t{name}\n" for code, name in sorted(names))


def main() -> None:
    packages = Path(sys.argv[1])
    coverage = json.loads((packages / "cldr-core" / "coverageLevels.json").read_text())["coverageLevels"]
    languages = sorted(locale for locale, level in coverage.items() if level == "modern" and "-" not in locale)
    table = "".join(lines_of(packages, language) for language in languages)
    Path(__file__).with_name("cldr.tsv.gz").write_bytes(gzip.compress(table.encode(), mtime=0))


if __name__ == "__main__":
    main()
