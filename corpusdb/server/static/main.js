// Draws the page that the address names.

import { get } from "./api.js";
import { el, fill } from "./dom.js";
import { header } from "./header.js";
import { home, withQuery } from "./home.js";
import { lines } from "./lines.js";
import { pair } from "./pair.js";
import { mistake } from "./parts.js";
import { bigrams, collocates, keywords } from "./rankings.js";
import { slot } from "./slot.js";
import { sql } from "./sql.js";
import { go, state } from "./state.js";
import { word } from "./word.js";
import { language, t } from "./words.js";

const PAGES = new Map(Object.entries({ ...withQuery({ word, slot, lines, collocates, bigrams }), keywords, pair, sql }));
const main = document.getElementById("page");
let about, leaving, drawn;

async function draw() {
  leaving?.abort();
  const { signal } = (leaving = new AbortController());
  const focused = document.activeElement?.id;
  main.ariaBusy = "true";
  document.documentElement.lang = language();
  fill(document.getElementById("updating"), t("The corpus is being updated. This page will come back by itself."));
  try {
    about ??= await get("about", {}, signal);
    document.title = [state().q, about.name, "corpusdb"].filter(Boolean).join(" · ");
    fill(document.getElementById("masthead"), header(about));
    document.getElementById(focused)?.focus();
    const page = { about, signal, waiting: [] };
    const parts = await (PAGES.get(state().page) ?? home)(page, state());
    if (signal.aborted) return;
    // The old page stays for a moment, so that a quick answer comes without a flicker and keeps its place.
    await Promise.race([Promise.all(page.waiting), new Promise((resolve) => setTimeout(resolve, drawn === state().page ? 600 : 0))]);
    if (signal.aborted) return;
    fill(main, parts);
    if (drawn !== state().page) scrollTo(0, 0);
    drawn = state().page;
    await Promise.all(page.waiting);
    if (document.activeElement === document.body) document.getElementById(focused || (drawn ? "page" : "q"))?.focus({ preventScroll: true });
  } catch (error) {
    if (!signal.aborted) fill(main, el(".card.ready", null, mistake(error)));
  }
  if (!signal.aborted) main.ariaBusy = "false";
}

async function followTheCorpus() {
  const now = about && !document.hidden && (await get("state").catch(() => null));
  if (now && about && now.stamp !== about.stamp) {
    about = null;
    draw();
  }
}

addEventListener("popstate", draw);
addEventListener("click", (event) => {
  const href = event.target.closest("a")?.getAttribute("href");
  if (href?.startsWith("?") && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    go(href);
  }
});
addEventListener("keydown", (event) => {
  if (event.key === "/" && (!event.target.closest("input, textarea, select") || (event.target.id === "q" && !event.target.value))) {
    event.preventDefault();
    document.getElementById("q").select();
  }
});
setInterval(followTheCorpus, 1500);
draw();
