// A test is of one finding's score against a trait, in the dataset that is its `scope`, or pooled.
const POOLED = -1;
const traitByName = new Map(study.traits.map((trait) => [trait.name, trait]));
for (const finding of study.findings) finding.tests = [];
for (const test of study.tests) byName.get(test.family).tests.push(test);

const isSurvival = (test) => traitByName.get(test.trait).test === "survival";
const claimsOf = (finding) => finding.tests.filter((test) => test.significant);
const datasetName = (dataset) => outline.datasets[dataset]?.name ?? "";
const scoreName = (test) => (test.layer === "gene" ? "expression" : "inclusion");
const hasTwoScores = ({ members }) => Boolean(members.genes && members.exons);
const inactiveIn = (test) =>
  test.datasets.filter((dataset) => byName.get(test.family).inactive.includes(dataset));
const traitAddress = (...parts) => `#trait/${parts.map(encodeURIComponent).join("/")}`;
const testAddress = (test) =>
  traitAddress(test.trait, datasetName(test.scope), test.family, test.layer, test.level);

function namedDatasets(datasets, limit) {
  const names = datasets.map(datasetName);
  return names.length > limit ? counted(names.length, "dataset") : names.join(", ");
}

const scopeWords = (test, limit = 6) =>
  `${test.datasets.length > 1 ? "pooled over" : "in"} ${namedDatasets(test.datasets, limit)}`;

function activityWords(test, limit = 6) {
  const inactive = inactiveIn(test);
  if (!inactive.length) return "";
  return `not active ${inactive.length < test.datasets.length ? `in ${namedDatasets(inactive, limit)}` : "there"}`;
}

const placeWords = (test, limit) =>
  [scopeWords(test, limit), activityWords(test, limit)].filter(Boolean).join("; ");

function directionWords(test) {
  const rises = test.estimate > 0;
  if (isSurvival(test)) return `${rises ? "shorter" : "longer"} times`;
  if (test.level) return `${rises ? "higher" : "lower"} for “${test.level}”`;
  return `${rises ? "rises" : "falls"} with it`;
}

function claimWords(test) {
  const score = hasTwoScores(byName.get(test.family)) ? `${scoreName(test)} score` : "score";
  return isSurvival(test)
    ? `a higher ${score} goes with ${directionWords(test)}`
    : `the ${score} ${test.level ? "is " : ""}${directionWords(test)}`;
}

// A pooled test of one dataset only repeats that dataset's.
const withoutRepeats = (tests) =>
  tests.filter(
    (test) =>
      test.scope !== POOLED ||
      test.datasets.length > 1 ||
      !tests.some(
        (other) =>
          other.scope === test.datasets[0] &&
          ["trait", "level", "layer"].every((key) => other[key] === test[key]),
      ),
  );

const bestOfEach = (tests, key) =>
  tests.filter((test, place) => tests.findIndex((other) => key(other) === key(test)) === place);

// Each trait that it goes with, and the datasets of its best test.
const briefClaims = (finding) =>
  bestOfEach(claimsOf(finding), (test) => test.trait).map(
    (test) => `${test.trait} (${placeWords(test, 3)})`,
  );

function effectColumns(tests) {
  const unit = outline.perSd ? "SD" : "unit";
  const ratios = `hazard ratio for one ${unit} of the score`;
  const changes = `change of the score${outline.perSd ? ", in its SDs," : ""} for one ${unit} of a number, or for a level against the rest`;
  const kinds = unique(tests.map(isSurvival));
  const [title, meaning] =
    kinds.length > 1
      ? ["Effect", `For survival, the ${ratios}. Otherwise the ${changes}.`]
      : kinds[0]
        ? ["Hazard ratio", `The ${ratios}. It is penalised where the plain fit would diverge.`]
        : ["Effect", `The ${changes}.`];
  const of = (column) => (test) =>
    test[column] !== null && isSurvival(test)
      ? Number(Math.exp(test[column]).toPrecision(5))
      : test[column];
  const [low, high] = [of("ci_low"), of("ci_high")];
  const shown = (value) =>
    Math.abs(value) >= 0.01 && Math.abs(value) < 10 ? fixed(value) : brief(value, 2);
  return [
    textColumn(
      "Direction",
      "How the finding's score goes with the trait. For survival, what a higher score goes with.",
      directionWords,
    ),
    numberColumn(title, meaning, of("estimate"), (value, test) => [
      shown(value),
      test.penalised && html("small", {}, "penalised"),
    ]),
    { ...textColumn("Fit", "", (test) => (test.penalised ? "penalised" : "")), onlySaved: true },
    {
      ...numberColumn(
        "95% interval",
        "Unlike q, it is not corrected for the number of tests.",
        (test) =>
          low(test) !== null && high(test) !== null
            ? `${shown(low(test))} to ${shown(high(test))}`
            : "",
        String,
      ),
      saved: [textColumn("95% low", "", low), textColumn("95% high", "", high)],
    },
    numberColumn(
      "Mean change",
      "Between the two groups, the members' mean change with their signs: of inclusion, from 0 to 1, or of log2 expression.",
      (test) => test.mean_change,
      (value) => fixed(value),
    ),
    qColumn,
    numberColumn("n", "The subjects tested.", (test) => test.n_subjects ?? test.n_samples),
    numberColumn("Events", "The deaths, or whatever else ends the time.", (test) => test.n_events),
    numberColumn(
      "I²",
      "The share of the effect's variation that is due to differences between datasets.",
      (test) => test.i_squared,
      percent,
    ),
    {
      ...textColumn(
        "Tested in",
        "Where a finding is not active its members hardly go together, so its score may mean something else.",
        (test) => test.datasets.map(datasetName).join(", "),
        (_, test) => [
          namedDatasets(test.datasets, 5),
          activityWords(test) && html("span", { class: "warning" }, activityWords(test, 5)),
        ],
      ),
      get saved() {
        return [
          this,
          textColumn("Not active in", "", (test) => inactiveIn(test).map(datasetName).join(", ")),
        ];
      },
    },
    {
      ...textColumn(
        "Figures",
        "",
        (test) => (test.charts === null ? "" : "Show"),
        (text, test) => html("a", { href: testAddress(test) }, text),
      ),
      saved: [],
    },
  ];
}

const scoreColumn = textColumn("Score", "The layer whose sample score was tested.", scoreName);
