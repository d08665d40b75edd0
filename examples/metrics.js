// Macro precision and recall in JavaScript, behind the protocol of `mlpaudit verify --command`:
//
//     mlpaudit verify --command 'node metrics.js' --measure precision_macro

function tally(labels) {
  const counts = new Map();
  for (const label of labels) counts.set(label, (counts.get(label) ?? 0) + 1);
  return counts;
}

// A class that is never predicted counts as 0.
function macroPrecision(yTrue, yPred) {
  const hits = tally(yTrue.filter((label, row) => label === yPred[row]));
  const predicted = tally(yPred);
  let sum = 0;
  for (const [label, count] of hits) sum += count / predicted.get(label);
  return sum / new Set(yTrue.concat(yPred)).size;
}

const measures = {
  precision_macro: macroPrecision,
  recall_macro: (yTrue, yPred) => macroPrecision(yPred, yTrue),
};

import("node:readline").then(({ createInterface }) => {
  createInterface({ input: process.stdin }).on("line", (line) => {
    const request = JSON.parse(line);
    const measure = measures[request.measure ?? "precision_macro"];
    const reply = measure
      ? { value: measure(request.y_true, request.y_pred) } // JSON writes NaN as null: undefined
      : { error: `no measure ${request.measure}` };
    console.log(JSON.stringify(reply));
  });
});
