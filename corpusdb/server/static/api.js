// Requests. While the corpus is being updated they wait, and the page says so.

import { queryOf } from "./state.js";

export const url = (name, parameters) => `api/${name}?${queryOf(parameters ?? {})}`;

export async function request(address, signal) {
  const notice = document.getElementById("updating");
  for (;;) {
    const response = await fetch(address, { signal });
    notice.hidden = response.status !== 503;
    if (response.ok) return response;
    if (notice.hidden) throw new Error((await response.json().catch(() => ({}))).error ?? response.statusText);
    await new Promise((resolve) => setTimeout(resolve, 700));
  }
}

export const get = async (name, parameters, signal) => (await request(url(name, parameters), signal)).json();

/** A table whose `records` are objects, each with the `links` of its counts. */
export async function getTable(name, parameters, signal) {
  const table = await get(name, parameters, signal);
  const record = (cells, i) => ({ ...Object.fromEntries(table.columns.map((key, at) => [key, cells[at]])), links: table.lines[i] });
  return { ...table, name, parameters, records: table.rows.map(record) };
}
