// The first page, and what a page shows when the query does not suit it.

import { get } from "./api.js";
import { el } from "./dom.js";
import { heading } from "./parts.js";
import { address } from "./state.js";
import { number, t } from "./words.js";

const EXAMPLES = [
  ["рука", "A word: its forms, spread, sketch and neighbours", { page: "word" }],
  ["без ?NOUN", "A slot: is it grammar or vocabulary that fills it?", { page: "slot" }],
  ["у ?NOUN", "The semantic classes in a slot", { page: "slot" }],
  ["старый · новый", "Two words side by side", { page: "word", q: "старый", other: "новый" }],
  ["ADJ рука", "Lines for a pattern", { page: "lines" }],
  ["без NOUN", "Fixed expressions after a preposition", { page: "bigrams", by: "fixedness" }],
  ["вода", "Words that occur near another", { page: "collocates" }],
  ["жаркий шоколад", "Does this adjective suit the noun?", { page: "pair", q: null, adjective: "жаркий", noun: "шоколад" }],
];
const SYNTAX = [
  ["рука", "any form of the lemma"], ['"руки"', "this form only"], ["NOUN.Gen.Plur", "a part of speech, with values"],
  ["без _", "any word"], ['в ?ADJ "время"', "the slot to study"], ["взять []{0,2} рука", "up to two tokens between"],
  ['[lemma="рук.*"]', "CQL, with regular expressions"],
];

const example = ([q, text, to]) => el("a.card.ready", { href: address({ q, ...to }) }, el("b", null, q), el("span.soft", null, t(text)));

export function home({ about }) {
  const row = ([q, text]) => el("tr", null, el("td", null, el("a", { href: address({ page: q.includes("?") ? "slot" : "lines", q }) }, el("code", null, q))), el("td.soft", null, t(text)));
  return [
    heading(about.name, el("span.soft", null, `${t("{0} documents", number(about.documents))} · ${t("{0} words", number(about.words))}`)),
    el("p.lead", null, t("Type a word or a pattern above, or start from an example.")),
    el(".examples", null, EXAMPLES.map(example)),
    el(".columns", null, el("section.card.ready", null, el("h2", null, t("Patterns")), el("table", null, SYNTAX.map(row))), el("div")),
  ];
}

/** A single word has a slot after it, and a noun or anything else as its bigram. */
const FROM_A_WORD = { slot: (q) => `${q} ?`, bigrams: (q) => `${q} _` };

export function withQuery(pages) {
  const guarded = (name, draw) => async (page, values) => {
    const suited = values.q ? (await get("pages", { pattern: values.q }, page.signal)).pages : [];
    if (suited.includes(name)) return draw(page, values);
    if (suited.includes("word")) return draw(page, { ...values, q: FROM_A_WORD[name](values.q) });
    return [el("p.lead", null, t("This page takes a query such as")), el(".examples", null, EXAMPLES.filter(([, , to]) => to.page === name).map(example))];
  };
  return Object.fromEntries(Object.entries(pages).map(([name, draw]) => [name, guarded(name, draw)]));
}
