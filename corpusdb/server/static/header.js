// The search box, the tabs and the subcorpus filter.

import { get, getTable } from "./api.js";
import { el, fill, form } from "./dom.js";
import { mistake } from "./parts.js";
import { address, changed, go, state } from "./state.js";
import { language, number, t } from "./words.js";

const TABS = ["word", "slot", "lines", "collocates", "bigrams", "keywords", "pair", "sql"];
const STICKY = ["collocates", "bigrams"]; // a new query stays on these pages, if it suits them

export function header(about) {
  const { page, q } = state();
  const other = language() === "ru" ? "en" : "ru";
  const tab = (name) => el("a", { id: `tab_${name}`, href: address({ page: name, q }), "aria-current": name === page && "page" }, t(`page.${name}`));
  return [
    el(".bar", null,
      el("a.brand", { href: address({}) }, "corpusdb"),
      searchBox(),
      el("span.soft", null, `${about.name} · ${t("{0} words", number(about.words))}`),
      el("a", { id: "language", href: changed({ lang: other }), lang: other }, other === "ru" ? "Русский" : "English")),
    el("div", { id: "mistake" }),
    el(".under", null, el("nav", { "aria-label": t("Pages") }, TABS.map(tab)), filter(about)),
  ];
}

function searchBox() {
  const list = el("ul.options", { id: "options", role: "listbox", hidden: true });
  const input = el("input", {
    id: "q", name: "q", value: state().q, placeholder: `${t("A word or a pattern")}:  рука,  без ?NOUN`, "aria-label": t("A word or a pattern"),
    role: "combobox", "aria-controls": "options", "aria-expanded": "false", autocomplete: "off", spellcheck: "false",
    oninput: suggest, onkeydown: move, onblur: () => show([]),
  });
  let [offered, chosen] = [[], -1];
  const typed = () => input.value.slice(0, input.selectionStart).match(/[а-яё][а-яё-]*$/i)?.[0] ?? "";

  function show(records, at = -1) {
    [offered, chosen] = [records, at];
    const option = ({ lemma, pos }, i) =>
      el("li", { id: `option_${i}`, role: "option", "aria-selected": String(i === at), onmousedown: (event) => (event.preventDefault(), take(lemma)) },
        el("span.word", null, lemma), el("span.soft", null, pos));
    fill(list, records.map(option)).hidden = !records.length;
    input.ariaExpanded = String(records.length > 0);
    input.setAttribute("aria-activedescendant", at < 0 ? "" : `option_${at}`);
  }

  async function suggest() {
    const start = typed();
    const { records } = start.length > 1 ? await getTable("complete", { start }).catch(() => ({ records: [] })) : { records: [] };
    if (start === typed() && document.activeElement === input) show(records);
  }

  function take(lemma) {
    input.setRangeText(lemma, input.selectionStart - typed().length, input.selectionStart, "end");
    show([]);
    if (input.value === lemma) input.form.requestSubmit();
  }

  function move(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && offered.length) show(offered, (Math.max(chosen, step < 0 ? 0 : -1) + step + offered.length) % offered.length);
    else if (event.key === "Enter" && chosen >= 0) take(offered[chosen].lemma);
    else if (event.key === "Escape") show([]);
    else return;
    event.preventDefault();
  }

  async function search({ q }) {
    show([]);
    const [, adjective, noun] = q.match(/^\s*([а-яё-]+)\s+([а-яё-]+)\s*$/i) ?? [];
    if (noun && state().page === "pair") return go(address({ page: "pair", adjective, noun }));
    try {
      const { pages } = q.trim() ? await get("pages", { pattern: q }) : { pages: [] };
      go(address({ page: STICKY.includes(state().page) && pages.includes(state().page) ? state().page : pages[0], q: q.trim() }));
    } catch (error) {
      fill(document.getElementById("mistake"), mistake(error));
      show([]);
    }
  }

  return form(".search", search, input, el("button.main", null, t("Search")), list);
}

/** The two lists write the condition, which can then be edited as SQL. */
function filter(about) {
  const columns = Object.keys(about.metadata).sort((a, b) => (b === "author") - (a === "author") || (a === "name") - (b === "name"));
  const apply = (where) => go(changed({ where, at: null }));
  const values = el("select", { id: "filter_value", "aria-label": t("Value"), onchange: () => apply(values.value) });
  const offer = (column) => {
    const name = /^[a-zа-яё_]+$/.test(column) && !/^(group|order|from|to|end|table|column|desc|in|user)$/.test(column) ? column : `"${column}"`;
    const option = (value) => {
      const condition = `${name} = '${value.replaceAll("'", "''")}'`;
      return el("option", { value: condition, selected: condition === state().where }, value);
    };
    fill(values, el("option", { value: "" }, t("Whole corpus")), about.metadata[column].toSorted((a, b) => a.localeCompare(b, "ru", { numeric: true })).map(option));
  };
  const current = columns.find((column) => state().where?.replaceAll('"', "").startsWith(`${column} =`)) ?? columns[0];
  offer(current);
  return form(`.filter${state().where ? ".on" : ""}`, ({ where }) => apply(where.trim()),
    el("span.soft", null, t("Subcorpus")),
    el("select", { id: "filter_column", "aria-label": t("Column"), onchange: (event) => offer(event.target.value) },
      columns.map((column) => el("option", { selected: column === current }, column))),
    values,
    el("input", { id: "where", name: "where", value: state().where, placeholder: t("SQL condition"), "aria-label": t("SQL condition"), spellcheck: "false" }));
}
