// An adjective and a noun: how plausible they are together, why, and what would be better.

import { el, form } from "./dom.js";
import { card, cell, dataTable, needsVectors } from "./parts.js";
import { changed, go } from "./state.js";
import { explain, number, t } from "./words.js";

export function pair(page, { adjective, noun, where }) {
  if (!page.about.vectors) return needsVectors(t("page.pair"));
  const field = (label, name, value, placeholder) => el("label", null, t(label), el("input", { id: name, name, value, placeholder, required: name === "noun" }));
  const entry = form(".row", (given) => go(changed(given)),
    field("Adjective", "adjective", adjective, "жаркий"), field("Noun", "noun", noun, "шоколад"), el("button.main", null, t("Check")),
    where && el("span.soft", null, t("This page always uses the whole corpus.")));
  const suggestions = (title, like) => card(page, {
    title: t(title), ask: ["suggest", { noun, like, top: 12 }],
    draw: (table) => dataTable(page, table, { columns: table.brief.filter((name) => name !== "noun") }),
  });
  return [
    entry,
    adjective && noun && card(page, { title: t("Evidence"), ask: ["associate", { adjective, noun }], draw: ({ records }) => evidence(page, records[0]) }),
    noun && el(".columns", null, adjective && suggestions("Better adjectives", adjective), suggestions("Adjectives that suit the noun")),
  ].filter(Boolean);
}

function evidence(page, row) {
  if (row.plausibility == null) return el("p.error", null, row.note);
  const verdict = row.f ? "Attested in the corpus." : row.plausibility > 0.7 ? "Never seen, but it looks natural."
    : row.plausibility > 0.35 ? "Never seen, and doubtful." : "Never seen, and it looks odd.";
  const item = (name, text, words) => [el("dt", null, name), el("dd.number", null, cell(row, name)), el("dd", null, el("span.soft", null, t(text)), " ", el("span.word", null, words))];
  return [
    el(`.verdict${!row.f && row.plausibility <= 0.35 ? ".odd" : ""}`, null, el("b", { id: "plausibility" }, number(row.plausibility, 2)),
      el("div", null, el("h1", null, `${row.adjective} + ${row.noun}`), el("p.lead", null, t(verdict)), el("p.soft", null, explain("plausibility", page.about)))),
    row.note && el("p.error", null, row.note),
    el("dl", null, item("f", "times in the corpus"), item("comp", "the cosine of the two words' vectors"),
      item("w2v_rel", "the most similar attested pair:", row.nearest_pair), item("d", "association with like nouns:", row.d_words)),
  ];
}
