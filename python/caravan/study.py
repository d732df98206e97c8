"""A study: a store, the commands that fill it, and queries of it."""

from __future__ import annotations

import contextlib
import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, overload

from caravan import command

# The `caravan` command imports this module too, so these are imported only when they are used.
if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa
    from clickhouse_connect.driver.client import Client

StrPath = str | os.PathLike[str]


@dataclass(frozen=True)
class Figure:
    """A figure of the report. A notebook displays it."""

    id: str
    svg: str = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg

    def save(self, path: StrPath) -> None:
        Path(path).write_text(self.svg, encoding="utf-8")


def open(data: StrPath | None = None, *, client: Client | None = None, **flags: object) -> Study:
    """Opens or makes the store in a data folder, and keeps its services running until the study is closed.

    `flags`, such as `config` and `benchmark`, go to every command.
    If the settings name a ClickHouse server, give a `client` of it for `sql`.
    """
    return Study(data, client=client, **flags)


class Study:
    """Each method runs a command and waits for it, and each keyword is a flag: `served_as="x"` is `--served-as x`."""

    def __init__(self, data: StrPath | None = None, *, client: Client | None = None, **flags: object) -> None:
        self._flags = {"data": None if data is None else Path(data).expanduser().absolute(), **flags}
        with contextlib.ExitStack() as opened:
            #: The clickhouse-connect client that `sql` uses. Unless one was given, it can only read.
            self.client: Client = client or opened.enter_context(self._services())
            self._opened = opened.pop_all()

    @contextlib.contextmanager
    def _services(self) -> Iterator[Client]:
        import clickhouse_connect
        from clickhouse_connect.driver.httputil import get_pool_manager

        self.run(
            "refresh", "SELECT 1"
        )  # It shows the progress of any download or migration, and raises what is wrong with the settings.
        # It ends with its input, and so with this process, however that ends.
        line = command.command_line("up", [], {**self._flags, "port": 0, "json": True, "until_eof": True})
        with (
            tempfile.TemporaryFile("w+") as errors,
            subprocess.Popen(
                line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors, start_new_session=True
            ) as up,
        ):
            assert up.stdout is not None
            try:
                if not (first_line := up.stdout.readline()):
                    errors.seek(0)
                    raise command.CaravanError(errors.read().strip().removeprefix(command.ERROR_MARK))
                access = json.loads(first_line)
                client = clickhouse_connect.get_client(
                    host="127.0.0.1",
                    port=access["port"],
                    database=access["database"],
                    username=access["user"],
                    password=Path(access["password_file"]).read_text(),
                    pool_mgr=get_pool_manager(),  # The default one would send the password through any http_proxy.
                    autogenerate_session_id=False,
                    send_receive_timeout=24 * 3600,
                    settings={"cancel_http_readonly_queries_on_client_close": 1},
                )
                with contextlib.closing(client):
                    yield client
            finally:
                up.terminate()

    def close(self) -> None:
        """Stops the services, unless another command is using them."""
        self._opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def run(self, name: str, /, *arguments: object, **flags: object) -> None:
        """Runs any command, as in `run("model drop", "my-model")`."""
        command.run(command.command_line(name, arguments, self._flags | flags))

    def _output(self, name: str, /, **flags: object) -> str:
        return command.run(command.command_line(name, [], self._flags | flags), capture=True)

    def load(self, entities: StrPath | pd.DataFrame, contexts: pd.DataFrame | None = None, **flags: object) -> None:
        """Loads a published benchmark or a folder, or a DataFrame of entities with one of contexts.

        A benchmark from DataFrames is named `frames`, unless `name` is given.
        """
        if isinstance(entities, str | os.PathLike):
            if contexts is not None:
                raise TypeError("a DataFrame of contexts goes with a DataFrame of entities")
            self.run("load", entities, **flags)
            return
        from caravan import tables

        with tempfile.TemporaryDirectory() as parent:
            folder = Path(parent, "frames")
            folder.mkdir()
            tables.save(entities, folder / "entities.csv")
            if contexts is not None:
                tables.save(contexts, folder / "contexts.csv")
            self.run("load", folder, **flags)

    def count(self, *sources: StrPath, corpus: str, lang: str, **flags: object) -> None:
        """Counts the benchmark's entities in a corpus."""
        self.run("count", *sources, corpus=corpus, lang=lang, **flags)

    def import_counts(self, *counts: StrPath | pd.DataFrame, corpus: str, lang: str, **flags: object) -> None:
        """`caravan corpus import`: stores files or DataFrames with the columns `text` and `count`."""
        from caravan import tables

        with tempfile.TemporaryDirectory() as folder:
            files = [
                table
                if isinstance(table, str | os.PathLike)
                else tables.save(table, Path(folder, f"frame-{number}.csv"))
                for number, table in enumerate(counts, 1)
            ]
            self.run("corpus import", *files, corpus=corpus, lang=lang, **flags)

    def find(self, *phrases: str, corpus: str, **flags: object) -> None:
        """Finds the documents, domains and passages behind the counts of some phrases."""
        self.run("find", *phrases, corpus=corpus, **flags)

    def probe(self, model: StrPath, **flags: object) -> None:
        """Asks a model the benchmark's prompts."""
        self.run("probe", model=model, **flags)

    def report(self, out: StrPath = "report.html", **flags: object) -> None:
        """Writes the report."""
        self.run("report", out=out, **flags)

    def export(self, folder: StrPath, **flags: object) -> None:
        """Writes a bundle to publish, share or keep."""
        self.run("export", folder, **flags)

    def import_bundle(self, folder: StrPath) -> None:
        """`caravan import`: adds a bundle to the store."""
        self.run("import", folder)

    def status(self) -> dict[str, Any]:
        """What `caravan status --json` gives."""
        status: dict[str, Any] = json.loads(self._output("status", json=True))
        return status

    def figures(self, **flags: object) -> dict[str, str]:
        """The title of each figure of the report, by its id."""
        lines = self._output("report", figures=True, **flags).splitlines()
        return {id: title for id, _, title in (line.partition("\t") for line in lines)}

    def figure(self, id: str, **flags: object) -> Figure:
        """A figure of the report. The keywords are the report's flags."""
        return Figure(id, self._output("report", figure=id, **flags))

    @overload
    def sql(self, query: str, /, *, arrow: Literal[False] = False, **parameters: object) -> pd.DataFrame: ...

    @overload
    def sql(self, query: str, /, *, arrow: Literal[True], **parameters: object) -> pa.Table: ...

    def sql(self, query: str, /, *, arrow: bool = False, **parameters: object) -> pd.DataFrame | pa.Table:
        """The result of a query, in which `{name:Type}` takes the keyword of that name. No number in it is stale."""
        from clickhouse_connect.driver.exceptions import ClickHouseError

        command.run(command.command_line("refresh", ["-"], self._flags), text_in=query)
        try:
            if arrow:
                return self.client.query_arrow(query, parameters or None, use_strings=True)
            frame: pd.DataFrame = self.client.query_df(query, parameters or None)
            if frame.columns.empty:  # With no row, the client leaves out the columns too.
                return self.client.query_arrow(query, parameters or None, use_strings=True).to_pandas()
            return frame
        except ClickHouseError as error:
            raise command.CaravanError(str(error)) from None
