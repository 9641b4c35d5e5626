// The whole state of the workbench is its address.

const EVERYWHERE = ["where", "lang"];

export const state = () => Object.fromEntries(new URLSearchParams(location.search));

export function queryOf(values) {
  return new URLSearchParams(Object.entries(values).filter(([, value]) => value != null && value !== "")).toString();
}

/** The same page with some changes. */
export const changed = (values) => `?${queryOf({ ...state(), ...values })}`;

/** Another page, with the same subcorpus and language. */
export const address = (values) =>
  `?${queryOf({ ...Object.fromEntries(EVERYWHERE.map((key) => [key, state()[key]])), ...values })}`;

export function go(to) {
  history.pushState(null, "", to);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** A change that the page has drawn already. */
export const note = (values) => history.replaceState(null, "", changed(values));

/** A lemma as a pattern, whatever signs it holds. */
export const lemmaPattern = (lemma) => (/^[а-яё]+(-[а-яё]+)*$/.test(lemma) ? lemma : `[lemma==${JSON.stringify(lemma)}]`);
