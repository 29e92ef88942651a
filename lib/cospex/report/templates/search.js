const folded = (text) => text.toLowerCase().trim().replace(/\s+/g, " ");
// Only in an accession is `.12` a version: elsewhere it may be part of a name.
const unversioned = (text) =>
  text.replace(/^(ens[a-z]*[gt]\d+|[nx][mr]_\d+)\.\d+(_\d+|_par_y)?/, "$1");
const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
const searchKey = (text) => unversioned(folded(text));

function makeIndex() {
  const keys = (layer) =>
    study.ids[layer].map((id, node) => [searchKey(id), folded(study.labels[layer][node])]);
  const index = {
    genes: keys("genes"),
    exons: keys("exons"),
    terms: study.terms.map(([, id, name]) => [folded(id), folded(name)]),
    datasets: outline.datasets.map(({ name }) => [folded(name)]),
  };
  const others = [...study.findings, ...study.traits].map(({ name }) => folded(name));
  const nodeNames = new Set([...index.genes, ...index.exons].flat());
  const otherNames = new Set([...others, ...index.datasets.flat()]);
  const aliases = new Map();
  study.aliases.forEach((names, gene) => {
    // The study's own names come first.
    for (const key of names.split("\t").map(searchKey))
      if (key && !nodeNames.has(key) && !otherNames.has(key)) aliases.set(key, gene);
  });
  for (const key of aliases.keys()) nodeNames.add(key);
  return { ...index, nodeNames, otherNames, aliases };
}

let searchIndex;

// Commas part names. So do spaces, unless the words are a term's or a dataset's.
function searchedNames(query) {
  const { nodeNames, otherNames, terms, datasets } = searchIndex;
  const parted = (text) => {
    const key = searchKey(text);
    const parts = text.split(/[\s,;]+/).filter(Boolean);
    const isPhrase = () =>
      [...terms, ...datasets].some((names) => names.some((name) => name.includes(key)));
    const known = parts.filter(
      (part) => nodeNames.has(searchKey(part)) || otherNames.has(folded(part)),
    );
    if (parts.length < 2) return parts;
    if (nodeNames.has(key) || otherNames.has(key) || (known.length < parts.length && isPhrase()))
      return [text.trim()];
    if (/[,;]/.test(text)) return text.split(/[,;]/).flatMap(parted);
    return known.length ? parts : [text.trim()];
  };
  return [...new Map(parted(query).map((name) => [searchKey(name), name])).values()];
}

// Gives a function from a finding to its matches, each with `why`, and `exact` or not.
function matcher(name) {
  const typed = searchKey(name);
  const alias = searchIndex.aliases.get(typed);
  const key = alias === undefined ? typed : searchIndex.genes[alias][1];
  const isNode = searchIndex.nodeNames.has(key);
  const trait = study.traits.find((trait) => folded(trait.name) === key);
  const start = `(^|[^\\p{L}\\p{N}])(${[typed, key].map(literal).join("|")})`;
  const [beginsWord, isWord] = [start, `${start}($|[^\\p{L}\\p{N}])`].map(
    (x) => new RegExp(x, "u"),
  );
  // What the study knows by this very name is not sought inside other names, but as a term's word.
  const known = isNode || searchIndex.otherNames.has(key);
  const inside = (text) => !known && key.length > 1 && beginsWord.test(text);
  const grade = (names) => (names.includes(key) ? 2 : Number(names.some(inside)));
  const [genes, exons, datasets] = ["genes", "exons", "datasets"].map((what) =>
    searchIndex[what].map(grade),
  );
  const terms = searchIndex.terms.map((names) =>
    Math.max(grade(names), names.some((text) => isWord.test(text)) ? 2 - known : 0),
  );
  const match = (finding) => {
    const found = [];
    const note = (items, gradeOf, why, strength = 1) => {
      const best = items.find((item) => gradeOf(item) === 2) ?? items.find(gradeOf);
      if (best !== undefined)
        found.push({ name, exact: gradeOf(best) === 2, strength, why: why(best) });
    };
    const own = finding.members.genes?.nodes ?? [];
    note(
      [finding.name],
      (text) => 2 * (folded(text) === key),
      () => "its name",
      3,
    );
    note(
      own,
      (gene) => genes[gene],
      (gene) => `${geneLabel(gene)} is a member`,
      2,
    );
    if (!found.length)
      note(
        hostsOf(finding),
        (gene) => genes[gene],
        (gene) => `an event of ${geneLabel(gene)} is a member`,
        2,
      );
    if (!found.length)
      note(
        finding.members.exons?.nodes ?? [],
        (exon) => exons[exon],
        (exon) => `${study.labels.exons[exon]} is a member`,
        2,
      );
    note(
      significant(finding.regulators),
      ({ gene }) => genes[gene],
      ({ gene, rank }) => `${geneLabel(gene)} is candidate regulator ${rank}`,
    );
    note(
      finding.terms,
      ([term]) => terms[term],
      (term) =>
        `term: ${termName(term)}${inCore(term) ? "" : " (of another cluster than the core)"}`,
    );
    const factors = finding.paths.flatMap((path) => [
      path.transcription_factor,
      path.mediator,
      path.splicing_factor,
    ]);
    note(
      factors,
      (factor) => grade([folded(factor)]),
      (factor) => `${factor} is on a path between its factors`,
    );
    note(
      claimsOf(finding),
      (test) => grade([folded(test.trait), folded(test.level)]),
      (test) => `goes with ${traitName(test)} (${placeWords(test, 3)})`,
    );
    note(
      finding.active,
      (dataset) => datasets[dataset],
      (dataset) => `active in ${outline.datasets[dataset].name}`,
      0,
    );
    return found;
  };
  return {
    name,
    isNode,
    trait,
    stands: alias !== undefined && geneLabel(alias),
    match,
    hasTerm: ([term]) => terms[term] > 0,
    hasNode: (layer, node) =>
      (layer === "genes" ? genes[node] : exons[node] || genes[study.hosts[node]]) > 0,
  };
}

let lastSearch = { query: "", matchers: [] };

function matchersOf(query) {
  if (query !== lastSearch.query) {
    searchIndex ??= makeIndex();
    lastSearch = { query, matchers: searchedNames(query).map(matcher) };
  }
  return lastSearch.matchers;
}

// The findings that match any name: exact matches first, and of those the ones with most names.
function search(query) {
  const matchers = matchersOf(query);
  const rows = study.findings.map((finding) => {
    const matches = matchers.flatMap(({ match }) => match(finding));
    const exact = matches.filter((match) => match.exact);
    return {
      finding,
      matches: exact.length ? exact : matches,
      exact: exact.length > 0 || !matchers.length,
      names: unique(exact.map((match) => match.name)).length,
      strength: Math.max(0, ...(exact.length ? exact : matches).map((match) => match.strength)),
    };
  });
  if (!matchers.length) return rows;
  return rows
    .filter((row) => row.matches.length)
    .sort((a, b) => b.names - a.names || b.strength - a.strength);
}
