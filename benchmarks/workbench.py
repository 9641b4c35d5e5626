"""Each page of the workbench in headless Chromium, and many clients at once."""

import shutil
import statistics
import subprocess
import time
import urllib.error
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from random import Random
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright

import corpusdb
from benchmarks.timing import COMMONEST, CORPUSDB, show
from corpusdb.store import sharing

CLIENTS, SECONDS, TRIES = 20, 60, 5
PAGES = {
    "word": {"q": "{noun}"}, "word, two": {"q": "{adjective}", "other": "{second}"},
    "slot": {"q": "{preposition} ?NOUN"},
    "lines": {"q": "ADJ {noun}"}, "collocates": {"q": "{noun}"}, "bigrams": {"q": "{preposition} NOUN"},
    "keywords": {"where": "document_id % 12 = {number}"}, "pair": {"adjective": "{adjective}", "noun": "{noun}"},
    "sql": {"statement": "FROM lemma_bigram_scores WHERE first_lemma = '{preposition}' ORDER BY f DESC LIMIT 50"},
}  # fmt: skip
REQUESTS = {
    "kwic": {"pattern": "{noun}"}, "profile": {"pattern": "{preposition} ?NOUN"}, "sketch": {"word": "{noun}"},
    "collocates": {"pattern": "{noun}", "format": "svg"}, "complete": {"start": "{noun}"},
    "freq": {"pattern": "{adjective}", "format": "xlsx"}, "sql": PAGES["sql"],
}  # fmt: skip
_DRAWN = """(search) => new Promise((resolve) => {
    const [start, main] = [performance.now(), document.querySelector("main")];
    history.pushState(null, "", search);
    dispatchEvent(new PopStateEvent("popstate"));
    const look = () => main.ariaBusy === "false"
        ? setTimeout(() => resolve(performance.now() - start)) : requestAnimationFrame(look);
    requestAnimationFrame(look);
})"""


def run(database: Path, seed: int, seconds: int = SECONDS) -> None:
    with corpusdb.open(database) as corpus:
        kinds = {"noun": ("NOUN", 500), "adjective": ("ADJ", 200), "second": ("ADJ", 200), "preposition": ("ADP", 20)}
        words = {name: corpus.sql(COMMONEST, kind)["lemma"] for name, kind in kinds.items()} | {"number": range(12)}
    random = Random(seed)
    # No word comes twice until all have, so that no page is answered from memory.
    draws = {name: cycle(random.sample(choices, len(choices))) for name, choices in words.items()}

    def drawn(parameters: dict[str, str]) -> str:
        chosen = {name: next(draw) for name, draw in draws.items()}
        return urlencode({key: value.format(**chosen) for key, value in parameters.items()})

    with _serving(database) as address:
        with sync_playwright() as playwright:
            arguments = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
            page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=arguments).new_page()
            page.goto(address)
            page.wait_for_selector("main[aria-busy=false]")
            rows = []
            for name, parameters in PAGES.items():
                times = []
                for number in range(TRIES + 1):
                    if number == TRIES:  # as after a pause, when the server has let go of the file
                        sharing.ask_for(database)
                        time.sleep(0.3)
                        sharing.stop_asking(database)
                    time.sleep(0.3)
                    times.append(round(page.evaluate(_DRAWN, f"?page={name.partition(',')[0]}&{drawn(parameters)}")))
                    assert not page.locator(".error").count(), page.locator(".error").all_inner_texts()
                *usual, cold = times
                rows.append(
                    {"page": name, "median": statistics.median(usual), "slowest": max(usual), "after a pause": cold}
                )
        show(f"Pages on {database.stem}, with their charts, for words drawn at random, ms", rows)

        def client(_: int) -> list[tuple[float, bool]]:
            answers, opener = [], urllib.request.build_opener(urllib.request.ProxyHandler({}))
            while (start := time.perf_counter()) < end:
                name = random.choice(list(REQUESTS))
                try:
                    fine = bool(opener.open(f"{address}api/{name}?{drawn(REQUESTS[name])}").read())
                except OSError:
                    fine = False
                answers.append((time.perf_counter() - start, fine))
            return answers

        with ThreadPoolExecutor(CLIENTS) as pool:
            end = time.perf_counter() + seconds
            answers = [answer for one in pool.map(client, range(CLIENTS)) for answer in one]
    if answers:
        waits, errors = [wait for wait, _ in answers], sum(not fine for _, fine in answers)
        row = {
            "requests": len(answers),
            "errors": errors,
            "median, s": statistics.median(waits),
            "slowest, s": max(waits),
        }
        show(f"{CLIENTS} clients for {seconds} s", [row])


@contextmanager
def _serving(database: Path) -> Iterator[str]:
    with subprocess.Popen([CORPUSDB, "serve", database, "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
        try:
            yield server.stderr.readline().split()[4]  # type: ignore[union-attr]
        finally:
            server.terminate()
