// The scripts of this folder run in the browser as they are, so they keep to Firefox 68's syntax.
import * as scenarios from './scenarios.js';

async function run() {
  const { scenario, input } = await (await fetch('/job')).json();
  return { result: await { ...scenarios }[scenario](input) };
}

void run()
  .catch((error) => ({ error: `${error}\n${error.stack}` }))
  .then((outcome) => fetch('/report', { method: 'POST', body: JSON.stringify(outcome) }));
