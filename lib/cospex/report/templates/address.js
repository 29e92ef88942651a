// The address holds the view: `#PLACE?q=…&kind=…&trust=…&sort=…&rows=…`, where PLACE is a
// finding's name, a trait's page or a section's id. Everything on the screen follows from it.
const DEFAULTS = {
  q: "",
  kind: "",
  trust: byId("trust")?.options[0].value ?? "all",
  sort: "",
  rows: String(ROWS),
};
const PAGE_TITLE = document.title;

// Unlike decodeURIComponent, it does not throw on a link that was cut short.
const decoded = (text) => new URLSearchParams(`x=${text}`).get("x");

function readAddress() {
  const [, place, rest] = location.hash.match(/^#?([^?]*)\??(.*)$/);
  const given = new URLSearchParams(rest);
  const view = Object.fromEntries(
    Object.entries(DEFAULTS).map(([key, usual]) => [key, given.get(key) ?? usual]),
  );
  for (const key of ["kind", "trust"]) {
    if (![...(byId(key)?.options ?? [])].some((option) => option.value === view[key]))
      view[key] = DEFAULTS[key];
  }
  if (!(Number(view.rows) >= 1)) view.rows = DEFAULTS.rows;
  return { ...view, place };
}

function addressOf(view) {
  const rest = String(
    new URLSearchParams(
      Object.keys(DEFAULTS)
        .filter((key) => view[key] !== DEFAULTS[key])
        .map((key) => [key, view[key]]),
    ),
  );
  return `#${view.place}${rest && "?"}${rest}`;
}

const focusOn = (key) =>
  [...document.querySelectorAll("[data-focus]")]
    .find((element) => element.dataset.focus === key && element.offsetParent)
    ?.focus({ preventScroll: true });

// Links carry the search along, so that the way back to the table keeps it.
function updateLinks() {
  const view = readAddress();
  for (const link of document.querySelectorAll('a[href^="#"]:not([data-fixed])')) {
    link.setAttribute(
      "href",
      addressOf({ ...view, place: link.getAttribute("href").slice(1).split("?")[0] }),
    );
  }
}

function render() {
  const view = readAddress();
  const name = view.place.startsWith("finding/")
    ? decoded(view.place.slice("finding/".length))
    : /^[fsg]\d+$/i.test(view.place) && view.place.toUpperCase();
  const trait = view.place.startsWith("trait/") && view.place.split("/").slice(1).map(decoded);
  const listed = listedRows(view);
  const page = name
    ? findingPage(
        name,
        view.q,
        [...listed.rows, ...listed.partly].map((row) => row.finding),
      )
    : trait && traitPage(trait);
  byId("overview").hidden = Boolean(page);
  byId("finding").hidden = !page;
  refill(byId("finding"), page);
  if (!page && byId("table")) showTable(view, listed);
  const heading = byId("finding").querySelector("h1");
  document.title = page ? `${heading.textContent} – ${PAGE_TITLE}` : PAGE_TITLE;
  drawFigures();
  updateLinks();
  if (page) return document.querySelector("[data-chosen]") ?? byId("finding");
  return byId(view.place)?.closest("section") ?? byId("summary");
}

function remember() {
  history.replaceState(
    { ...history.state, scroll: scrollY, focus: document.activeElement.dataset?.focus },
    "",
  );
}

function noteInAddress(changes) {
  history.replaceState(history.state, "", addressOf({ ...readAddress(), ...changes }));
  updateLinks();
}

let typing = false;

// Each change of the table is a step for Back, and so is a whole run of typing.
function change(changes) {
  const focused = document.activeElement.dataset?.focus;
  const address = addressOf({
    ...readAddress(),
    place: "findings",
    rows: DEFAULTS.rows,
    ...changes,
  });
  if (typing && "q" in changes) history.replaceState(history.state, "", address);
  else {
    remember();
    history.pushState(null, "", address);
  }
  typing = "q" in changes;
  render();
  focusOn(focused);
}

function arrive() {
  typing = false;
  const place = render();
  const { scroll, focus } = history.state ?? {};
  if (scroll !== undefined) scrollTo(0, scroll);
  else if (["finding", "summary"].includes(place.id)) scrollTo(0, 0);
  else place.scrollIntoView();
  if (location.hash) place.querySelector("h1, h2").focus({ preventScroll: true });
  focusOn(focus);
}

function followLink(event) {
  const link = event.target.closest('a[href^="#"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  remember();
  const address = link.getAttribute("href");
  history[address === location.hash ? "replaceState" : "pushState"](null, "", address);
  arrive();
}

history.scrollRestoration = "manual";
buildOverview();
byId("search")?.addEventListener("input", (event) => change({ q: event.target.value }));
byId("search")?.addEventListener("change", () => (typing = false));
for (const key of ["kind", "trust"])
  byId(key)?.addEventListener("change", (event) => change({ [key]: event.target.value }));
document.addEventListener("click", followLink);
addEventListener("popstate", arrive);
addEventListener("scrollend", remember);
addEventListener("resize", () => (drawFigures(), updateLinks()));
arrive();
document.body.dataset.ready = "";
