// The page is a function of the address, a little local state, and the server's
// answers. Whatever changes one of them calls redraw.

let draw;
let scheduled = false;

/** Sets the function that draws the page, and calls it. */
export function start(drawPage) {
  draw = drawPage;
  draw();
}

export function redraw() {
  if (scheduled) return;
  scheduled = true;
  requestAnimationFrame(() => {
    scheduled = false;
    draw();
  });
}

/** Returns the address, #/page/id?name=value, as { page, id, name: value }. */
export function route() {
  const [path, query] = location.hash.slice(2).split("?");
  const [page, id] = path.split("/");
  return { ...Object.fromEntries(new URLSearchParams(query)), page: page || "work", id };
}

/** Is the inverse of route. */
export function href({ page, id, ...query }) {
  const search = String(new URLSearchParams(Object.entries(query).filter(([, value]) => value != null)));
  return `#/${page}${id ? `/${id}` : ""}${search && `?${search}`}`;
}

/** Returns the current address with some of its parts changed. */
export const hrefWith = (changes) => href({ ...route(), ...changes });

/** Changes the address without adding to the history, as a selection does. */
export function select(changes) {
  history.replaceState(null, "", hrefWith(changes));
  redraw();
}

let place;
let locals = new Map();

/** Returns an object that lasts until the reader leaves the page. Change it with update. */
export function local(name, initial) {
  const here = location.hash.split("?")[0];
  if (here !== place) [place, locals] = [here, new Map()];
  if (!locals.has(name)) locals.set(name, initial);
  return locals.get(name);
}

export function update(state, changes) {
  Object.assign(state, changes);
  redraw();
}

/** Returns derive, changed so that it does its work once for each object. */
export function memo(derive) {
  const results = new WeakMap();
  return (source) => {
    if (!results.has(source)) results.set(source, derive(source));
    return results.get(source);
  };
}

addEventListener("hashchange", redraw);
addEventListener("resize", redraw);
