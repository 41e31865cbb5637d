// The library's messages name its options, and the reader's name flags. Here they name controls.
import { byId, wordsOf } from './dom.js';

/** Advice that has to change as a whole, mostly since the page lacks one of its ways. */
const ADVICE: [RegExp, string][] = [
  [
    /^(GaussianMixture|KMeans|FuzzyCMeans|MeanShift|WordAligner|palette|select\w+): (the option )?/,
    '',
  ],
  [/^(GaussianMixture|KMeans|FuzzyCMeans|MeanShift|WordAligner) /, 'The fit '],
  [/ or tol\./, '.'],
  [
    /, or use other seeds|, or a list of them| See their reason in the results\.| \(with PCA, say\)/g,
    '',
  ],
  [/singular without regCovar/g, 'flat'],
  [/, drop such columns, or raise regCovar/g, ', or leave such columns out'],
  [/(?<=\d) (full|tied|diag|spherical|[EV][EVI]{2})(?=,| components)/g, ''],
  [/^the candidates with (.*) components/, 'A fit of $1 clusters'],
  [/(?<=^A fit of .*\d), (?=\d+ clusters)/, ' or '],
  [/by a component that has collapsed/, 'by collapsing one'],
  [/fit that mixture, or set regCovar .*/, 'set the number of clusters yourself.'],
  [
    /regCovar is \S+, but no column has (.*), so it hides any groups\..*/,
    'No column has $1, which is too little to show groups. Tick standardize.',
  ],
  [
    /, and regCovar adds \S+, which blurs its groups\..*/,
    ', which is too little to show its groups. Tick standardize.',
  ],
  [/set standardize/, 'tick standardize'],
  [
    /Use covarianceType: 'diag'.*/,
    'Set covarianceType to Diagonal, or use fewer columns or clusters.',
  ],
  [/Use the 'auto' or 'cpu' back end/, 'Set backend to Automatic or cpu'],
  [/change the start/g, 'change randomState'],
  [/Component(s?) (?=\d)/g, 'Cluster$1 '],
  [/"--decimal \."(.*)"--decimal ,"\./, 'a point as the --decimal$1a comma.'],
  [
    /give --decimal , \(or --decimal \. for thousands\)/,
    'set --decimal to Comma (or to Point for thousands)',
  ],
  [/give --delimiter ,/, 'set --delimiter to Comma.'],
  [/give --delimiter space/, 'set --delimiter to Spaces'],
  [/ , or --delimiter space| or --no-header/, ''],
  [/give --header/, 'set --header to Yes'],
  [/give --no-header/, 'set --header to No'],
  [/ If it should, give --delimiter\./, ''],
  [/To leave it out, give --exclude .*/, 'You can leave it out under --columns.'],
  [/Choose up to (\d+) with --columns/, 'Keep up to $1 of them'],
  [/with --columns/, 'under --columns'],
  [/name it in --na/, 'add it to --na'],
  [/give (?=--)/, 'set '],
];

/** A quotation, which stays whole, or a word that may be an option or a flag, and is no file's name. */
const WORD = /"(\\.|[^"\\])*"|(?<![\w(-])(--)?[a-z]\w+(?![\w-]|\.\w)/g;

/** A control's `data-option` lists the options and flags that it stands for. */
function labelOf(option: string): Element | undefined {
  const roots = [document, byId<HTMLTemplateElement>('table-controls').content];
  const all = roots.flatMap((root) => [...root.querySelectorAll(`[data-option~="${option}"]`)]);
  return all.find((label) => !label.closest('[hidden]')) ?? all[0];
}

/** Rewords a message, and unfolds the controls that it names. */
export function inPageWords(message: string): string {
  const advised = ADVICE.reduce((text, [from, to]) => text.replace(from, to), message);
  const worded = advised.replace(WORD, (word) => {
    const label = word.startsWith('"') ? undefined : labelOf(word);
    label?.closest('details')?.toggleAttribute('open', true);
    return label ? wordsOf(label) : word;
  });
  return worded.replace(
    /^(line|column|every|the) /,
    (word) => word[0].toUpperCase() + word.slice(1),
  );
}
